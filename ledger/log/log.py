"""The event log, inside one transaction: appending with positions and hashes, and reading back."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import cast

from domain.booking import Booking
from domain.events import Event, Heading
from domain.problems import Damaged, Problem
from ledger.log.application import EVENTS_TABLE, PitLedger, StoredRow
from ledger.log.codec import Encoded, Streamed, decoder
from ledger.log.connection import RESTORE, Connection, Head
from ledger.log.merkle import Frontier
from ledger.log.twins import TwinDecoder

PAGE_EVENTS = 2_000  # few enough to stay in the processor's cache


def leaf(position: int, entry: str, version: int, topic: str, state: bytes) -> bytes:
    """The bytes that the Merkle tree covers for one event. No part holds a tab or a line break."""
    return f"{position}\t{entry}\t{version}\t{topic}\t".encode() + state


def log_damage(position: int, cause: str, entry: object = None) -> Damaged:
    where = f"position {position}" + (f" (entry {entry})" if entry else "")
    return Damaged(Problem(f"the log is damaged at {where}: {cause}", RESTORE))


class Log:
    def __init__(self, db: Connection, head: Head) -> None:
        self.db = db
        self.head = head  # as the transaction found it
        self.position = head.position
        db.application = db.application or PitLedger(db)
        self.application: PitLedger = db.application
        self._after_bulk: list[str] | None = None
        self._frontier: Frontier | None = None
        self._unflushed: list[StoredRow] = []
        self._unflushed_versions: dict[str, int] = {}

    def append(self, entry: str, version: int, events: Iterable[Encoded]) -> None:
        """Add events to an entry's stream, the first of them at this version."""
        position, rows = self.position, self._unflushed
        for topic, state in events:  # the import's inner loop, so the leaf's hash is written out
            position += 1
            digest = sha256(
                f"\0{position}\t{entry}\t{version}\t{topic}\t".encode() + state
            ).digest()
            rows.append((position, entry, version, topic, state, digest))
            version += 1
        self.position = position
        self._unflushed_versions[entry] = version - 1
        if len(rows) >= PAGE_EVENTS:
            self.flush()

    def append_rows(self, rows: Sequence[StoredRow]) -> None:
        """Add rows that already have their positions and hashes, as a restore does."""
        self._unflushed += rows
        self.position += len(rows)
        self.flush()

    def flush(self) -> None:
        if len(self._unflushed) >= PAGE_EVENTS and self._after_bulk is None:
            self._after_bulk = self.application.recorder.make_way_for_bulk()
        if self._unflushed:
            self.application.recorder.insert_rows(self._unflushed)
            if nodes := self.frontier.extend([row[5] for row in self._unflushed]):
                self.db.insert("tree_nodes", nodes)
            self._unflushed.clear()
            self._unflushed_versions.clear()

    def finish(self, recorded_at: str) -> None:
        self.flush()
        for statement in self._after_bulk or ():
            self.db.execute(statement)
        if self.position != self.head.position:
            statement = "UPDATE log_head SET position = ?, frontier = ?, recorded_at = ?"
            self.db.execute(statement, self.position, self.frontier.packed, recorded_at)

    @property
    def frontier(self) -> Frontier:
        """The tree over what has been flushed, as the head records it."""
        if self._frontier is None:
            try:
                self._frontier = Frontier(self.head.position, self.head.frontier)
            except ValueError:
                raise log_damage(self.head.position, "its head does not fit its length") from None
        return self._frontier

    def require_whole_tail(self) -> None:
        """Refuse to build on a log that has been cut short or added to behind our back."""
        last = self.db.value(f"SELECT MAX(notification_id) FROM {EVENTS_TABLE}") or 0
        if last != self.head.position:
            cause = f"it should end at {self.head.position} and ends at {last}"
            raise log_damage(min(last, self.head.position) + 1, cause)

    def version(self, entry: str) -> int:
        """The version of the last event in an entry's stream; 0 if there is none."""
        if entry in self._unflushed_versions:
            return self._unflushed_versions[entry]
        positions = self.application.recorder.heading_positions(entry)
        if not positions:
            return 0
        last = self._booking_at(positions[-1], entry)
        return last.version + len(last.events)

    def history(self, entry: str) -> list[Booking]:
        """Every booking in one entry's stream."""
        self.flush()
        positions = self.application.recorder.heading_positions(entry)
        return [self._booking_at(position, entry) for position in positions]

    def _booking_at(self, position: int, entry: str) -> Booking:
        [first] = self._streamed(position, 1, entry)
        heading = _heading(first.event, position, entry)
        events = [it.event for it in self._streamed(position + 1, heading.size - 1, entry)]
        return Booking.of(position, entry, first.originator_version, heading, events)

    def _streamed(self, start: int, count: int, entry: str) -> list[Streamed]:
        try:
            stored = self.application.notification_log.select(start, count, start + count - 1)
            events = [cast(Streamed, self.application.mapper.to_domain_event(it)) for it in stored]
        except (KeyError, ValueError):
            raise log_damage(start, "an event here or just after cannot be read", entry) from None
        if [it.originator_id for it in events] != [entry] * count:
            raise log_damage(start, "the booking here is not whole", entry)
        return events

    def pages(self, after: int = 0, until: int | None = None) -> Iterator[list[StoredRow]]:
        """Stored rows in order, a page at a time, unchecked."""
        until = self.head.position if until is None else until
        while page := self.application.recorder.select_rows(after, until, PAGE_EVENTS):
            yield page
            after = page[-1][0]


def bookings_in(pages: Iterable[list[StoredRow]], *, for_sums: bool = False) -> Iterator[Booking]:
    """Decode stored rows that start at a heading. A booking that the rows cut short is left out.

    `for_sums` is quicker, and leaves the times of all but headings unfit to be read.
    """
    decode = TwinDecoder() if for_sums else _decode
    rows: list[StoredRow] = []
    events: list[Event] = []
    for page in pages:
        rows += page
        try:
            events += decode(page)
        except (AttributeError, KeyError, TypeError, ValueError):
            events += _decode(page)  # which says where
        start = 0
        while start < len(rows):
            position, entry, version = rows[start][:3]
            heading = _heading(events[start], position, entry)
            end = start + heading.size
            if end > len(rows):
                break
            if rows[end - 1][:3] != (
                position + heading.size - 1,
                entry,
                version + heading.size - 1,
            ):
                raise log_damage(position, "the booking that starts here is not whole", entry)
            yield Booking.of(position, entry, version, heading, events[start + 1 : end])
            start = end
        del rows[:start], events[:start]


def _heading(event: Event, position: int, entry: str) -> Heading:
    if not isinstance(event, Heading) or event.size < 1:
        raise log_damage(position, "a booking should start here", entry)
    return event


def _decode(page: Sequence[StoredRow]) -> list[Event]:
    events: list[Event] = []
    try:
        for row in page:
            events.append(decoder(row[3])(row[4]))  # noqa: PERF401 (its length locates a failure)
    except (KeyError, TypeError, ValueError):
        position, entry, _, topic, *_ = page[len(events)]
        raise log_damage(position, f"the event cannot be read as {topic}", entry) from None
    return events
