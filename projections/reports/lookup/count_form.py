"""The blank form for one shift's counts, with the cells that are already booked ticked off."""

from dataclasses import dataclass

from domain.calendar import FOREVER
from domain.counts import NOT_OPENED
from domain.rules.intake.keying import CountPlace, count_form
from projections.books import Books
from projections.models.queries.counts import counts_of_day


@dataclass(frozen=True, slots=True)
class CountForm:
    """It holds no amount, so that whoever counts cannot know what is expected."""

    day: str
    shift: str | None  # None for the whole day
    shifts: tuple[str, ...]  # all of the day's
    places: tuple[CountPlace, ...]
    not_opened: frozenset[str]  # the tables that were reported as not opened


def blank_count_form(books: Books, day: str, shift: str | None) -> CountForm:
    shift = books.house.shift(day, shift).name
    rows = counts_of_day(books.db, day, late_ones_by=FOREVER)
    counted = {(row.table_name, row.cell) for row in rows if row.shift == (shift or "")}
    return CountForm(
        day,
        shift,
        tuple(each.name for each in books.house.shifts_on(day) if each.name),
        tuple(count_form(books.house, day, counted)),
        frozenset(place for place, cell in counted if cell == NOT_OPENED),
    )
