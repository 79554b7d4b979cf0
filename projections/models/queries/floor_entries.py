"""Queries on the register about the hands, slips and counts that still stand."""

from domain.calendar import Period
from domain.ids import entry_id, id_key
from projections.models.register import BOOKINGS, ENTRIES, EntryRow, floor_kinds
from projections.store.database import Database, marks


def _standing() -> str:
    """A condition on `entries`, which takes a first day, a last day and `floor_kinds()`."""
    # Appending '' to `kind` stops the planner from choosing that index over the one by day.
    kinds = f"kind || '' IN ({marks(floor_kinds())})"
    return f"day BETWEEN ? AND ? AND {kinds} AND status <> 'reversed'"


def day_played_in(db: Database, period: Period, *, latest: bool = False) -> str | None:
    """The period's first day that has an entry, or its last."""
    order = "DESC" if latest else "ASC"
    statement = f"SELECT day FROM entries WHERE {_standing()} ORDER BY day {order} LIMIT 1"
    day: str | None = db.over(ENTRIES).value(statement, period.first, period.last, *floor_kinds())
    return day


def count_standing_entries(db: Database, period: Period) -> int:
    statement = f"SELECT COUNT(*) FROM entries WHERE {_standing()}"
    return int(db.over(ENTRIES).value(statement, period.first, period.last, *floor_kinds()))


def standing_entries_on(db: Database, day: str) -> list[EntryRow]:
    return sorted(ENTRIES.select(db, _standing(), day, day, *floor_kinds()))


def posting_day_at(db: Database, position: int) -> str:
    statement = "SELECT posting_day FROM bookings WHERE position = ?"
    return str(db.over(BOOKINGS).value(statement, position))


def was_added_before_files_came(db: Database, table: str, day: str) -> bool:
    """Whether a table was in the house when the first of a day's entries was booked."""
    added = db.over(BOOKINGS).value(
        "SELECT MIN(position + 0) FROM bookings WHERE entry = ?", entry_id("table", id_key(table))
    )
    began = db.over(BOOKINGS).value(
        f"SELECT position FROM bookings WHERE posting_day = ? AND kind IN ({marks(floor_kinds())})"
        " ORDER BY position LIMIT 1",
        day,
        *floor_kinds(),
    )
    return began is None or added < began
