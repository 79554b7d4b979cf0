"""The bank statement: booking its lines, matching them to the books, and bridging the balances."""
