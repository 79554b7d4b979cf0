"""Checks that bookings are whole and in order, while replaying them for verify or restore."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from domain import events as ev
from domain.booking import Booking
from domain.money import dollars
from domain.problems import Damaged, LedgerError, Problem
from ledger.log.databases.connection import RESTORE, Connection, RowRefused
from ledger.log.log import NOT_WHOLE, Log, StoredRow, log_damage, whole_bookings_in
from ledger.log.rehashing.held_writes import HeldWrites, Write, make_writes
from ledger.log.rehashing.ranges import over_ranges
from ledger.log.searches import StreamEnds, drop_indexes
from ledger.log.tree import positions
from ledger.progress import Progress
from projections.models import READ_MODELS
from projections.models.queries.moments import CLOCK
from projections.models.register import floor_kinds
from projections.store.database import Writable
from projections.store.projector import Projector
from projections.store.summing import Summing

_BOOKINGS_A_BATCH = 200
_RECORDING_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", re.ASCII)


class Link(Struct, frozen=True):
    """What ties a booking to those before it."""

    position: int
    entry: str
    version: int
    size: int
    recorded_at: str
    booking: Booking | None  # left out for imported entries, of which there are too many


class Succession:
    """Checks that each booking follows on from earlier ones, in its version and its time."""

    def __init__(self, scratch: Connection) -> None:
        self._ends = StreamEnds(scratch)
        self.recorded_at = ""

    def recall(self, links: Sequence[Link]) -> None:
        """Take in bookings that an earlier run checked."""
        self._ends.save({link.entry: link.version + link.size - 1 for link in links})
        self.recorded_at = links[-1].recorded_at

    def follow(self, links: Sequence[Link]) -> None:
        ends = self._ends.of([link.entry for link in links])
        for link in links:
            if fault := self._fault(link, ends.get(link.entry, 0) + 1):
                raise log_damage(link.position, fault, link.entry)
            ends[link.entry] = link.version + link.size - 1
            self.recorded_at = link.recorded_at
        self._ends.save(ends)

    def _fault(self, link: Link, version_due: int) -> str | None:
        if link.version != version_due:
            return f"the event is version {link.version} of its stream, and {version_due} is due"
        if link.recorded_at != self.recorded_at and not _RECORDING_TIME.fullmatch(link.recorded_at):
            return f"'{link.recorded_at}' is not a recording time"
        if link.recorded_at < self.recorded_at and not _accepts_clock(link):
            return f"it was recorded at {link.recorded_at}, before the booking that it follows"
        return None


class Inspection:
    """Checks bookings and feeds them to empty read models, all in this process."""

    def __init__(self, scratch: Connection, into: Connection) -> None:
        self._into = into
        self.succession = Succession(scratch)
        self.projector = Projector(into, READ_MODELS)
        self.projector.start_over()

    def recall(self, bookings: Iterable[Booking]) -> None:
        """Take in some bookings that an earlier run checked, as background for the new ones."""
        for batch in _batches(bookings):
            self.succession.recall(_links(batch))
            with _located(self._into, batch[0].position - 1, batch[-1].last_position):
                for booking in batch:
                    self.projector.apply(booking)

    def take(self, pages: Iterable[list[StoredRow]], after: int = 0) -> Iterator[Booking]:
        """Check and replay the log from `after` to the end of the pages, booking by booking."""
        for batch in _batches(whole_bookings_in(_in_step(pages), after)):
            self.succession.follow(_links(batch))
            with _located(self._into, after, batch[-1].last_position):
                yield from _applied(batch, self.projector)
            after = batch[-1].last_position
        with _located(self._into, after, after):
            self.projector.finish()


class _Stretch(NamedTuple):
    after: int
    until: int
    links: Sequence[Link] = ()
    writes: Sequence[Write] = ()


def inspect_whole_log(log: Log, scratch: Connection, into: Writable, progress: Progress) -> str:
    """As an Inspection from the start, but with workers. Returns the last recording time."""
    succession, summing = Succession(scratch), Summing(into, READ_MODELS)
    Projector(scratch, READ_MODELS).start_over()
    drop_indexes(scratch)
    with closing(over_ranges(log, _stretches, progress)) as stretches:
        for stretch in stretches:
            with scratch.explaining():
                succession.follow(stretch.links)
            with _located(scratch, stretch.after, stretch.until):
                make_writes(stretch.writes, summing)
    with _located(scratch, 0, log.head.position):
        summing.flush()
    return succession.recorded_at


def _stretches(pages: Iterator[list[StoredRow]], after: int) -> Iterator[_Stretch]:
    held, start = HeldWrites(), after
    projector = Projector(held, READ_MODELS)
    for batch in _batches(whole_bookings_in(_in_step(pages), after)):
        until = batch[-1].last_position
        yield _Stretch(after, until, links=_links(batch))
        with _located(held, after, until):
            deque(_applied(batch, projector), maxlen=0)
        yield _Stretch(after, until, writes=held.take())
        after = until
    with _located(held, start, after):
        projector.finish()
    yield _Stretch(start, after, writes=held.take())


def _accepts_clock(link: Link) -> bool:
    events = link.booking.events if link.booking else ()
    return link.entry == CLOCK and list(map(type, events)) == [ev.ClockAccepted]


def _links(batch: Sequence[Booking]) -> list[Link]:
    from_files = set(floor_kinds())
    return [
        Link(
            booking.position,
            booking.entry,
            booking.version,
            booking.heading.size,
            booking.heading.recorded_at,
            None if booking.heading.kind in from_files and booking.act == "booked" else booking,
        )
        for booking in batch
    ]


def _in_step(pages: Iterable[list[StoredRow]]) -> Iterator[list[StoredRow]]:
    """Only a heading may begin a stream or break into another."""
    last_entry, last_version = "", 0
    for page in pages:
        for position, entry, version, topic, _, _ in page:
            is_next = version == last_version + 1 and entry == last_entry
            if not is_next and not topic.startswith("Entry"):
                raise log_damage(position, "the event is out of place in its stream", entry)
            last_entry, last_version = entry, version
        yield page


def _applied(batch: Sequence[Booking], projector: Projector) -> Iterator[Booking]:
    headings = {kind for kind in ev.EVENT_TYPES.values() if issubclass(kind, ev.Heading)}
    for booking in batch:
        if fault := _fault(booking, headings):
            raise log_damage(booking.position, fault, booking.entry)
        projector.apply(booking)
        yield booking
    projector.flush()


def _fault(booking: Booking, headings: set[type[ev.Heading]]) -> str | None:
    if booking.position == 1 and ev.CasinoConfigured not in booking.types:
        return "the log does not begin with the casino's settings"
    if not headings.isdisjoint(booking.types):
        return NOT_WHOLE
    for account, cents in booking.net.items():
        if cents and account.startswith("pot:"):
            return f"the booking leaves {dollars(cents):,} in {account}"
    return None


@contextmanager
def _located(into: Connection | HeldWrites, after: int, until: int) -> Iterator[None]:
    """Events that are well formed one by one can still make no sense together."""
    try:
        with into.explaining():
            yield
    except (Damaged, RowRefused, LookupError, ValueError, TypeError, OverflowError) as error:
        if isinstance(error, Damaged) and error.problems[0].file is None:
            raise  # it is located already, and did not come from the database
        reason = error.problems[0].cause if isinstance(error, LedgerError) else repr(error)
        where = positions(min(after + 1, until), until)
        cause = f"the log is damaged at {where}: the events cannot be replayed ({reason})"
        raise Damaged(Problem(cause, RESTORE)) from None


def _batches(bookings: Iterable[Booking]) -> Iterator[list[Booking]]:
    remaining = iter(bookings)
    while batch := list(islice(remaining, _BOOKINGS_A_BATCH)):
        yield batch
