"""The audit page's figures, and the dealers' records."""

from ledger.api.session import Session


class Oversight(Session):
    pass
