"""Entries and bookings: the units in which the log grows.

An *entry* is one thing that happened, such as a hand, a slip or a count. A *booking* is one write
to an entry: a heading, which says who and when, and the events under that heading. A fill that is
imported and later reversed is one entry with two bookings.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from itertools import compress, count
from types import MappingProxyType
from typing import NamedTuple

from msgspec.structs import replace

from domain.accounting.accounts import Transfer, net_by_account
from domain.events import (
    BookingReposted,
    BookingUnposted,
    EntryAmended,
    EntryBooked,
    EntryReversed,
    Event,
    Heading,
    transfers_of,
)

# The purposes of the two bookings that move an earlier one to another posting day.
UNPOSTING, REPOSTING = "unposting", "reposting"


class Subject(NamedTuple):
    """What a booking is about."""

    entry: str
    kind: str
    day: str
    table: str | None = None
    label: str | None = None
    at: str | None = None


class Draft(NamedTuple):
    """A booking that a rule has decided on. The journal adds who booked it, and when."""

    subject: Subject
    events: Sequence[Event]
    heading: type[Heading] = EntryBooked
    details: Mapping[str, object] = MappingProxyType({})  # that kind of heading's own fields


class Decision(NamedTuple):
    """What a rule makes of a command. With no drafts, the work had been done already."""

    summary: str
    entry: str | None = None
    drafts: Sequence[Draft] = ()
    warnings: Sequence[str] = ()


class Booking(NamedTuple):
    position: int  # the heading's position in the log
    entry: str  # the id of the entry, which names its stream
    version: int  # the heading's number among the entry's events
    heading: Heading
    events: Sequence[Event]  # the events after the heading
    transfers: Sequence[Transfer]
    net: dict[str, int]  # the change in each account that it touches
    classes: Sequence[type[Event]]  # of each of those events
    types: set[type[Event]]  # the same, for asking whether it has one

    @classmethod
    def of(
        cls,
        position: int,
        entry: str,
        version: int,
        heading: Heading,
        events: Sequence[Event],
        transfers: Sequence[Transfer] | None = None,
        classes: Sequence[type[Event]] | None = None,
    ) -> "Booking":
        """The events' `transfers` and `classes` are worked out, unless they are known already."""
        transfers = transfers_of(events, heading.table) if transfers is None else transfers
        net, classes = net_by_account(transfers), classes or list(map(type, events))
        return cls(position, entry, version, heading, events, transfers, net, classes, set(classes))

    def events_among(self, types: Set[type[Event]]) -> list[Event]:
        """The events of these very types. In an import, the others need then never be decoded."""
        wanted = compress(count(), map(types.__contains__, self.classes))
        return list(map(self.events.__getitem__, wanted))

    @property
    def last_position(self) -> int:
        return self.position + len(self.events)

    @property
    def is_late(self) -> bool:
        """Whether this is a prior-period item: one booked after its gaming day had closed."""
        return self.heading.posting_day != self.heading.day

    @property
    def act(self) -> str:
        """What the booking did: booked, rebooked, reversed, or the purpose of an amendment."""
        if isinstance(self.heading, EntryAmended):
            return self.heading.purpose
        if isinstance(self.heading, EntryReversed):
            return "reversed"
        return "rebooked" if getattr(self.heading, "rebooked", None) else "booked"


History = Callable[[str], Sequence[Booking]]  # an entry's bookings


def as_posted(history: Sequence[Booking]) -> Sequence[Booking]:
    """An entry's bookings, each dated as it is posted now.

    Reopening a day moves late bookings to other posting days, with an unposting and a reposting.
    Those two are left out here, and the original booking takes the new day.
    """
    bookings: dict[int, Booking] = {}  # by the position at which each was first booked
    first_at: dict[int, int] = {}
    for booking in history:
        if booking.act == REPOSTING and isinstance(moved := booking.events[0], BookingReposted):
            at = first_at[booking.position] = first_at.get(moved.position, moved.position)
            first = bookings[at]
            heading = replace(
                first.heading, day=booking.heading.day, posting_day=booking.heading.posting_day
            )
            bookings[at] = first._replace(
                heading=heading, transfers=booking.transfers, net=booking.net
            )
        elif booking.act != UNPOSTING:
            bookings[booking.position] = booking
    return list(bookings.values())


def first_position(history: Sequence[Booking], position: int) -> int:
    """Where a booking was first made, however often reopenings have moved it since."""
    for booking in reversed(history):
        if booking.position == position and booking.act == REPOSTING:
            moved = booking.events[0]
            assert isinstance(moved, BookingReposted)
            position = moved.position
    return position


def unposted(history: Sequence[Booking]) -> set[int]:
    """The positions of the bookings that a reopening has taken off their days."""
    events = (event for past in history if past.act == UNPOSTING for event in past.events)
    return {event.position for event in events if isinstance(event, BookingUnposted)}


def since_last_reversal(history: Sequence[Booking]) -> Sequence[Booking]:
    """The bookings that still count. Empty if the entry was reversed and not booked again."""
    history = as_posted(history)
    ends = [n for n, past in enumerate(history, start=1) if isinstance(past.heading, EntryReversed)]
    return history[max(ends, default=0) :]
