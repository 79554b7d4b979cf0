"""Holding a count that came after its day had closed to that day's play, late entries included.

It posts no over/short, so this is the only place where a short box shows. Its opener and jackpot
are left to the table's next count, which is checked against the books in any case.
"""

from collections.abc import Iterator, Sequence, Set

from domain.booking import Booking
from domain.counts import cells_of, count_versions
from domain.money import dollars
from projections.books import Books
from projections.facts.checks import Check, checks_of
from projections.facts.day_book import DayBook

_LEFT_TO_THE_NEXT_COUNT = ("opener", "jackpot")


def late_variances(books: Books, count: Sequence[Booking]) -> Iterator[Check]:
    """The checks that the last of a count's bookings completes, where they are out."""
    heading, cells, new = count[-1].heading, count_versions(count)[-1], cells_of(count[-1])
    for check in checks_of(DayBook(books, heading.day, heading.posting_day)):
        is_of_count = (check.table, check.shift) == (heading.table, heading.label)
        if is_of_count and check.variance and is_judged_late(check, cells.keys(), new.keys()):
            yield check


def is_judged_late(check: Check, counted: Set[str], late: Set[str]) -> bool:
    """Whether the `late` cells, among all that are `counted`, complete a check."""
    needed = {"opener", "closer"} if check.name == "tray" else {check.cell}
    return check.name not in _LEFT_TO_THE_NEXT_COUNT and counted >= needed and bool(late & needed)


def described(check: Check, day: str) -> str:
    when = f"the {check.shift} shift of {day}" if check.shift else day
    return (
        f"the {check.name} count of {check.table} for {when} is {dollars(check.counted or 0):,},"
        f" against {dollars(check.expected):,} in the books"
    )
