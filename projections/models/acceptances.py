"""The rows of `status` that a person has accepted."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable

ACCEPTANCE = "acceptance"  # the kind of entry


class Acceptance(NamedTuple):
    position: int
    entry: str
    id: str
    day: str
    last_day: str
    table_name: str | None
    detail: str
    accepted_by: str
    reason: str | None


ACCEPTANCES = RevisedTable("acceptances", Acceptance, ["entry"], ["id"], ["last_day", "day"])


def _accepted(event: ev.ItemAccepted, booking: Booking, changes: Changes) -> None:
    heading = booking.heading
    acceptance = Acceptance(
        booking.position,
        booking.entry,
        event.id,
        heading.day,
        event.last_day,
        heading.table,
        event.detail,
        heading.by,
        heading.reason,
    )
    changes.insert(ACCEPTANCES, acceptance)


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.kind == ACCEPTANCE:
        changes.delete(ACCEPTANCES, entry=booking.entry)


MODEL = ReadModel(
    "acceptances", 1, [ACCEPTANCES], {ev.ItemAccepted: _accepted, ev.EntryReversed: _reversed}
)


def acceptances_in(db: Database, period: Period) -> list[Acceptance]:
    found = ACCEPTANCES.select(db, "last_day >= ? AND day <= ?", period.first, period.last)
    return sorted(found)
