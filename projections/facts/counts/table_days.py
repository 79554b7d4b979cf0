"""Loads each table's day or shift: its count, and its figures by the books."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from domain.accounting.accounts import places
from domain.counts import NOT_OPENED
from domain.house.house import Table
from domain.house.shifts import Shift
from domain.rules.takings import TABLE_PLACES, TableDay, figures_of
from projections.facts.counts.day_book import DayBook
from projections.models.queries.counts import times_of_play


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
    moved = [book.moved(account, shift) for account in (at.tray, at.drop_box, at.fee_box)]
    # Bringing its jackpot to a fund does not open a table.
    if any(moved) or book.moved(at.jackpot, shift) != book.flows(at.jackpot, shift).get(
        "brought", 0
    ):
        return True
    # Play can leave every place as it was.
    times = times_of_play(book.books.db, table, book.day, book.posted_by or book.day)
    return any(not shift.name or shift.holds(datetime.fromisoformat(at)) for at in times)
