"""Where value sits, the ways in which it moves, and how a general ledger names both."""
