"""What tables took in a period, by the books and by the counts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple, TypeVar

from domain.accounting.flows import MARKERS
from domain.calendar import Period
from domain.house.house import Table
from domain.rules.takings import TableDay, known_sum
from projections.books import Books
from projections.facts.day_book import DayBook
from projections.facts.table_days import prior_changes, still_uncounted, table_days
from projections.models.days import active_days
from projections.models.house import tables_in
from projections.models.totals import Flows
from projections.reports.daily import last_day_of

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


class Booked(NamedTuple):
    win: int = 0
    fees: int = 0
    drop: int = 0
    markers: int = 0

    @property
    def revenue(self) -> int:
        return self.win + self.fees


class Counted(NamedTuple):
    drop: int | None
    gross_revenue: int | None


class PeriodTakings:
    def __init__(
        self,
        books: Books,
        period: Period,
        tables: Sequence[Table] | None = None,
        *,
        by_shift: bool = False,
    ) -> None:
        self.books, self.period, self._by_shift = books, period, by_shift
        self.tables = tables_in(books.house, period) if tables is None else tables
        self.last = last_day_of(books.db, period) or ""
        self._flows = cache(partial(Flows, books.db))

    @property
    def month(self) -> Period:
        return Period(self.last[:8] + "01", self.last)

    @cached_property
    def lines(self) -> list[TableDay]:
        days = active_days(self.books.db, self.period) if self.tables else ()
        in_day = partial(table_days, tables=self.tables, by_shift=self._by_shift)
        return [line for day in days for line in in_day(DayBook(self.books, day))]

    @cached_property
    def by_table(self) -> Mapping[str, list[TableDay]]:
        return grouped(self.lines, lambda line: line.table.name)

    @cached_property
    def uncounted(self) -> Mapping[str, TableDay]:
        """By name, the lines whose count had not come by the period's end."""
        waiting = still_uncounted(self.books, self.lines, self.period.last)
        return {str(line): line for line in waiting}

    @cached_property
    def prior(self) -> Mapping[tuple[str, str], Counted]:
        """By posting day and table, what late slips and counts changed in closed days."""
        changes = partial(prior_changes, self.books, self.period, self.tables)
        drop, gross = changes(lambda line: line.best_drop), changes()
        return {key: Counted(drop.get(key, 0), gross.get(key, 0)) for key in {*drop, *gross}}

    def prior_at(self, tables: Sequence[Table]) -> list[Counted]:
        names = {table.name for table in tables}
        return [change for (_, table), change in self.prior.items() if table in names]

    def groups(self, per: str) -> list[tuple[str, list[Table]]]:
        if per == "table":
            return [(table.name, [table]) for table in self.tables]
        return sorted(grouped(self.tables, lambda table: table.game).items())

    def booked(self, period: Period, tables: Sequence[Table]) -> Booked:
        flows = self._flows(period)
        each = ((*flows.takings(table.name), flows.figure(table.name, MARKERS)) for table in tables)
        return Booked(*map(sum, zip(*each, strict=True)))

    def counted(self, lines: Iterable[TableDay], prior: Iterable[Counted]) -> Counted:
        parts = [*map(self._as_counted, lines), *prior]
        return Counted(
            known_sum(part.drop for part in parts), known_sum(part.gross_revenue for part in parts)
        )

    def _as_counted(self, line: TableDay) -> Counted:
        if line.gross_revenue is None and str(line) not in self.uncounted:
            # Its late count is among the prior-period items, as a difference from the books.
            return Counted(line.best_drop, line.taxable)
        return Counted(line.counted_drop, line.gross_revenue)


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> defaultdict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
