"""The gaming days of a period, open and closed."""

from collections.abc import Sequence

from domain.calendar import Period
from projections.books import Books
from projections.facts.checks import day_checks
from projections.models.days import active_days, closes_in, first_open_day
from projections.report import Column, Report, Value, tabulate
from projections.reports.days.reconciliation import reconciliation_of

_COLUMNS = (
    Column("day", "day"),
    Column("status"),
    Column("variances", "count"),
    Column("not_counted", "count"),
    Column("open_findings", "count"),  # of a closed day, as signed
    Column("closed_by"),
    Column("approved_by"),
    Column("reason", minor=2),
    Column("open_now", "count", minor=1),
)


def days_report(books: Books, period: Period, *, only_open: bool = False) -> Report:
    """Each day with activity: whether it is closed, who signed, and what stands in the way."""
    closes = closes_in(books.db, period)
    listed = (
        Period(max(period.first, first_open_day(books.db)), period.last) if only_open else period
    )

    def row(day: str) -> Sequence[Value]:
        state, close = reconciliation_of(books, day, day_checks(books, day)), closes.get(day)
        findings = close.open_findings if close else 0 if state.closed else state.open_findings
        counts = state.variances, state.not_counted, findings
        signed = (close.recorded_by, close.approved_by, close.reason) if close else (None,) * 3
        return (day, "closed" if state.closed else "open", *counts, *signed, state.open_findings)

    return tabulate(f"Gaming days, {period}", _COLUMNS, map(row, active_days(books.db, listed)))
