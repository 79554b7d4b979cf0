"""The log itself, one hand's story, and what changed between two moments."""

from ledger.api.session import Session


class History(Session):
    pass
