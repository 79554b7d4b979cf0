"""Finding one's way around a ledger: its outline, and a search."""
