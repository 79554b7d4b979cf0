"""Corrections, and the two signatures that each takes once a ledger has staff."""
