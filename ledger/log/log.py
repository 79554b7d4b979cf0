"""The event log, inside one transaction: reading its rows, and decoding them into bookings."""

import re
from collections.abc import Iterable, Iterator, Sequence

from domain.booking import Booking
from domain.events import Event, Heading
from domain.problems import Damaged, Problem, Refused
from ledger.log.codec import DECODERS
from ledger.log.databases.connection import RESTORE, Connection, Head
from ledger.log.merkle import Frontier

EVENTS_TABLE = "pitledger_events"
PAGE_EVENTS = 2_000  # few enough to stay in the processor's cache
NOT_WHOLE = "the booking that starts here is not whole"
_MOST_BOOKING_EVENTS = 100_000  # the longest real one is a close, at under ten events a table

# position, entry, version, topic, state, leaf hash: a plain tuple, as the drivers give and take it
StoredRow = tuple[int, str, int, str, bytes, bytes]


def leaf(position: int, entry: str, version: int, topic: str, state: bytes) -> bytes:
    """The bytes that the Merkle tree covers for one event. No part holds a tab or a line break."""
    return f"{position}\t{entry}\t{version}\t{topic}\t".encode() + state


def log_damage(position: int, cause: str, entry: object = None) -> Damaged:
    where = f"position {position}" + (f" (entry {entry})" if entry else "")
    return Damaged(Problem(f"the log is damaged at {where}: {cause}", RESTORE))


class Log:
    """Reads the log. `LogRecorder` adds what commands and replays need."""

    def __init__(self, db: Connection, head: Head) -> None:
        self.db = db
        self.head = head  # as the transaction found it
        self.position = head.position
        self._frontier: Frontier | None = None

    @property
    def frontier(self) -> Frontier:
        """The right-hand edge of the Merkle tree, which gives its root and lets it grow."""
        if self._frontier is None:
            try:
                self._frontier = Frontier(self.head.position, self.head.frontier)
            except ValueError:
                raise log_damage(self.head.position, "its head does not fit its length") from None
        return self._frontier

    def flush(self) -> None:
        """Let queries see every event. Only the recorder ever holds any back."""

    def version(self, entry: str) -> int:
        """The version of the last event in an entry's stream; 0 if there is none."""
        for last in self._bookings_of(entry, self.position, "DESC LIMIT 1"):
            return last.version + len(last.events)
        return 0

    def history(self, entry: str, until: int | None = None) -> list[Booking]:
        """Every booking in one entry's stream, or those up to a position."""
        self.flush()
        return list(self._bookings_of(entry, self.position if until is None else until))

    def booking_at(self, position: int) -> Booking:
        """The booking whose heading is at this position."""
        rows = self.rows(position - 1, position)
        for heading in _decode(rows):
            size = _heading(heading, position, rows[0][1]).size
            for booking in bookings_in([self.rows(position - 1, position + size - 1, size)]):
                return booking
        raise log_damage(position, "the booking here is not whole")

    def heading_over(self, row: StoredRow) -> StoredRow:
        """The first row of the booking that this row is part of."""
        position, entry, version, *_ = row
        statement = (
            f"SELECT * FROM {EVENTS_TABLE} WHERE originator_id = ? AND topic LIKE 'Entry%'"
            " AND originator_version <= ? ORDER BY originator_version DESC LIMIT 1"
        )
        for heading in self.db.rows(statement, entry, version):
            return heading
        raise log_damage(position, "the event has no heading", entry)

    def _bookings_of(self, entry: str, until: int, order: str = "") -> Iterator[Booking]:
        headings = self.db.rows(
            f"SELECT * FROM {EVENTS_TABLE} WHERE originator_id = ? AND topic LIKE 'Entry%'"
            f" AND notification_id + 0 <= ? ORDER BY originator_version {order}",
            entry,
            until,
        )
        for heading, (position, *_) in zip(_decode(headings), headings, strict=True):
            size = _heading(heading, position, entry).size
            rows = self.rows(position - 1, position + size - 1, size)
            if len(rows) != size or any(row[1] != entry for row in rows):
                raise log_damage(position, "the booking here is not whole", entry)
            yield from bookings_in([rows])

    def rows(self, after: int, until: int, most: int = PAGE_EVENTS) -> list[StoredRow]:
        """Stored rows in order, unchecked."""
        span = "notification_id > ? AND notification_id <= ? ORDER BY notification_id LIMIT ?"
        return self.db.rows(f"SELECT * FROM {EVENTS_TABLE} WHERE {span}", after, until, most)

    def pages(self, after: int = 0, until: int | None = None) -> Iterator[list[StoredRow]]:
        """Stored rows from one position to another, a few thousand at a time."""
        until = self.head.position if until is None else until
        while page := self._page_after(after, until):
            yield page
            after = page[-1][0]

    def _page_after(self, after: int, until: int) -> list[StoredRow]:
        return self.rows(after, until)


def whole_bookings_in(pages: Iterable[list[StoredRow]], after: int) -> Iterator[Booking]:
    """Like `bookings_in`, for rows that run on from a position and should end with a booking."""
    read_to = whole_to = after

    def bounded() -> Iterator[list[StoredRow]]:
        """Refuse an impossibly long booking, so that a forged size cannot use up all memory."""
        nonlocal read_to
        for page in pages:
            if read_to - whole_to >= _MOST_BOOKING_EVENTS:
                return
            read_to += len(page)
            yield page

    for booking in bookings_in(bounded()):
        whole_to = booking.last_position
        yield booking
    if whole_to != read_to:
        raise log_damage(whole_to + 1, NOT_WHOLE)


def bookings_in(pages: Iterable[list[StoredRow]]) -> Iterator[Booking]:
    """Decode stored rows that start at a heading. A booking that the rows cut short is left out."""
    rows: list[StoredRow] = []
    events: list[Event] = []
    for page in pages:
        rows += page
        events += _decode(page)
        start = 0
        while start < len(rows):
            position, entry, version = rows[start][:3]
            heading = _heading(events[start], position, entry)
            end, more = start + heading.size, heading.size - 1
            if end > len(rows):
                break
            if rows[end - 1][:3] != (position + more, entry, version + more):
                raise log_damage(position, NOT_WHOLE, entry)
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
        for _, _, _, topic, state, _ in page:
            events.append(DECODERS[topic](state))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        position, entry, _, topic, *_ = page[len(events)]
        if isinstance(error, KeyError) and re.fullmatch(r"[A-Z]\w+/[1-9]\d*", str(topic)):
            cause = (
                f"the event at position {position} is a {topic}, which this program does not know"
            )
            raise Refused(Problem(cause, "Upgrade pitledger.")) from None
        raise log_damage(position, f"the event cannot be read as {topic}", entry) from None
    return events
