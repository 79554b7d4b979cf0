"""The desk: a second front end on the Ledger, served to a browser. Only `serve` loads it."""
