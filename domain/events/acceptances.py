"""Answers on the record to what needed a person."""

from domain.events.base import MovesNothing
from domain.money import Cents


class ItemAccepted(MovesNothing, topic="ItemAccepted/1"):
    """A person accepted a row of `status` as it then read, for the heading's reason."""

    needs_approval = True

    id: str
    kind: str
    last_day: str  # later than the heading's day for a run of days
    amount: Cents | None = None
    detail: str
