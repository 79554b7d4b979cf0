"""A row that an earlier release read differently must not be booked a second time.

The very same file is known by its SHA-256 (see files.py). Once the file has been changed, only the
row itself is left to go by. No reading changes a row's action, its amount or its minutes past the
hour. So a row that seems new is in doubt if an earlier release booked all of those, on a day that
the row's date could have been taken for. A person then says whether it is the same entry.

Release 1 could miss a time zone, a gaming date or an id. Release 2 read those as we do. It could
only swap the day and the month of 03.01.2026, date a count by the morning after, or garble accents.
"""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from math import gcd

from domain.booking import Booking
from domain.calendar import add_days, days_between
from domain.counts import cells_of
from domain.entries.entries import Count, Entry, Hand, Row, Slip, rows_in
from domain.ids import label_key
from domain.problems import refusal
from domain.rules.corrections.reversing import reversal_step
from domain.rules.intake.answers import Answer, Duplicate, ToBook, heading_of
from domain.rules.intake.likeness import booked_rows
from domain.spelling import plain_id, plain_ref
from domain.steps import parameter, words

_CLOCKS_MAY_DIFFER = timedelta(minutes=30)
_NOT_ASCII = re.compile(r"[^!-~]+")  # and spaces, since a garbled à ends in one
_MOST_DAYS_BESIDE = 2  # of those that `days_taken_for` gives, any further off has its parts swapped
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
    is_spreadsheet_error = was.startswith("#")
    return was == now or not (was and now) or is_spreadsheet_error or _is_garbled(booked, given)


def may_be_misread_as(entry: Entry, booking: Booking, *, by_release_1: bool) -> bool:
    """`booking` is of that kind and table, on one of `days_taken_for`.

    Release 2 may have made it, and with `by_release_1` so may release 1.
    """
    if not (by_release_1 or _is_as_release_2_misread(entry, booking)):
        return False
    recorded_at = datetime.fromisoformat(booking.heading.recorded_at)
    if isinstance(entry, Count):
        had_begun = entry.day <= recorded_at.date().isoformat()
        return had_begun and entry.day != booking.heading.day and _has_same_play(entry, booking)
    booked, given = booked_rows(booking), rows_in(entry)
    if datetime.fromisoformat(given[0].at) > recorded_at + _CLOCKS_MAY_DIFFER:
        return False  # it had not yet happened
    if not isinstance(entry, Hand) and _time_and_player(booked[0]) == _time_and_player(given[0]):
        return False  # play.py has told these two apart
    if _is_same_time_a_day_apart(entry, booked[0]):
        return False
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


def _is_as_release_2_misread(entry: Entry, booking: Booking) -> bool:
    days_later = days_between(entry.day, booking.heading.day)
    if abs(days_later) > _MOST_DAYS_BESIDE:
        return True
    if isinstance(entry, Count):
        return days_later == 1
    rows = zip(booked_rows(booking), rows_in(entry), strict=False)
    return any(
        old.at[:16] == new.at[:16]
        and _is_garbled(f"{old.player} {old.ref}", f"{new.player} {new.ref}")
        for old, new in rows
    )


def _is_same_time_a_day_apart(entry: Hand | Slip, booked: Row) -> bool:
    """Only between midnight and the gaming day's start can a date be out by just one day."""
    at = rows_in(entry)[0].at
    is_same_clock = at[11:16] == booked.at[11:16]
    return (
        is_same_clock and at[:10] == entry.day and abs(days_between(at[:10], booked.at[:10])) == 1
    )


def _is_garbled(booked: str, given: str) -> bool:
    """The wrong encoding spoils an id's accented letters, and leaves the others."""
    was, now = (_NOT_ASCII.sub("?", name).lower() for name in (booked, given))
    return booked != given and not booked.isascii() and was == now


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
