"""The rows of `status` that a person has accepted."""

from collections.abc import Sequence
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
    with_close: str | None  # the day whose close accepted the row, if it was not named by its id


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
        heading.label,
    )
    if booking.version > 1:  # two closes can go ahead over one finding
        changes.delete(ACCEPTANCES, entry=booking.entry)
    changes.insert(ACCEPTANCES, acceptance)


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.kind == ACCEPTANCE:
        changes.delete(ACCEPTANCES, entry=booking.entry)


MODEL = ReadModel(
    "acceptances", 2, [ACCEPTANCES], {ev.ItemAccepted: _accepted, ev.EntryReversed: _reversed}
)


def acceptances_in(db: Database, period: Period) -> list[Acceptance]:
    found = ACCEPTANCES.select(db, "last_day >= ? AND day <= ?", period.first, period.last)
    return sorted(found)


def acceptance_named(db: Database, row_id: str) -> Acceptance | None:
    return next(iter(ACCEPTANCES.select(db, "id = ?", row_id)), None)


def accepted_with_closes(db: Database, first_day: str) -> list[Acceptance]:
    """What the closes of this day and of later days accepted for themselves."""
    return sorted(ACCEPTANCES.select(db, "with_close >= ?", first_day))


def accepted_among(db: Database, row_ids: Sequence[str]) -> set[str]:
    return {row.id for row in ACCEPTANCES.select_among(db, "id", row_ids)}


def days_accepted(db: Database, letter: str) -> list[str]:
    """The days that have an accepted row of the kind whose ids have this letter."""
    statement = "SELECT DISTINCT day FROM acceptances WHERE SUBSTR(id, 10, 1) = ?"
    return [day for (day,) in db.over(ACCEPTANCES).rows(statement, letter)]
