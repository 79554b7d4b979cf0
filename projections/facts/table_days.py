"""Each table's day or shift, by its counts and by its books. All revenue reports add these up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from domain.accounting import flows as fl
from domain.calendar import Period, shift_day
from domain.house.house import Table
from domain.house.shifts import Shift
from projections.books import Books
from projections.facts.checks import is_in_use
from projections.facts.day_book import DayBook
from projections.models.days import LATE_COUNTS

_PLACES = ("tray", "drop-box", "fee-box", "over-short")


class TableDay(NamedTuple):
    table: Table
    shift: Shift
    counted: Mapping[str, int]  # by cell
    booked: Counter[str]  # by the name of the figure

    def __str__(self) -> str:
        return f"{self.table.name} for {self.shift}"

    @property
    def revenue(self) -> int:
        """By the books: what the hands say, or, with no log, what was posted from the counts."""
        return self.booked["win"] + self.booked["fees"]

    @property
    def counted_drop(self) -> int | None:
        return self.counted["drop"] + self.booked["markers"] if "drop" in self.counted else None

    @property
    def counted_win(self) -> int | None:
        counted, booked, drop = self.counted, self.booked, self.counted_drop
        if drop is None or "opener" not in counted or "closer" not in counted:
            return None
        put_in = counted["opener"] + booked["fills"] + booked["adjustments"]
        return counted["closer"] + booked["credits"] + drop - put_in

    @property
    def gross_revenue(self) -> int | None:
        win = self.counted_win if self.table.is_banked else 0
        fees = self.counted.get("fees") if self.table.has_fee_box else 0
        return None if win is None or fees is None else win + fees

    @property
    def taxable(self) -> int:
        """Gross revenue, with the books standing in until there is a count."""
        return self.revenue if (gross := self.gross_revenue) is None else gross

    @property
    def best_drop(self) -> int:
        """Counted drop, with the books standing in likewise."""
        return self.counted.get("drop", self.booked["drop"]) + self.booked["markers"]


def table_days(
    book: DayBook, tables: Iterable[Table], *, by_shift: bool = False
) -> Iterator[TableDay]:
    """In the parts in which each was counted. `by_shift` cuts an uncounted day up too."""
    for table in tables:
        is_cut = by_shift and book.shifts and not book.is_counted(table.name)
        for shift in book.shifts if is_cut else book.shifts_at(table.name):
            if is_in_use(book, table.name, shift):
                flows = ((place, book.flows(f"{place}:{table.name}", shift)) for place in _PLACES)
                booked = figures_of(
                    (place, *flow) for place, added in flows for flow in added.items()
                )
                yield TableDay(table, shift, book.counted(table.name, shift), booked)


def figures_of(moves: Iterable[tuple[str, str, int]]) -> Counter[str]:
    """What (place, flow, cents) add to a table's figures. Its jackpot is no part of them."""
    figures: Counter[str] = Counter()
    for place, flow, cents in moves:
        if place in _PLACES and (figure := fl.figure_fed(flow, place)):
            figures[figure.name] += figure.sign * cents
    return figures


def known_sum(values: Iterable[int | None]) -> int | None:
    """Unknown if any part is."""
    total = 0
    for value in values:
        if value is None:
            return None
        total += value
    return total


def still_uncounted(books: Books, lines: Iterable[TableDay], posted_by: str) -> list[TableDay]:
    """The lines that had no whole count on their day, and have had none late either."""
    tables = "SELECT DISTINCT table_name, day FROM late_counts WHERE posting_day <= ?"
    late = {(table, day) for table, day in books.db.rows(tables, posted_by)}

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
    for posting_day, day in sorted(_late_days(books, period)):
        for sign, known_by in ((1, posting_day), (-1, shift_day(posting_day, -1))):
            for line in table_days(DayBook(books, day, known_by), tables):
                changes[posting_day, line.table.name] += sign * figure(line)
    return {key: cents for key, cents in changes.items() if cents}


def _late_days(books: Books, period: Period) -> set[tuple[str, str]]:
    """Each posting day that has prior-period items, with each gaming day that they are of."""
    db, span = books.db, (period.first, period.last)
    found = {
        (row.posting_day, row.day)
        for row in LATE_COUNTS.select(db, "posting_day BETWEEN ? AND ?", *span)
    }
    late = "SELECT DISTINCT span FROM account_totals WHERE grain = 'day' AND span BETWEEN ? AND ?"
    for (posting_day,) in db.rows(f"{late} AND late = 1", *span):
        of_days = "SELECT DISTINCT posting_day, day FROM bookings WHERE posting_day = ? AND day < ?"
        found.update(db.rows(of_days, posting_day, posting_day))
    return found
