"""Which gaming days are open, which are closed, and what their counts absorbed."""

from collections.abc import Iterator
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import BEGINNING, FOREVER, Period, shift_day
from domain.counts import cells_of
from projections.database import Database
from projections.read_model import Changes, ReadModel, RevisedTable


class Close(NamedTuple):
    day: str
    position: int
    recorded_at: str
    recorded_by: str
    approved_by: str
    reason: str | None
    variance_threshold: int


class CountRow(NamedTuple):
    """A counted cell, unless it came after its day had closed."""

    table_name: str
    day: str
    cell: str
    cents: int


class SignedCheck(NamedTuple):
    day: str
    table_name: str
    check_name: str
    expected: int
    counted: int | None


COUNTS = RevisedTable("counts", CountRow, ["table_name", "cell", "day"])
CLOSES = RevisedTable("closes", Close, ["day"])
SIGNED_CHECKS = RevisedTable("closed_checks", SignedCheck, ["day", "table_name", "check_name"])


def _counted(_: ev.TableCounted, booking: Booking, changes: Changes) -> None:
    if not booking.is_late:
        for cell, cents in cells_of(booking).items():
            changes.insert(
                COUNTS, CountRow(booking.heading.table or "", booking.heading.day, cell, cents)
            )


def _reversed(heading: ev.EntryReversed, _: Booking, changes: Changes) -> None:
    if heading.kind == "count":
        changes.delete(COUNTS, table_name=heading.table, day=heading.day)


def _checked(event: ev.CountChecked, booking: Booking, changes: Changes) -> None:
    check = SignedCheck(
        booking.heading.day, event.table, event.check, event.expected, event.counted
    )
    changes.insert(SIGNED_CHECKS, check)


def _closed(event: ev.DayClosed, booking: Booking, changes: Changes) -> None:
    heading = booking.heading
    signed = heading.recorded_at, heading.by, heading.approved_by or "", heading.reason
    changes.insert(CLOSES, Close(heading.day, booking.position, *signed, event.variance_threshold))


MODEL = ReadModel(
    "days",
    version=1,
    tables=[COUNTS, CLOSES, SIGNED_CHECKS],
    folds={
        ev.TableCounted: _counted,
        ev.EntryReversed: _reversed,
        ev.CountChecked: _checked,
        ev.DayClosed: _closed,
    },
)


def closes_in(db: Database, period: Period) -> dict[str, Close]:
    closes = CLOSES.select(db, "day BETWEEN ? AND ? ORDER BY day", period.first, period.last)
    return {close.day: close for close in closes}


def first_open_day(db: Database) -> str:
    """Every day before this one is closed, whether it was signed off or merely had no play."""
    last_closed = db.value("SELECT MAX(day) FROM closes")
    return shift_day(last_closed, 1) if last_closed else BEGINNING


def days_with_entries(db: Database, period: Period) -> Iterator[str]:
    """The gaming days that have an entry that still stands, found one index seek at a time."""
    statement = (
        "SELECT day FROM entries WHERE day >= ? AND day <= ? AND status <> 'reversed'"
        " AND kind <> 'retirement' ORDER BY day LIMIT 1"
    )
    first = period.first
    while day := db.value(statement, first, period.last):
        yield day
        first = shift_day(day, 1)


def days_with_open_findings(db: Database, period: Period) -> set[str]:
    """The days on which a finding that is still open was posted."""
    statement = "SELECT DISTINCT posting_day FROM findings WHERE posting_day BETWEEN ? AND ?"
    rows = db.rows(f"{statement} AND status = 'open'", period.first, period.last)
    return {day for (day,) in rows}


def active_days(db: Database, period: Period) -> list[str]:
    """The days that have entries or postings, or were signed off."""
    posted = db.rows(
        "SELECT DISTINCT span FROM account_totals WHERE grain = 'day' AND span BETWEEN ? AND ?"
        " AND flow <> 'opening' AND cents <> 0",
        *(period.first, period.last),
    )
    days = {day for (day,) in posted} | days_with_open_findings(db, period)
    return sorted(days.union(days_with_entries(db, period), closes_in(db, period)))


def last_position_before(db: Database, day: str) -> int:
    """Where the log stood before anything was posted on this day or a later one."""
    statement = "SELECT MIN(position + 0) FROM bookings WHERE posting_day >= ?"
    return int(db.value(statement, day) or 1) - 1


def open_days(db: Database) -> list[str]:
    return active_days(db, Period(first_open_day(db), FOREVER))


_ABSORBING_CHECKS = {
    "tray": "(check_name = 'tray' OR check_name = 'opener' AND day > played)",
    "jackpot": "check_name = 'jackpot'",
    # A box is emptied every day, so only the day's own count can have held its contents.
    "drop-box": "check_name = 'drop' AND day = played",
    "fee-box": "check_name = 'fees' AND day = played",
}
COUNTED_PLACES = tuple(_ABSORBING_CHECKS)


def absorbing_count(db: Database, table: str, place: str, day: str) -> str | None:
    """The day of the first closed count of a place that was taken after play on `day`."""
    counted_on: str | None = db.value(
        "SELECT day FROM closed_checks, (SELECT CAST(? AS TEXT) AS played) AS entry"
        " WHERE day >= ? AND table_name = ? AND counted IS NOT NULL"
        f" AND {_ABSORBING_CHECKS[place]} ORDER BY day LIMIT 1",
        *(day, day, table),
    )
    return counted_on
