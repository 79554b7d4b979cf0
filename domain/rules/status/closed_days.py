"""Which closed days can have a row of `status`, so that the other closed days need no search.

A closed day gains a row only through a later booking, such as a late slip or a merge. So each close
records the closed days that have rows at that moment, and `status` searches those days and the days
that newer bookings can have affected.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from domain import events as ev
from domain.calendar import BEGINNING, Period, days_between

_MOST_RUNS_CARRIED = 20
# These change no form, debt or count, or else can only take a row away.
_HARMLESS_KINDS = ("login", "clock", "staff", "request", ev.INBOX, *ev.BANK_KINDS)
_ANSWERS = ("acceptance", "resolution")


class NewBooking(NamedTuple):
    """One or more bookings of the same sort that came after the last close."""

    kind: str
    act: str
    day: str  # the earliest gaming day among them, or an earlier one that they change


def days_in_doubt(
    last_closed: str, carried: Sequence[Period], newer: Iterable[NewBooking]
) -> list[Period]:
    """The runs of days to search, in order. The last run has no end, so it has the open days.

    The last closed day is always searched, since its own close may have restated a jackpot.
    """
    first = min([last_closed, *filter(None, map(_first_day_reached, newer))])
    first = min([first, *(run.first for run in carried if run.last >= first)])
    return [*(run for run in carried if run.last < first), Period(first)]


def _first_day_reached(booking: NewBooking) -> str | None:
    """A booking can reach every later day too, since balances run on."""
    is_filing = booking.kind == "filing"
    if booking.kind in _HARMLESS_KINDS or booking.act in _ANSWERS:
        return None
    if is_filing and booking.act != "reversed":
        return None
    return BEGINNING if is_filing else booking.day


def runs_to_carry(days: Iterable[str]) -> list[Period]:
    """Ranges that hold all these days. The nearest are joined, so that a close stores few."""
    if not (ordered := sorted(set(days))):
        return []
    gaps = sorted(pairwise(ordered), key=_days_apart, reverse=True)[: _MOST_RUNS_CARRIED - 1]
    breaks = (day for gap in sorted(gaps) if _days_apart(gap) > 1 for day in gap)
    ends = [ordered[0], *breaks, ordered[-1]]
    return list(map(Period, ends[::2], ends[1::2]))


def _days_apart(days: tuple[str, str]) -> int:
    return days_between(*days)
