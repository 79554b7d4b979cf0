"""The account totals of each day of a period, of all of it, and of what came before it."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from domain.calendar import BEGINNING, FOREVER, Period, add_days
from projections.models.totals import ACCOUNT_TOTALS, totals_in, up_to
from projections.store.database import Database

_FIRST_REAL_DAY = add_days(BEGINNING, 1)


class Total(NamedTuple):
    account: str
    flow: str
    late: int  # 1 for prior-period items
    cents: int


def after_openings(period: Period) -> Period:
    """A period without the made-up day on which the first openings are posted."""
    return Period(max(period.first, _FIRST_REAL_DAY), period.last)


def totals_by_day(db: Database, period: Period) -> Iterator[tuple[str, list[Total]]]:
    """Each posting day on which something moved, the first openings left out."""
    rows = db.over(ACCOUNT_TOTALS).rows(
        "SELECT span, account, flow, late, cents FROM account_totals"
        " WHERE grain = 'day' AND span BETWEEN ? AND ? AND cents <> 0 ORDER BY 1, 2, 3, 4",
        after_openings(period).first,
        period.last,
    )
    for day, of_day in groupby(rows, key=lambda row: row[0]):
        yield day, [Total._make(row[1:]) for row in of_day]


def totals_over(db: Database, period: Period) -> list[Total]:
    statement = (
        f"SELECT account, flow, late, SUM(cents) FROM {totals_in('account_totals', period)}"
        " GROUP BY 1, 2, 3"
    )
    return list(map(Total._make, db.over(ACCOUNT_TOTALS).rows(statement)))


def before(period: Period) -> Period:
    """The days before a period. They always include the opening balances."""
    if period.first == BEGINNING:
        return up_to(BEGINNING[:8] + "31")  # a whole month, which the totals hold as one span
    return up_to(add_days(period.first, -1))


def last_day_of(db: Database, period: Period) -> str | None:
    """A period's last day; for one with no end, the latest on which anything was posted."""
    if period.last != FOREVER:
        return period.last
    posted = "SELECT span FROM account_totals WHERE grain = 'day' AND cents <> 0"
    latest = db.over(ACCOUNT_TOTALS).value(f"{posted} ORDER BY span DESC LIMIT 1")
    day = max(latest or BEGINNING, period.first)
    return None if day == BEGINNING else day
