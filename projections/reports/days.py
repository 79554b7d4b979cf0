"""The gaming days of a period, open and closed."""

from domain.calendar import Period
from projections.books import Books
from projections.models.days import Close, active_days, closes_in, first_open_day
from projections.reconciliation import reconcile
from projections.report import Column, Report, tabulate


def days_report(books: Books, period: Period, *, only_open: bool = False) -> Report:
    """Each day with activity: whether it is closed, who signed, and what stands in the way."""
    closes = closes_in(books.db, period)
    listed = (
        Period(max(period.first, first_open_day(books.db)), period.last) if only_open else period
    )

    def signatures(close: Close | None) -> tuple[str | None, ...]:
        return (close.recorded_by, close.approved_by, close.reason) if close else (None, None, None)

    rows = (
        (
            state.day,
            "closed" if state.closed else "open",
            state.variances,
            state.not_counted,
            state.open_findings,
            *signatures(closes.get(state.day)),
        )
        for state in (reconcile(books, day) for day in active_days(books.db, listed))
    )
    columns = (
        Column("day", "day"),
        Column("status"),
        *(Column(name, "count") for name in ("variances", "not_counted", "open_findings")),
        Column("closed_by"),
        Column("approved_by"),
        Column("reason", minor=True),
    )
    return tabulate(f"Gaming days, {period}", columns, rows)
