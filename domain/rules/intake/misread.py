"""A row that an earlier release read differently must not be booked a second time.

The very same file is known by its SHA-256 (see files.py). Once the file has grown or been saved
again, only its name and its lines are left to go by. So a row that seems new is refused if an
earlier release booked the same amounts from the same line of a file of that name, on a day that
the row's date could have been taken for.
"""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from domain.booking import Booking
from domain.calendar import shift_day
from domain.counts import cells_of
from domain.entries.entries import Count, Entry, Row, first_line, rows_in
from domain.problems import refusal
from domain.rules.corrections.reversing import reversal_step
from domain.rules.intake.answers import heading_of
from domain.rules.intake.likeness import booked_rows
from domain.steps import words


def days_taken_for(day: str) -> set[str]:
    """Another time zone or another order of the date's parts would have given one of these."""
    days: set[str] = set()
    for near in (shift_day(day, by) for by in (-1, 0, 1)):
        year, month, of_month = map(int, near.split("-"))
        days.add(near)
        for parts in ((year, of_month, month), (2000 + of_month, month, year % 100)):
            with suppress(ValueError):
                days.update(shift_day(date(*parts).isoformat(), by) for by in (-1, 0, 1))
    return days


def refuse_if_misread(entry: Entry, earlier: Iterable[Booking]) -> None:
    """`earlier` are standing bookings by earlier releases, of that kind and table on those days."""
    for booking in earlier:
        heading = heading_of(booking)
        is_same_line = (heading.file, heading.line) == (entry.source.name, first_line(entry))
        if is_same_line and _has_same_figures(booking, entry):
            raise refusal(
                f"an earlier release booked this line of {heading.file} as {booking.entry}, on"
                f" {heading.day}. It is now read differently, and would be booked twice",
                words(
                    "Leave the row out. If it is another entry, give the file another name. If the"
                    " books are wrong, import it again after: ",
                    reversal_step(booking.entry),
                ),
            )


def _has_same_figures(booking: Booking, entry: Entry) -> bool:
    if isinstance(entry, Count):
        return cells_of(booking).items() <= entry.cells.items()
    return [*map(_outline, booked_rows(booking))] == [*map(_outline, rows_in(entry))]


def _outline(row: Row) -> tuple[str, int | None, str]:
    """No reading changes a row's action, its amount or its minutes past the hour."""
    return row.action, row.amount, row.at[14:16]
