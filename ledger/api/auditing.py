"""Verification, checkpoints, receipts and archives."""

from ledger.api.session import Session


class Auditing(Session):
    pass
