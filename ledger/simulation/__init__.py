"""Simulated play: a floor of tables, dealt from real decks, with mistakes planted on request."""
