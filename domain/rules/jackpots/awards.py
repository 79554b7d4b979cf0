"""What each player had won from a jackpot when a period ended.

A closed day keeps the amount that it was closed with, so an award is added up from its hand's
bookings, each on the day when it was posted.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.ids import DEALER


class PlayerAward(NamedTuple):
    day: str  # the hand's gaming day
    paid_at: str
    table: str
    player: str
    hand: str
    entry: str
    dealer: str | None
    wager: int  # the player's jackpot bet
    cents: int  # the award as the period ended
    was: int  # the award as the period began
    posting_day: str  # of the latest change
    now: int  # the award with every later change too
    position: int  # at which its hand was booked

    @property
    def most(self) -> int:
        """A win that has shrunk is judged by its earlier amount, as its form needs correcting."""
        return max(self.cents, self.was)

    @property
    def status(self) -> str:
        if not self.cents:
            return "reversed"
        if self.was:
            return "restated"
        return "paid" if self.posting_day == self.day else "prior-period"


def awards_in(
    bookings: Sequence[Booking], period: Period, person_of: Callable[[str], str]
) -> Iterator[PlayerAward]:
    """The awards of one entry that a period made or changed. Merged ids are one person."""
    now: Counter[str] = Counter()
    at_end: Counter[str] = Counter()
    at_start: Counter[str] = Counter()
    played = bookings[0]
    latest: dict[str, tuple[Booking, str]] = {}  # the hand as played, and when it last changed
    for booking in bookings:
        posting_day = booking.heading.posting_day
        if isinstance(booking.heading, ev.EntryBooked):
            played = booking
        for player, cents in _changes(booking, now):
            person = person_of(player)
            now[person] += cents
            at_end[person] += cents if posting_day <= period.last else 0
            at_start[person] += cents if posting_day < period.first else 0
            if period.first <= posting_day <= period.last:
                latest[person] = played, posting_day
    for person, (played, posting_day) in latest.items():
        heading = played.heading
        if person != DEALER and isinstance(heading, ev.EntryBooked):
            paid_at, wager = _payment(played, person, person_of)
            yield PlayerAward(
                heading.day,
                paid_at,
                heading.table or "",
                person,
                heading.label or "",
                played.entry,
                heading.dealer,
                wager,
                at_end[person],
                at_start[person],
                posting_day,
                now[person],
                played.position,
            )


def _changes(booking: Booking, standing: Counter[str]) -> list[tuple[str, int]]:
    if isinstance(booking.heading, ev.EntryReversed):
        return [(player, -cents) for player, cents in standing.items() if cents]
    if ev.HandVoided in booking.types:
        return []
    awards = (
        event for event in booking.events if isinstance(event, ev.JackpotPaid | ev.JackpotRestated)
    )
    return [(award.player, award.amount) for award in awards]


def _payment(played: Booking, person: str, person_of: Callable[[str], str]) -> tuple[str, int]:
    """When the award was paid, and the jackpot bet that won it."""
    paid_at, wager = played.heading.at or "", 0
    for event in played.events:
        if isinstance(event, ev.JackpotPaid) and person_of(event.player) == person:
            paid_at = event.at
        elif isinstance(event, ev.JackpotBetPlaced) and person_of(event.player) == person:
            wager += event.amount
    return paid_at, wager
