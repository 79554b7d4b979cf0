"""Queries for what a reopening has to move, or to warn of."""

from projections.models.days import CLOSES
from projections.models.house import DATED_CHANGES
from projections.models.register import BOOKINGS
from projections.store.database import Database


def entries_posted_late(db: Database, after: str) -> list[str]:
    """The entries that have a booking which was posted late, and after this day."""
    statement = "SELECT DISTINCT entry FROM bookings WHERE posting_day > ? AND day < posting_day"
    return [entry for (entry,) in db.over(BOOKINGS).rows(f"{statement} ORDER BY entry", after)]


def shifts_changed_since(db: Database, closed: str, after: str) -> str | None:
    """The day, later than `after`, from which a change of shifts made since this close applies."""
    day: str | None = db.over(DATED_CHANGES, CLOSES).value(
        "SELECT MAX(day) FROM dated_changes WHERE table_name IS NULL"
        " AND position > (SELECT position FROM closes WHERE day = ?) AND day > ?",
        closed,
        after,
    )
    return day
