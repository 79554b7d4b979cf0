"""The gaming days of a period, open and closed."""

from collections.abc import Sequence

from domain.calendar import Period
from domain.steps import step, words
from projections.books import Books
from projections.facts.counts.checks import day_checks
from projections.facts.review.authors import Authors
from projections.models.days import active_days, closed_days, closes_in, first_open_day
from projections.models.findings import count_open_findings
from projections.report import Column, Report, Value, tabulate

_COLUMNS = (
    Column("day", "day"),
    Column("status"),
    Column("variances", "count"),
    Column("not_counted", "count"),
    Column("open_findings", "count"),  # of a closed day, as signed
    Column("closed_by"),
    Column("login", minor=1),
    Column("approved_by"),
    Column("approval"),
    Column("reason", minor=2),
    Column("open_now", "count", minor=1),
)
_UNSIGNED = (None,) * 5


def days_report(books: Books, period: Period, *, only_open: bool = False) -> Report:
    """Each day with activity: whether it is closed, who signed, and how its counts came out."""
    db, first_open = books.db, first_open_day(books.db)
    closes = {} if only_open else closes_in(db, period)
    days = [] if only_open else closed_days(db, period)
    days += active_days(db, Period(max(period.first, first_open), period.last))

    authors = Authors(db)

    def row(day: str) -> Sequence[Value]:
        checks, close, open_now = (
            day_checks(books, day),
            closes.get(day),
            count_open_findings(db, day),
        )
        threshold = (close or books.house.casino_on(day).controls).variance_threshold
        counts = (
            sum(abs(check.variance or 0) > threshold for check in checks),
            sum(check.counted is None for check in checks),
        )
        if day >= first_open:
            return day, "open", *counts, open_now, *_UNSIGNED, open_now
        if close is None:  # it closed with a later day
            return day, "closed", *counts, 0, *_UNSIGNED, open_now
        made = authors.of_close(close)
        signed = made.by, made.login, close.approved_by, made.approval, close.reason
        return day, "closed", *counts, close.open_findings, *signed, open_now

    notes = []
    if days and days[-1] >= first_open:
        notes = [words("For all that an open day still needs, see: ", step("status"))]
    return tabulate(f"Gaming days, {period}", _COLUMNS, map(row, days), notes)
