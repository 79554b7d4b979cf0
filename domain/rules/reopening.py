"""Reopening closed days, so that the books are as if those days had never been closed.

Reopening a day reopens every later day too. Each close is undone by its mirror. An entry that was
posted late only because of those closes is taken off its posting day and posted again, by two more
bookings in its own stream. Nothing is deleted, so what was signed can still be read.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from domain import events as ev
from domain.accounting.accounts import Transfer
from domain.accounting.flows import FLOWS
from domain.booking import UNPOSTING, Booking, unposted
from domain.ids import DEALER

_OF_FINDINGS = ev.FindingRaised | ev.FindingResolved | ev.FindingWithdrawn
_SHOWN = (
    _OF_FINDINGS | ev.Counted | ev.SlipVoided | ev.TableOpened | ev.FundOpened | ev.BookingReposted
)


class Reposting(NamedTuple):
    """One booking that goes back towards its own gaming day."""

    booking: Booking
    day: str  # its gaming day from now on
    taken_off: Sequence[ev.Event]  # to be booked on the day that it leaves
    put_back: Sequence[ev.Event]  # to be booked as any entry for `day` is


def is_retry(close_history: Sequence[Booking], reason: str | None, approver: str | None) -> bool:
    """A command that is run twice must not undo a close that was made in between."""
    return any(
        isinstance(past.heading, ev.EntryReversed)
        and (past.heading.reason, past.heading.approved_by) == (reason, approver)
        for past in close_history
    )


def close_undone(close: Booking) -> list[ev.Event]:
    return [ev.DayReopened(), *ev.mirrors(close.transfers, ev.PostingReversed)]


def repostings(history: Sequence[Booking], first_open_day: str) -> Iterator[Reposting]:
    """Those of an entry's bookings that are posted later than they now need to be."""
    moved_before = unposted(history)
    for booking in history:
        heading, position = booking.heading, booking.position
        # A table opens on the first open day, which is its gaming day too.
        day = first_open_day if heading.kind == "table" else heading.day
        is_standing = position not in moved_before and booking.act != UNPOSTING
        if heading.posting_day > max(day, first_open_day) and is_standing and _shows(booking):
            off = ev.BookingUnposted(position=position)
            back = ev.BookingReposted(position=position, was_posted_on=heading.posting_day)
            yield Reposting(booking, day, [off, *_undoing(booking)], [back, *_redoing(booking)])


def _shows(booking: Booking) -> bool:
    """Whether any report shows the booking by its posting day."""
    return bool(booking.transfers) or any(isinstance(event, _SHOWN) for event in booking.events)


def _undoing(booking: Booking) -> Iterator[ev.Event]:
    for event in booking.events:
        if isinstance(event, ev.LegAbsorbed):  # not as a mirror, since jackpots track this event
            yield replace(event, amount=-event.amount)
        else:
            yield from ev.mirrors(
                ev.transfers_of([event], booking.heading.table), ev.PostingReversed
            )
    yield from _recounts(booking, -1)


def _redoing(booking: Booking) -> Iterator[ev.Event]:
    """The booking's own postings. What closed counts absorb is worked out afresh, on booking."""
    own = (move for move in booking.transfers if not FLOWS[move.flow].is_from_closing)
    undone = (Transfer(move.flow, move.source, move.target, -move.cents) for move in own)
    yield from ev.mirrors(undone, ev.PostingReversed)
    yield from _recounts(booking, 1)
    yield from (event for event in booking.events if isinstance(event, ev.Counted))


def _recounts(booking: Booking, sign: int) -> Iterator[ev.HandRecounted]:
    for event in booking.events:
        if isinstance(event, ev.HandRuled):
            players = tuple(
                verdict.player for verdict in event.verdicts if verdict.player != DEALER
            )
            yield ev.HandRecounted(players=players, change=sign)
        elif isinstance(event, ev.HandReversed):
            yield ev.HandRecounted(players=event.players, change=-sign)
        elif isinstance(event, ev.HandRecounted):
            yield replace(event, change=sign * event.change)
