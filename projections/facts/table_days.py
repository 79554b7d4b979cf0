"""Loads each table's day or shift: its count, and its figures by the books."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from domain.accounting.accounts import places
from domain.calendar import BEGINNING, Period, shift_day
from domain.counts import NOT_OPENED
from domain.house.house import Table
from domain.house.shifts import Shift
from domain.rules.takings import TABLE_PLACES, TableDay
from domain.rules.takings import figures_of as figures_of
from projections.books import Books
from projections.facts.day_book import DayBook
from projections.models.counts import late_counts_in, late_days, times_of_play


def table_days(
    book: DayBook, tables: Iterable[Table], *, by_shift: bool = False
) -> Iterator[TableDay]:
    """A line for each shift or day that a table was counted in, or was in use.

    A day with no count is one line, unless `by_shift` cuts it into its shifts.
    """
    for table in tables:
        is_cut = by_shift and book.shifts and not book.is_counted(table.name)
        for shift in book.shifts if is_cut else book.shifts_at(table.name):
            if _is_in_use(book, table.name, shift):
                booked = figures_of(
                    (place, flow, cents)
                    for place in TABLE_PLACES
                    for flow, cents in book.flows(f"{place}:{table.name}", shift).items()
                )
                yield TableDay(table, shift, book.counted(table.name, shift), booked)


def _is_in_use(book: DayBook, table: str, shift: Shift) -> bool:
    """Whether a table has anything to count in a shift, or was counted."""
    at = places(table)
    if book.counted(table, shift).keys() - {NOT_OPENED}:
        return True
    if any(
        book.moved(account, shift) for account in (at.tray, at.drop_box, at.fee_box, at.jackpot)
    ):
        return True
    # Play can leave every place as it was.
    times = times_of_play(book.books.db, table, book.day, first_only=not shift.name)
    return any(not shift.name or shift.holds(datetime.fromisoformat(at)) for at in times)


def still_uncounted(books: Books, lines: Iterable[TableDay], posted_by: str) -> list[TableDay]:
    """The lines that had no whole count on their day, and have had none late either."""
    rows = late_counts_in(books.db, Period(BEGINNING, posted_by))
    late = {(row.table_name, row.day) for row in rows if row.posting_day <= posted_by}

    def was_counted_late(line: TableDay) -> bool:
        now = table_days(DayBook(books, line.shift.day, posted_by), [line.table])
        is_late = (line.table.name, line.shift.day) in late
        return is_late and all(part.gross_revenue is not None for part in now)

    return [line for line in lines if line.gross_revenue is None and not was_counted_late(line)]


def prior_changes(
    books: Books,
    period: Period,
    tables: Sequence[Table],
    figure: Callable[[TableDay], int] = lambda line: line.taxable,
) -> Mapping[tuple[str, str], int]:
    """By posting day and table, how late slips and counts changed a figure of closed days."""
    changes: dict[tuple[str, str], int] = defaultdict(int)
    for posting_day, day in sorted(late_days(books.db, period)):
        for sign, known_by in ((1, posting_day), (-1, shift_day(posting_day, -1))):
            for line in table_days(DayBook(books, day, known_by), tables):
                changes[posting_day, line.table.name] += sign * figure(line)
    return {key: cents for key, cents in changes.items() if cents}
