"""Queries for what was booked after a position in the log, and for the days that it concerns."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.accounting.accounts import player_account
from domain.calendar import Period
from domain.rules.status.closed_days import NewBooking
from projections.models.acceptances import ACCEPTANCES
from projections.models.days import CLOSES
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS
from projections.models.requests import REQUESTS
from projections.store.database import Database, marks


class Activity(NamedTuple):
    """One or more bookings of the same sort, on one posting day."""

    kind: str
    act: str
    posting_day: str


def activity_after(db: Database, position: int) -> list[Activity]:
    statement = "SELECT DISTINCT kind, act, posting_day FROM bookings WHERE position > ?"
    return list(map(Activity._make, db.over(BOOKINGS).rows(statement, position)))


def new_bookings(db: Database, position: int) -> list[NewBooking]:
    statement = "SELECT kind, act, MIN(day) FROM bookings WHERE position > ? GROUP BY kind, act"
    return list(map(NewBooking._make, db.over(BOOKINGS).rows(statement, position)))


def later_days_posting_to(db: Database, period: Period) -> list[str]:
    """The days after a period on which anything was posted for one of the period's entries."""
    rows = db.over(BOOKINGS, ENTRIES).rows(
        "SELECT DISTINCT posting_day FROM bookings WHERE posting_day || '' > ?"
        " AND entry IN (SELECT entry FROM entries WHERE day BETWEEN ? AND ?)",
        *(period.last, period.first, period.last),
    )
    return [day for (day,) in rows]


def labels_booked_after(db: Database, position: int, kind: str) -> dict[str, str]:
    """The label of each entry of this kind that has a newer booking, by the entry's id."""
    statement = "SELECT entry, label FROM bookings WHERE position > ? AND kind = ?"
    return dict(db.over(BOOKINGS).rows(statement, position, kind))


def days_of_entries_after(db: Database, position: int, but_kinds: Sequence[str]) -> set[str]:
    """For each entry with a newer booking: its own day, and every day that it was posted on."""
    newer = f"SELECT entry FROM bookings WHERE position > ? AND kind NOT IN ({marks(but_kinds)})"
    return _days_of_bookings(db, f"entry IN ({newer})", position, *but_kinds)


def _days_of_bookings(db: Database, condition: str, *values: str | int) -> set[str]:
    statement = f"SELECT DISTINCT day, posting_day FROM bookings WHERE {condition}"
    return {day for days in db.over(BOOKINGS).rows(statement, *values) for day in days}


def days_of_requests_after(db: Database, position: int) -> set[str]:
    """The days concerned by requests that were made or decided after a position."""
    rows = db.over(REQUESTS, BOOKINGS).rows(
        "SELECT day FROM requests"
        " WHERE entry IN (SELECT entry FROM bookings WHERE position > ? AND kind = 'request')",
        position,
    )
    return {day for (day,) in rows if day}


def first_day_accepted_after(db: Database, position: int) -> str | None:
    statement = "SELECT MIN(day) FROM acceptances WHERE position > ?"
    day: str | None = db.over(ACCEPTANCES).value(statement, position)
    return day


def days_booked_from(db: Database, first: str, but_kinds: Sequence[str]) -> set[str]:
    """The own day and posting day of all that was posted from a day on, reversed or not."""
    posted = f"posting_day >= ? AND kind NOT IN ({marks(but_kinds)})"
    return _days_of_bookings(db, posted, first, *but_kinds)


def days_of_players(db: Database, players: Sequence[str]) -> set[str]:
    """The days on which these players played or had a slip, and those it was posted on."""
    rows = db.over(BOOKINGS, POSTINGS, ENTRIES).rows(
        "SELECT DISTINCT day, posting_day FROM bookings WHERE position IN"
        f" (SELECT position FROM postings WHERE account IN ({marks(players)})"
        f" UNION SELECT position FROM entries WHERE player IN ({marks(players)}))",
        *map(player_account, players),
        *players,
    )
    return {day for days in rows for day in days}


def late_postings_from(db: Database, first: str) -> list[tuple[str, str]]:
    """(gaming day, posting day) for all that was posted late, from a posting day on."""
    statement = "SELECT DISTINCT day, posting_day FROM bookings WHERE posting_day >= ?"
    return db.over(BOOKINGS).rows(f"{statement} AND day < posting_day", first)


def first_closed_day(db: Database) -> str | None:
    day: str | None = db.over(CLOSES).value("SELECT MIN(day) FROM closes")
    return day
