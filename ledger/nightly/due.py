"""Which days and months need their reports written tonight.

Only what has changed since the last run is looked at, so a long history makes no night longer.
"""

from collections.abc import Callable, Set
from itertools import pairwise
from typing import NamedTuple

from domain.calendar import Period, add_days, months_before
from ledger.nightly.memory import Memory
from projections.books import Books
from projections.facts.days.touched_days import booked_days, touched_after
from projections.models.days import active_days, first_open_day
from projections.models.queries.recent import days_of_players, first_closed_day
from projections.reports import REPORTS


class Due(NamedTuple):
    days: list[str]
    months: list[str]
    closed_months: list[str]  # all of them, due or not
    first_open_day: str


def reports_due(
    books: Books,
    memory: Memory,
    today: str,
    has_folder: Callable[[str], bool],
    is_complete: Callable[[str], bool],
) -> Due:
    """The two functions say what the reports folder holds for a day or a month."""
    yesterday, first_open = add_days(today, -1), first_open_day(books.db)
    touched = touched_after(books, memory.position)
    showing_merged = _days_showing(books, touched.merged, yesterday)

    changed = Period(min(touched.moved_from, memory.today), yesterday)
    days = {*memory.unwritten, *active_days(books.db, changed)}
    days.update(day for day in touched.days if day <= yesterday)
    # A day that has lost all of its entries still shows the balances of the days before it.
    days.update(filter(has_folder, booked_days(books, changed) | showing_merged))
    still_open = active_days(books.db, Period(first_open, yesterday))
    days.update(day for day in still_open if not is_complete(day))

    # A closed month with no play still has a tax return.
    closed = list(months_before(first_closed_day(books.db) or first_open, first_open))
    up_to_date = set(memory.months) - {day[:7] for day in (*touched.days, *showing_merged)}
    # A statement changes its months' bank reconciliation, and every later month's bridge.
    up_to_date = {month for month in up_to_date if month < touched.bank_from[:7]}
    # Older packs may have been moved to an archive, so only the latest is put back.
    up_to_date -= {month for month in closed[-1:] if not is_complete(month)}
    moved_from = touched.moved_from[:7]
    months = [month for month in closed if month not in up_to_date or month >= moved_from]
    return Due(sorted(days), months, closed, first_open)


def _days_showing(books: Books, players: Set[str], last: str) -> set[str]:
    """The days of these players' visits, and the days between on which they owed or were owed."""
    if not players:
        return set()
    visits = sorted(day for day in days_of_players(books.as_logged, [*players]) if day <= last)
    days = set(visits)
    for visit, next_visit in pairwise([*visits, add_days(last, 1)]):
        day = add_days(visit, 1)
        # Nothing of theirs changes while they are away, so the first day speaks for the rest.
        if day < next_visit and _is_named_on(books, players, day):
            while day < next_visit:
                days.add(day)
                day = add_days(day, 1)
    return days


def _is_named_on(books: Books, players: Set[str], day: str) -> bool:
    kinds = (kind for kind in REPORTS.values() if kind.nightly and kind.applies(books))
    reports = (kind.draw(books, Period(day, day)) for kind in kinds)
    return any(row.get("player") in players for report in reports for row in report)
