"""The rows of `status` that a person has accepted."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from projections.database import Database
from projections.read_model import Changes, ReadModel, StoredTable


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


ACCEPTANCES = StoredTable("acceptances", Acceptance, ["position"], ["id"], ["last_day", "day"])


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


MODEL = ReadModel("acceptances", 1, [ACCEPTANCES], {ev.ItemAccepted: _accepted})


def acceptances_in(db: Database, period: Period) -> list[Acceptance]:
    found = ACCEPTANCES.select(db, "last_day >= ? AND day <= ?", period.first, period.last)
    return sorted(found)
