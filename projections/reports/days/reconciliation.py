"""One gaming day against its counts, as a person reads it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from domain.calendar import Period
from domain.commands import command_line
from domain.money import dollars
from projections.books import Books
from projections.facts.checks import Check
from projections.facts.day_book import DayBook
from projections.facts.pending_awards import PendingAwards
from projections.models.acceptances import Acceptance, acceptances_in
from projections.models.days import Close, closes_in, first_open_day
from projections.models.findings import IN_PERIOD, count_open_findings, findings_where
from projections.report import Column, Report, money, tabulate
from projections.status import STATUS_KINDS, open_items, summary_of
from projections.status.counts import check_id
from projections.status.item import Item, Survey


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
    _accepted: Mapping[str, Acceptance]  # by id
    _others: Sequence[Item] = ()  # what `status` lists beside counts and findings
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
        """Whether anything is held against the day."""
        return bool(self._held)

    @property
    def may_close(self) -> bool:
        """A close that waits for approval needs a person, and yet is not in its own way."""
        others = [item for item in self._others if not item.is_close_request]
        return not replace(self, _others=others).needs_person

    @property
    def summary(self) -> str:
        if held := summary_of(self._held):
            return held
        if out := [check for check in self._checks if check.needs_review(self._threshold)]:
            return f"{summary_of(map(_kind_of, out))}, accepted"
        if any(check.variance for check in self._checks):
            return "within the variance threshold"
        return "balanced" if self._checks else "no play and no counts"

    @property
    def _held(self) -> list[str]:
        """The kind of each thing."""
        kinds = ["finding"] * self.open_findings
        kinds += (item.kind for item in self._others)
        if not self.closed:  # a close signs for them
            out = (check for check in self._checks if check.needs_review(self._threshold))
            kinds += (
                _kind_of(check) for check in out if check_id(self.day, check) not in self._accepted
            )
        return kinds

    def _verdict(self) -> Iterator[str]:
        if not self.needs_person:
            yield f"Nothing to do: {self.summary}."
        else:
            yield f"Needs a person: {self.summary}."
        if self._others:
            yield f"See: {command_line('status', '--day', self.day)}"
        for check in self._checks if self._accepted else ():
            if accepted := self._accepted.get(check_id(self.day, check)):
                yield (
                    f"Accepted by {accepted.accepted_by}: at {check.table}, {accepted.detail}."
                    f" Reason: {accepted.reason}"
                )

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
        notes = list(self._verdict())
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


def _kind_of(check: Check) -> str:
    return "not-counted" if check.counted is None else "variance"


def reconcile(
    books: Books,
    day: str,
    today: str,
    *,
    table: str | None = None,
    shift: str | None = None,
    problems: bool = False,
) -> Reconciliation:
    """With a `table` or a `shift`, the verdict is on that part. A whole day holds every shift."""
    survey = Survey(books, Period(day, day), today)
    checks = survey.checks(day)
    others = open_items(
        survey, (kind for kind in STATUS_KINDS.values() if not kind.is_signed_by_close)
    )
    if table is None and shift is None:
        whole = reconciliation_of(books, day, checks)
        return replace(whole, _others=others, _only_problems=problems)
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
        reconciliation_of(books, day, checks),
        open_findings=findings,
        _others=[item for item in others if item.concerns(table)],
        _only_problems=problems,
    )


def reconciliation_of(books: Books, day: str, checks: Sequence[Check]) -> Reconciliation:
    """Of its counts and findings alone."""
    close = closes_in(books.db, Period(day, day)).get(day)
    threshold = (close or books.house.casino.controls).variance_threshold
    closed = day < first_open_day(books.db)
    findings = count_open_findings(books.db, day)
    jackpots = dict.fromkeys(
        check.table for check in checks if check.name == "jackpot" and not closed
    )
    book = DayBook(books, day)
    pending = [table for table in jackpots if PendingAwards().find(book, table, day).changes]
    accepted = {accepted.id: accepted for accepted in acceptances_in(books.db, Period(day, day))}
    return Reconciliation(day, findings, closed, checks, threshold, close, pending, accepted)
