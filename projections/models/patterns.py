"""The patterns that have been accepted, with the entries that each acceptance covers."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from projections.models.acceptances import ACCEPTANCE
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable


class AcceptedPattern(NamedTuple):
    entry: str  # of the acceptance
    id: str  # of its row in `status`
    day: str  # the day that the row kept from closing
    last_day: str  # on which it was last sighted
    table_name: str | None
    pattern: str
    subject: str
    first_clue_day: str
    last_clue_day: str
    cents: int | None
    detail: str
    clues: str  # JSON: each one's entry and cents
    accepted_by: str
    approved_by: str | None
    reason: str | None

    @property
    def evidence(self) -> Sequence[tuple[str, int]]:
        return [(entry, cents) for entry, cents in json.loads(self.clues)]


ACCEPTED_PATTERNS = RevisedTable("accepted_patterns", AcceptedPattern, ["entry"], ["last_day"])


def _accepted(event: ev.PatternAccepted, booking: Booking, changes: Changes) -> None:
    heading = booking.heading
    [row] = (each for each in booking.events if isinstance(each, ev.ItemAccepted))
    accepted = AcceptedPattern(
        *(booking.entry, row.id, heading.day, row.last_day, heading.table),
        *(event.pattern, event.subject, event.first, event.last, row.amount),
        row.detail.removeprefix(f"{event.pattern}: "),
        json.dumps(list(zip(event.entries, event.amounts, strict=True))),
        *(heading.by, heading.approved_by, heading.reason),
    )
    changes.insert(ACCEPTED_PATTERNS, accepted)


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.kind == ACCEPTANCE:
        changes.delete(ACCEPTED_PATTERNS, entry=booking.entry)


MODEL = ReadModel(
    "patterns", 1, [ACCEPTED_PATTERNS], {ev.PatternAccepted: _accepted, ev.EntryReversed: _reversed}
)


def accepted_patterns_in(db: Database, period: Period) -> list[AcceptedPattern]:
    return ACCEPTED_PATTERNS.select(db, "last_day >= ? AND day <= ?", period.first, period.last)
