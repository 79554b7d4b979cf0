"""One module a screen. Each asks the Ledger, and hands the answer to a template."""
