"""A row that an earlier release read differently must not be booked a second time.

The very same file is known by its SHA-256 (see files.py). Once the file has been changed, only the
row itself is left to go by. No reading changes a row's action, its amount or its minutes past the
hour. So a row that seems new is in doubt if an earlier release booked all of those, on a day that
the row's date could have been taken for. A person then says whether it is the same entry.
"""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from math import gcd

from domain.booking import Booking
from domain.calendar import add_days
from domain.counts import cells_of
from domain.entries.entries import Count, Entry, Hand, Row, rows_in
from domain.ids import label_key
from domain.problems import refusal
from domain.rules.corrections.reversing import reversal_step
from domain.rules.intake.answers import Answer, Duplicate, ToBook, heading_of
from domain.rules.intake.likeness import booked_rows
from domain.spelling import plain_id, plain_ref
from domain.steps import parameter, words

_CLOCKS_MAY_DIFFER = timedelta(minutes=30)
_GARBLED = re.compile(r"^#|[^ -~]")  # a spreadsheet's error, or letters in the wrong encoding
_SKIPPED = "were booked by an earlier release, which read them differently, and stay as booked"


def days_taken_for(day: str) -> set[str]:
    """Another time zone or another order of the date's parts would have given one of these."""
    days: set[str] = set()
    for near in (add_days(day, by) for by in (-1, 0, 1)):
        year, month, of_month = map(int, near.split("-"))
        days.add(near)
        for parts in ((year, of_month, month), (2000 + of_month, month, year % 100)):
            with suppress(ValueError):
                days.update(add_days(date(*parts).isoformat(), by) for by in (-1, 0, 1))
    return days


def minutes_of(at: str) -> int:
    """The minutes past the hour, or past the half hour in a zone that is half an hour from UTC."""
    return int(at[14:16]) % gcd(60, int(at[-2:]))


def may_be_same_id(booked: str, given: str) -> bool:
    """An id that is missing or garbled may have been put right since."""
    was, now = (label_key(plain_ref(name)) for name in (booked, given))
    return was == now or not (was and now) or bool(_GARBLED.search(plain_id(booked)))


def may_be_misread_as(entry: Entry, booking: Booking) -> bool:
    """`booking` is an earlier release's, of that kind and table, on one of `days_taken_for`."""
    recorded_at = datetime.fromisoformat(booking.heading.recorded_at)
    if isinstance(entry, Count):
        had_begun = entry.day <= recorded_at.date().isoformat()
        return had_begun and entry.day != booking.heading.day and _has_same_play(entry, booking)
    booked, given = booked_rows(booking), rows_in(entry)
    if datetime.fromisoformat(given[0].at) > recorded_at + _CLOCKS_MAY_DIFFER:
        return False  # it had not yet happened
    if not isinstance(entry, Hand) and _time_and_player(booked[0]) == _time_and_player(given[0]):
        return False  # play.py has told these two apart
    return len(booked) == len(given) and all(map(_may_be_same_row, booked, given))


def decide_misread(booking: Booking, choice: str | None) -> Answer:
    """For a row that may be this booking. `choice` is "skip" or "book", if a person has made it."""
    if choice:
        return Duplicate(remark=_SKIPPED) if choice == "skip" else ToBook()
    heading = heading_of(booking)
    raise refusal(
        f"this may be {booking.entry} of {heading.day}, which an earlier release booked from"
        f" {heading.file}, line {heading.line}. If that was misread, it would now be booked twice",
        words("If they are the same entry, add ", parameter("misread_rows", "skip"), ". If they")
        + words(" are two, add ", parameter("misread_rows", "book"), ". To put the books right,")
        + words(" import it again after: ", reversal_step(booking.entry)),
    )


def _has_same_play(count: Count, booking: Booking) -> bool:
    """An idle table's count is the same every day, and adds nothing to the books."""
    cells = cells_of(booking)
    trays = {cells[name] for name in ("opener", "closer") if name in cells}
    shows_play = len(trays) > 1 or any(map(cells.get, ("drop", "fees")))
    return shows_play and cells.items() <= count.cells.items()


def _time_and_player(row: Row) -> tuple[str, str]:
    return row.at, label_key(plain_id(row.player))


def _may_be_same_row(booked: Row, given: Row) -> bool:
    seconds = {row.at[17:19] for row in (booked, given)} - {"00"}  # a spreadsheet may drop them
    return (
        (booked.action, booked.amount) == (given.action, given.amount)
        and minutes_of(booked.at) == minutes_of(given.at)
        and len(seconds) < 2
        and may_be_same_id(booked.player, given.player)
        and may_be_same_id(booked.ref, given.ref)
    )
