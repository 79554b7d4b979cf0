"""One gaming day against its counts, as a person reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.calendar import Period
from domain.money import dollars
from projections.books import Books
from projections.checks import Check, day_checks
from projections.day_book import DayBook
from projections.models.days import Close, closes_in, first_open_day
from projections.models.findings import IN_PERIOD, count_open_findings, findings_where
from projections.pending_awards import PendingAwards
from projections.report import Column, Report, money, tabulate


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
    _only_problems: bool = False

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
        figures = [
            money("expected", totalled=False),
            money("counted", totalled=False),
            money("variance"),
        ]
        columns = [
            Column("table"),
            Column("check"),
            *figures,
            Column("status"),
            Column("shift", minor=True),
        ]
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
        rows = (
            (
                check.table,
                check.name,
                check.expected,
                check.counted,
                check.variance,
                check.status,
                check.shift,
            )
            for check in self._checks
            if not self._only_problems or check.variance != 0
        )
        report = tabulate(title, columns, rows, notes)
        # A script finds the released columns where they were, and a person the shift by its table.
        shift = [Column("shift")] if any(check.shift for check in self._checks) else []
        return replace(
            report,
            for_people=replace(report, columns=[columns[0], *shift, *columns[1:-1]], notes=()),
        )


def reconcile(
    books: Books,
    day: str,
    *,
    table: str | None = None,
    shift: str | None = None,
    problems: bool = False,
) -> Reconciliation:
    """With a `table` or a `shift`, the verdict is on that part. A whole day holds every shift."""
    checks = day_checks(books, day)
    if table is None and shift is None:
        return replace(reconciliation_of(books, day, checks), _only_problems=problems)
    part = books.house.shift(day, shift)
    if table is not None:
        table = books.house.place_name(table)
    checks = [
        check
        for check in checks
        if table in (None, check.table) and (shift is None or check.shift in (None, part.name))
    ]
    found = findings_where(books.db, f"{IN_PERIOD} AND status = 'open'", day, day, day, day)
    findings = sum(
        table in (None, finding.table_name)
        and (
            shift is None
            or part.start_order < finding.play_order < part.end_order
            or finding.day != day
        )
        for finding in found
    )
    return replace(
        reconciliation_of(books, day, checks), open_findings=findings, _only_problems=problems
    )


def reconciliation_of(books: Books, day: str, checks: Sequence[Check]) -> Reconciliation:
    close = closes_in(books.db, Period(day, day)).get(day)
    threshold = (close or books.house.casino.controls).variance_threshold
    closed = day < first_open_day(books.db)
    findings = count_open_findings(books.db, day)
    jackpots = dict.fromkeys(
        check.table for check in checks if check.name == "jackpot" and not closed
    )
    book = DayBook(books, day)
    pending = [table for table in jackpots if PendingAwards().find(book, table, day).changes]
    return Reconciliation(day, findings, closed, checks, threshold, close, pending)
