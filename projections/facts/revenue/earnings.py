"""Loads what the tables earned in a period. Every report of revenue is drawn from this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from domain.accounting.accounts import split_account
from domain.calendar import Period, add_days
from domain.house.house import Table
from domain.house.shifts import Shift
from domain.rules.revenue.gross_revenue import (
    Earnings,
    GrossRevenue,
    LateChange,
    added,
    earnings_of,
    late_change,
)
from domain.rules.takings import TableDay, figures_of
from projections.books import Books
from projections.facts.counts.day_book import DayBook, restated
from projections.facts.counts.table_days import table_days
from projections.models.days import active_days, first_open_day
from projections.models.queries.counts import changed_after, has_late_count, late_days

_BY_THE_BOOKS = ("win", "fees", "drop", "markers")  # in the order of the fields of Earnings


class TableEarnings(NamedTuple):
    """One table's earnings in one shift or day."""

    day: str
    table: Table
    shift: Shift | None  # None for a whole day, and for the late items posted on the day
    earnings: Earnings


class PeriodEarnings:
    """`by_shift` cuts a day that has no count into its shifts too."""

    def __init__(
        self,
        books: Books,
        period: Period,
        tables: Sequence[Table] | None = None,
        *,
        by_shift: bool = False,
    ) -> None:
        self.books, self.period, self._by_shift = books, period, by_shift
        self.tables = list(books.house.tables.values()) if tables is None else tables
        self._first_open = first_open_day(books.db)

    @cached_property
    def days(self) -> list[tuple[DayBook, list[TableDay]]]:
        """Each day on which anything happened, with its tables' lines."""
        days = {*active_days(self.books.db, self.period), *(one.posting_day for one in self.prior)}
        day_books = (DayBook(self.books, day) for day in sorted(days) if self.tables)
        return [
            (book, list(table_days(book, self.tables, by_shift=self._by_shift)))
            for book in day_books
        ]

    @cached_property
    def prior(self) -> list[LateChange]:
        """What the late items posted in the period changed in closed days."""
        return list(self._changes(late_days(self.books.db, self.period)))

    @cached_property
    def gross(self) -> GrossRevenue:
        lines = [line for _, of_day in self.days for line in of_day]
        later = list(self._changes(changed_after(self.books.db, self.period)))
        open_from = max(self._first_open, self.period.first)
        is_open = open_from <= self.period.last
        waiting = list(self._still_uncounted(lines))
        return GrossRevenue(lines, self.prior, later, waiting, open_from if is_open else None)

    @cached_property
    def parts(self) -> list[TableEarnings]:
        """The period's earnings in order of day. They add up to its gross and book revenue."""
        late: dict[tuple[str, str], list[Earnings]] = defaultdict(list)
        for posting_day, _, name, gross, drop in self.prior:
            late[posting_day, name].append(Earnings(gross, drop))
        parts = []
        for book, lines in self.days:
            is_closed, rest = book.day < self._first_open, _figures_posted(book)
            for line in lines:
                shift = line.shift if line.shift.name else None
                earnings = earnings_of(line, is_closed=is_closed)
                parts.append(TableEarnings(book.day, line.table, shift, earnings))
                rest[line.table.name].subtract(line.booked)
            for table in self.tables:
                booked = Earnings(0, 0, *(rest[table.name][name] for name in _BY_THE_BOOKS))
                if (changes := late.get((book.day, table.name), [])) or any(booked):
                    parts.append(TableEarnings(book.day, table, None, added([booked, *changes])))
        return parts

    def _changes(self, late: Iterable[tuple[str, str]]) -> Iterator[LateChange]:
        for posting_day, day in sorted(late):
            known = [
                DayBook(self.books, day, by) for by in (add_days(posting_day, -1), posting_day)
            ]
            for table in self.tables:
                change = late_change(*(list(table_days(book, [table])) for book in known))
                if any(change):
                    yield LateChange(posting_day, day, table.name, *change)

    def _still_uncounted(self, lines: Iterable[TableDay]) -> Iterator[TableDay]:
        """Among the period's own lines, and the closed days that its late items changed."""
        lacking: dict[tuple[str, str], list[TableDay]] = defaultdict(list)
        for line in lines:
            if line.gross_revenue is None:
                lacking[line.shift.day, line.table.name].append(line)
        changed = {(change.day, change.table) for change in self.prior}
        for day, name in sorted(changed.union(lacking)):
            if (day, name) in changed or has_late_count(self.books.db, name, day):
                now = table_days(restated(self.books, day), [self.books.house.table(name)])
                # A late tip puts a shift in use, and yet leaves nothing there to count.
                yield from (
                    line
                    for line in now
                    if line.gross_revenue is None and (line.counted or any(line.booked.values()))
                )
            else:
                yield from lacking[day, name]


def gross_revenue_of(
    books: Books, period: Period, tables: Sequence[Table] | None = None
) -> GrossRevenue:
    return PeriodEarnings(books, period, tables).gross


def _figures_posted(book: DayBook) -> defaultdict[str, Counter[str]]:
    """By table, the figures of all that was posted on a day, late items included."""
    moves = defaultdict(list)
    for account, flow, _, cents in book.totals:
        place, table = split_account(account)
        moves[table].append((place, flow, cents))
    return defaultdict(Counter, {table: figures_of(own) for table, own in moves.items()})
