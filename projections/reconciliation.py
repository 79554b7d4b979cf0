"""Comparing each place with its count.

Expected amounts run from the last count, leaving out what closing posts. So a shortage shows on
one day only, whether or not that day has been closed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from domain.accounts import places
from domain.calendar import BEGINNING, Period, shift_day
from domain.entries import COUNT_CELLS
from domain.flows import FLOWS
from domain.house import Table
from domain.money import dollars
from projections.books import Books
from projections.database import Database, marks
from projections.models.days import Close, closes_in, first_open_day
from projections.models.findings import count_open_findings
from projections.models.register import floor_kinds
from projections.models.totals import account_change, up_to
from projections.pending_awards import pending_changes
from projections.report import Column, Report, money, tabulate

CHECKS = ("opener", "tray", "drop", "fees", "jackpot")
_TRAY_CELLS = ("closer", "opener")


@FLOWS.derived
def _not_movements() -> list[str]:
    return [flow.name for flow in FLOWS.values() if not flow.is_movement]


class Check(NamedTuple):
    table: str
    name: str
    expected: int
    counted: int | None

    @property
    def variance(self) -> int | None:
        return None if self.counted is None else self.counted - self.expected

    @property
    def status(self) -> str:
        if self.variance is None:
            return "not-counted"
        return "over" if self.variance > 0 else "short" if self.variance < 0 else "ok"

    def needs_review(self, threshold: int) -> bool:
        return self.variance is None or abs(self.variance) > threshold


@dataclass(frozen=True, slots=True)
class Reconciliation:
    """One gaming day against its counts."""

    day: str
    open_findings: int
    closed: bool
    _checks: Sequence[Check]
    _threshold: int
    _close: Close | None
    _to_be_restated: Sequence[str]  # tables

    @property
    def variances(self) -> int:
        """How many counts are out by more than the house's threshold."""
        return sum(abs(check.variance or 0) > self._threshold for check in self._checks)

    @property
    def not_counted(self) -> int:
        return sum(check.counted is None for check in self._checks)

    @property
    def needs_person(self) -> bool:
        return bool(self.variances or self.not_counted or self.open_findings)

    @property
    def summary(self) -> str:
        counts = (
            (self.variances, "variance", "variances"),
            (self.not_counted, "place not counted", "places not counted"),
            (self.open_findings, "open finding", "open findings"),
        )
        parts = [f"{count} {one if count == 1 else many}" for count, one, many in counts if count]
        if not parts and any(check.variance for check in self._checks):
            return "within the variance threshold"
        return ", ".join(parts) or ("balanced" if self._checks else "no play and no counts")

    @property
    def report(self) -> Report:
        columns = (
            *(Column("table"), Column("check")),
            *(money("expected", totalled=False), money("counted", totalled=False)),
            *(money("variance"), Column("status")),
        )
        notes = [f"{'Needs a person: ' if self.needs_person else 'Nothing to do: '}{self.summary}."]
        if self._close and self._close.reason:
            notes.append(f"Signed by {self._close.approved_by} at the close: {self._close.reason}")
        if self._threshold:
            notes.append(f"Variances of up to {dollars(self._threshold)} need no review.")
        notes += (
            f"{table}'s jackpot was miscounted on an open day, and won since. What is expected"
            " allows for the restatement that closing that day will book."
            for table in self._to_be_restated
        )
        title = f"Reconciliation, {self.day}{' (closed)' if self.closed else ''}"
        rows = ((*check, check.variance, check.status) for check in self._checks)
        return tabulate(title, columns, rows, notes)


def reconcile(books: Books, day: str) -> Reconciliation:
    return reconciliation_of(books, day, day_checks(books, day))


def reconciliation_of(books: Books, day: str, checks: Sequence[Check]) -> Reconciliation:
    close = closes_in(books.db, Period(day, day)).get(day)
    threshold = (close or books.house.casino.controls).variance_threshold
    closed = day < first_open_day(books.db)
    findings = count_open_findings(books.db, day)
    jackpots = [it.table for it in checks if it.name == "jackpot" and not closed]
    pending = [it for it in jackpots if any(pending_changes(books.db, it, day, day).values())]
    return Reconciliation(day, findings, closed, checks, threshold, close, pending)


def day_checks(books: Books, day: str) -> list[Check]:
    """A closed day's checks are those that were signed."""
    if day >= first_open_day(books.db):
        tables = books.house.tables.values()
        return [check for table in tables for check in table_checks(books.db, table, day)]
    rows = books.db.rows(
        "SELECT table_name, check_name, expected, counted FROM closed_checks WHERE day = ?", day
    )
    names = [table.name for table in books.house.tables.values()]
    return sorted(
        map(Check._make, rows), key=lambda it: (names.index(it.table), CHECKS.index(it.name))
    )


def table_checks(db: Database, table: Table, day: str) -> list[Check]:
    at, name = places(table.name), table.name
    moved = {
        account: moved_on(db, account, day)
        for account in (at.tray, at.drop_box, at.fee_box, at.jackpot)
    }
    if not any(moved.values()) and not _has_entries(db, name, day):
        return []
    counted: dict[str, int] = dict(
        db.rows(
            "SELECT cell, cents FROM counts"
            f" WHERE table_name = ? AND cell IN ({marks(COUNT_CELLS)}) AND day = ?",
            *(name, *COUNT_CELLS, day),
        )
    )
    tray_since, tray = _from_last_count(db, at.tray, name, day, _TRAY_CELLS, table.opening_tray)
    jackpot = 0
    if table.has_jackpot:
        opening = table.opening_jackpot
        jackpot_since, jackpot = _from_last_count(db, at.jackpot, name, day, ("jackpot",), opening)
        pending = pending_changes(db, name, min(tray_since, jackpot_since), day)
        tray += _sum_since(pending, at.tray, tray_since)
        jackpot += _sum_since(pending, at.jackpot, jackpot_since)
        moved[at.tray] += pending[at.tray, day]
    opener = tray - moved[at.tray]
    checks = [
        Check(name, "opener", opener, counted.get("opener")),
        Check(name, "tray", counted.get("opener", opener) + moved[at.tray], counted.get("closer")),
        Check(name, "drop", moved[at.drop_box], counted.get("drop")),
    ]
    if table.has_fee_box:
        checks.append(Check(name, "fees", moved[at.fee_box], counted.get("fees")))
    if table.has_jackpot:
        checks.append(Check(name, "jackpot", jackpot, counted.get("jackpot")))
    return checks


def _sum_since(changes: Mapping[tuple[str, str], int], account: str, since: str) -> int:
    return sum(cents for (it, day), cents in changes.items() if it == account and day >= since)


def _has_entries(db: Database, table: str, day: str) -> bool:
    statement = (
        f"SELECT 1 FROM entries WHERE table_name = ? AND kind IN ({marks(floor_kinds())})"
        " AND day = ? AND status <> 'reversed' LIMIT 1"
    )
    return db.value(statement, table, *floor_kinds(), day) is not None


def moved_on(db: Database, account: str, day: str) -> int:
    """What really entered a place during a day: no prior-period item, and nothing from closing."""
    statement = (
        "SELECT SUM(cents) FROM account_totals WHERE grain = 'day' AND span = ? AND account = ?"
        f" AND late = 0 AND flow NOT IN ({marks(_not_movements())})"
    )
    return db.value(statement, day, account, *_not_movements()) or 0


def expected_at_end(
    db: Database, account: str, table: str, day: str, cells: Sequence[str], opening: int
) -> int:
    """A place's last count before this day, and all that has moved since, to this day's end."""
    return _from_last_count(db, account, table, day, cells, opening)[1]


def _from_last_count(
    db: Database, account: str, table: str, day: str, cells: Sequence[str], opening: int
) -> tuple[str, int]:
    """The first day whose play came after the last count, and the amount expected from it."""
    statement = (
        "SELECT day, cell, cents FROM counts WHERE table_name = ? AND cell = ? AND day < ?"
        " ORDER BY day DESC LIMIT 1"
    )
    latest = [row for cell in cells for row in db.rows(statement, table, cell, day)]
    if not latest:
        return BEGINNING, opening + account_change(
            db, account, up_to(day), without=_not_movements()
        )
    counted_on, cell, cents = max(latest, key=lambda row: row[0])  # a tie goes to the closer
    next_day = shift_day(counted_on, 1)
    cents += account_change(db, account, Period(next_day, day), without=_not_movements())
    if cell == "opener":
        return counted_on, cents + moved_on(db, account, counted_on)
    return next_day, cents
