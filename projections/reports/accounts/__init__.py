"""Reports on accounts: balances, statements and the general ledger."""
