"""Following a table's feed."""

from ledger.api.session import Session


class Feeding(Session):
    pass
