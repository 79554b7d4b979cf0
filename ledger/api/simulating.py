"""Simulated play, and what a table's rules are worth."""

from ledger.api.session import Session


class Simulating(Session):
    pass
