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


class PatternAccepted(MovesNothing, topic="PatternAccepted/1"):
    """The row accepted just before this was a pattern, and these entries were its evidence."""

    needs_approval = True

    pattern: str
    subject: str
    first: str  # the gaming days of the earliest and the latest of the entries
    last: str
    entries: tuple[str, ...]
    amounts: tuple[Cents, ...]  # the figure that mattered in each entry
