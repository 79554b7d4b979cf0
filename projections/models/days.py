"""Which gaming days are open, which are closed, and which late entries have reached them."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import split_account
from domain.accounting.holdings import HOLDINGS
from domain.booking import Booking
from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.counts import cells_of
from domain.house.house import House
from domain.house.shifts import Shift
from projections.models.findings import FINDINGS, IN_PERIOD, StoredFinding, findings_where
from projections.models.register import BOOKINGS, ENTRIES, PAPERWORK
from projections.models.totals import ACCOUNT_TOTALS
from projections.store.database import Database, marks
from projections.store.read_model import OF_NEW_DAYS, Changes, ReadModel, RevisedTable, StoredTable


class Close(NamedTuple):
    day: str
    position: int
    recorded_at: str
    recorded_by: str
    approved_by: str | None  # None for an automatic close
    reason: str | None
    variance_threshold: int
    open_findings: int
    is_automatic: int  # 1 if the night's job closed it
    instructed_by: str | None  # on whose standing instruction
    is_answered: int  # 0 if an earlier release closed it, perhaps over rows of status


class CountRow(NamedTuple):
    table_name: str
    day: str
    cell: str
    cents: int
    shift: str  # empty for a whole day
    posting_day: str


class SignedCheck(NamedTuple):
    day: str
    table_name: str
    check_name: str
    expected: int
    counted: int | None
    shift: str  # empty for a whole day
    line: int  # its place in the reconciliation


class Absorbed(NamedTuple):
    """A late entry changed what a closed day's count of a place should have been."""

    day: str  # of that count
    position: int
    account: str
    posting_day: str


_CELL = ("table_name", "cell", "day", "shift")
COUNTS = RevisedTable("counts", CountRow, _CELL, ["day"], near=OF_NEW_DAYS)
# Counts that came after their day had closed. They are not part of what was signed.
LATE_COUNTS = RevisedTable("late_counts", CountRow, _CELL, ["day"], ["posting_day"])
CLOSES = RevisedTable("closes", Close, ["day"], ["is_answered", "day"], near=OF_NEW_DAYS)
SIGNED_CHECKS = RevisedTable(
    "closed_checks",
    SignedCheck,
    ["day", "table_name", "check_name", "shift"],
    ["counted", "day"],
    near=OF_NEW_DAYS,
)
ABSORBED = StoredTable("absorbed", Absorbed, ["day", "position", "account"], ["posting_day"])


def _counted(_: ev.Counted, booking: Booking, changes: Changes) -> None:
    heading, stored = booking.heading, LATE_COUNTS if booking.is_late else COUNTS
    for cell, cents in cells_of(booking).items():
        changes.insert(
            stored,
            CountRow(
                heading.table or "",
                heading.day,
                cell,
                cents,
                heading.label or "",
                heading.posting_day,
            ),
        )


def _reversed(heading: ev.EntryReversed, _: Booking, changes: Changes) -> None:
    if heading.kind == "count":
        changes.delete(COUNTS, table_name=heading.table, day=heading.day, shift=heading.label or "")


def _unposted(_: ev.BookingUnposted, booking: Booking, changes: Changes) -> None:
    heading = booking.heading
    if heading.kind == "count":
        where = {"table_name": heading.table, "day": heading.day, "shift": heading.label or ""}
        changes.delete(LATE_COUNTS, **where, posting_day=heading.posting_day)


def _absorbed(leg: ev.LegAbsorbed, booking: Booking, changes: Changes) -> None:
    """Once for each place and day, though a booking may reach two of its shifts."""
    place = leg.counted_on, leg.account
    legs = (event for event in booking.events if isinstance(event, ev.LegAbsorbed))
    if leg is next(other for other in legs if (other.counted_on, other.account) == place):
        posted = booking.heading.posting_day
        changes.insert(ABSORBED, Absorbed(leg.counted_on, booking.position, leg.account, posted))


def _reopened(_: ev.DayReopened, booking: Booking, changes: Changes) -> None:
    for table in (CLOSES, SIGNED_CHECKS):
        changes.delete(table, day=booking.heading.day)


def _closed(event: ev.DayClosed, booking: Booking, changes: Changes) -> None:
    heading = booking.heading
    signed = heading.recorded_at, heading.by, heading.approved_by, heading.reason
    figures = event.variance_threshold, event.open_findings
    night = next((one for one in booking.events if isinstance(one, ev.ClosedAutomatically)), None)
    how = int(night is not None), night.instructed_by if night else None
    is_answered = int(ev.StatusAnswered in booking.types)
    changes.insert(
        CLOSES, Close(heading.day, booking.position, *signed, *figures, *how, is_answered)
    )
    for line, check in enumerate(booking.events):
        if isinstance(check, ev.CountChecked):
            checked = check.table, check.check, check.expected, check.counted
            changes.insert(
                SIGNED_CHECKS, SignedCheck(heading.day, *checked, getattr(check, "shift", ""), line)
            )


MODEL = ReadModel(
    "days",
    version=2,
    tables=[COUNTS, LATE_COUNTS, CLOSES, SIGNED_CHECKS, ABSORBED],
    folds={
        ev.Counted: _counted,
        ev.EntryReversed: _reversed,
        ev.LegAbsorbed: _absorbed,
        ev.DayClosed: _closed,
        ev.DayReopened: _reopened,
        ev.BookingUnposted: _unposted,
    },
)


def closes_in(db: Database, period: Period) -> dict[str, Close]:
    closes = CLOSES.select(db, "day BETWEEN ? AND ? ORDER BY day", period.first, period.last)
    return {close.day: close for close in closes}


def last_close(db: Database) -> Close | None:
    return next(iter(CLOSES.select(db, "1 = 1 ORDER BY day DESC LIMIT 1")), None)


def first_open_day(db: Database) -> str:
    """Every day before this one is closed, whether it was signed off or merely had no play."""
    last_closed = db.over(CLOSES).value("SELECT MAX(day) FROM closes")
    return add_days(last_closed, 1) if last_closed else BEGINNING


_FIRST_REAL_DAY = add_days(BEGINNING, 1)  # debts from before the ledger are posted before it


def days_with_entries(db: Database, period: Period) -> Iterator[str]:
    """The gaming days that have an entry that still stands, found one index seek at a time."""
    statement = (
        "SELECT day FROM entries WHERE day >= ? AND day <= ? AND status <> 'reversed'"
        f" AND kind NOT IN ('retirement', {marks(PAPERWORK)}) ORDER BY day LIMIT 1"
    )
    first = max(period.first, _FIRST_REAL_DAY)
    while day := db.over(ENTRIES).value(statement, first, period.last, *PAPERWORK):
        yield day
        first = add_days(day, 1)


def days_with_open_findings(db: Database, period: Period) -> set[str]:
    """The days on which a finding that is still open was posted."""
    statement = "SELECT DISTINCT posting_day FROM findings WHERE posting_day BETWEEN ? AND ?"
    rows = db.over(FINDINGS).rows(f"{statement} AND status = 'open'", period.first, period.last)
    return {day for (day,) in rows}


def open_findings_in(db: Database, period: Period) -> list[StoredFinding]:
    if period.first == BEGINNING:  # the index of open findings, and not every day's, finds these
        return findings_where(db, "status = 'open' AND day || '' <= ?", period.last)
    return findings_where(db, f"{IN_PERIOD} AND status = 'open'", *(period.first, period.last) * 2)


def _days_posted_on(db: Database, period: Period) -> set[str]:
    posted = db.over(ACCOUNT_TOTALS).rows(
        "SELECT DISTINCT span FROM account_totals WHERE grain = 'day' AND span BETWEEN ? AND ?"
        " AND flow NOT IN ('opening', 'cage-opening') AND cents <> 0",
        max(period.first, _FIRST_REAL_DAY),
        period.last,
    )
    return {day for (day,) in posted}


def active_days(db: Database, period: Period) -> list[str]:
    """The days that have entries or postings, or were signed off."""
    days = _days_posted_on(db, period) | days_with_open_findings(db, period)
    return sorted(days.union(days_with_entries(db, period), closes_in(db, period)))


def closed_days(db: Database, period: Period) -> list[str]:
    """The closed days that were signed or had postings. A late entry never adds one to them."""
    first_open = first_open_day(db)
    days = _days_posted_on(db, period).union(closes_in(db, period))
    return sorted(day for day in days if day < first_open)


def days_to_sign_before(db: Database, day: str) -> list[str]:
    """A day with no play need not be signed, unless a late hand posted an open finding to it."""
    before = Period(first_open_day(db), add_days(day, -1))
    return sorted(days_with_open_findings(db, before).union(days_with_entries(db, before)))


def last_close_before(db: Database, day: str) -> str | None:
    last: str | None = db.over(CLOSES).value("SELECT MAX(day) FROM closes WHERE day < ?", day)
    return last


def first_answered_close_at(db: Database) -> int | None:
    """The position of the first close that release 3 or a later one made."""
    statement = "SELECT position FROM closes WHERE is_answered = 1 ORDER BY day LIMIT 1"
    position: int | None = db.over(CLOSES).value(statement)
    return position


def last_unanswered_close(db: Database) -> str | None:
    last: str | None = db.over(CLOSES).value("SELECT MAX(day) FROM closes WHERE is_answered = 0")
    return last


def posted_in(db: Database, period: Period) -> list[tuple[str, str, int]]:
    """(account, flow, cents) for all that was posted on these days."""
    return db.over(ACCOUNT_TOTALS).rows(
        "SELECT account, flow, SUM(cents) FROM account_totals WHERE grain = 'day'"
        " AND span BETWEEN ? AND ? GROUP BY account, flow HAVING SUM(cents) <> 0",
        period.first,
        period.last,
    )


def last_posting_day(db: Database) -> str:
    return str(db.over(BOOKINGS).value("SELECT MAX(posting_day) FROM bookings") or BEGINNING)


def last_day_moved(db: Database, account: str) -> str:
    """The last day on which anything was posted to an account."""
    statement = "SELECT MAX(span) FROM account_totals WHERE account = ? AND grain = 'day'"
    return str(db.over(ACCOUNT_TOTALS).value(f"{statement} AND cents <> 0", account) or BEGINNING)


def counted_shifts(db: Database, day: str) -> list[tuple[str, str]]:
    """(table, shift) for each count sheet of a day. A whole day's shift is empty."""
    return db.over(COUNTS).rows("SELECT DISTINCT table_name, shift FROM counts WHERE day = ?", day)


def last_position_before(db: Database, period: Period) -> int:
    """Where the log stood before anything was posted on these days."""
    statement = "SELECT MIN(position + 0) FROM bookings WHERE posting_day BETWEEN ? AND ?"
    return int(db.over(BOOKINGS).value(statement, period.first, period.last) or 1) - 1


def open_days(db: Database) -> list[str]:
    return active_days(db, Period(first_open_day(db), FOREVER))


# The checks that show what each kind of place holds.
COUNTED_PLACES = {
    "tray": ("opener", "tray"),
    "jackpot": ("jackpot",),
    "reserve": ("reserve",),
    "drop-box": ("drop",),
    "fee-box": ("fees",),
    **{holding: (holding,) for holding in HOLDINGS},
}


def absorbing_count(
    db: Database, house: House, account: str, day: str, moment: datetime
) -> Shift | None:
    """The day or shift of the first closed count of a place that was taken after a moment.

    A shared fund's over/short belongs at the end of its day, whichever shift's count found it.
    """
    shift = _first_count_after(db, house, account, day, moment)
    is_shared = house.is_shared_fund(split_account(account)[1])
    return house.whole_day(shift.day) if shift and is_shared else shift


def _first_count_after(
    db: Database, house: House, account: str, day: str, moment: datetime
) -> Shift | None:
    place, table = split_account(account)
    checks = COUNTED_PLACES[place]
    counted = f"table_name = ? AND check_name IN ({marks(checks)}) AND counted IS NOT NULL"
    for row in SIGNED_CHECKS.select(
        db, f"{counted} AND day = ? ORDER BY line", table, *checks, day
    ):
        shift = house.shift(day, row.shift or None)
        taken_at = shift.starts if row.check_name == "opener" else shift.ends
        # A box is emptied at every count, so only its own shift's can have held its contents.
        if taken_at > moment and (shift.holds(moment) or not place.endswith("-box")):
            return shift
    later = f"{counted} AND day > ? ORDER BY day, line LIMIT 1"
    rows = [] if place.endswith("-box") else SIGNED_CHECKS.select(db, later, table, *checks, day)
    return next((house.shift(row.day, row.shift or None) for row in rows), None)
