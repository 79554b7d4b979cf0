"""Jackpot awards as they stood at a period's end.

The read models hold only an award's latest amount. A closed day must keep the amount that it was
closed with, so they serve to find the hands, and each hand's own bookings give the figures.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking, as_posted
from domain.calendar import Period
from domain.ids import DEALER
from projections.books import Books
from projections.models.jackpots import entries_with_awards


class PlayerAward(NamedTuple):
    day: str  # the hand's gaming day
    paid_at: str
    table: str
    player: str
    hand: str
    entry: str
    dealer: str | None
    wager: int  # the player's jackpot bet
    cents: int  # at the period's end
    was: int  # at its start
    posting_day: str  # of the latest change
    now: int  # with every later change too
    position: int  # at which its hand was booked

    @property
    def most(self) -> int:
        """A win that has shrunk is judged by what it was, since its form must be corrected."""
        return max(self.cents, self.was)

    @property
    def status(self) -> str:
        if not self.cents:
            return "reversed"
        if self.was:
            return "restated"
        return "paid" if self.posting_day == self.day else "prior-period"


def player_awards(
    books: Books, period: Period, least_cents: int, filed: Collection[tuple[str, str]] = ()
) -> list[PlayerAward]:
    """The awards that a period made or changed, if they are or were of at least this much.

    Those that were `filed`, by entry and player, are there even if they came to nothing.
    """
    return sorted(
        award
        for entry in entries_with_awards(books.db, period, least_cents)
        for award in _awards_of(books, as_posted(books.history(entry)), period)
        if books.house.table(award.table).has_jackpot
        and (
            (entry, award.player) in filed
            or (award.cents != award.was and award.most >= least_cents)
        )
    )


def _awards_of(books: Books, bookings: Sequence[Booking], period: Period) -> Iterator[PlayerAward]:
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
            person = books.person(player)
            now[person] += cents
            at_end[person] += cents if posting_day <= period.last else 0
            at_start[person] += cents if posting_day < period.first else 0
            if period.first <= posting_day <= period.last:
                latest[person] = played, posting_day
    for person, (played, posting_day) in latest.items():
        heading = played.heading
        if person != DEALER and isinstance(heading, ev.EntryBooked):
            paid_at, wager = _payment(books, played, person)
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


def _payment(books: Books, played: Booking, person: str) -> tuple[str, int]:
    """When the award was paid, and the jackpot bet that won it."""
    paid_at, wager = played.heading.at or "", 0
    for event in played.events:
        if isinstance(event, ev.JackpotPaid) and books.person(event.player) == person:
            paid_at = event.at
        elif isinstance(event, ev.JackpotBetPlaced) and books.person(event.player) == person:
            wager += event.amount
    return paid_at, wager
