"""The log as the eventsourcing library's recorder. Commands append and replays read through it.

The library takes a tenth of a second to load, so a report reads through the plain `Log` instead.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import chain, count, repeat, starmap, tee
from typing import Any, NoReturn, overload
from uuid import UUID

from eventsourcing.persistence import ApplicationRecorder, Notification, StoredEvent

from domain.booking import Booking
from domain.events import Event
from ledger.log.codec import encode
from ledger.log.databases.connection import Connection, Head
from ledger.log.encoded import Encoded
from ledger.log.log import EVENTS_TABLE, PAGE_EVENTS, Log, StoredRow, log_damage
from projections.store.database import marks

_REPLACE_GUARD = "events_refuse_replace"


class _Run(Sequence[StoredEvent]):
    """Events that follow on in one stream. An import has too many to make an object of each."""

    def __init__(
        self, entry: str, version: int, topics: Sequence[str], states: Sequence[bytes]
    ) -> None:
        self.entry, self.topics, self.states = entry, topics, states
        self.versions = range(version, version + len(states))

    @classmethod
    def of(cls, event: StoredEvent) -> "_Run":
        return cls(str(event.originator_id), event.originator_version, [event.topic], [event.state])

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, index: Any) -> Any:
        return [*map(StoredEvent, repeat(self.entry), self.versions, self.topics, self.states)][
            index
        ]


def _hashed(first: int, run: _Run) -> list[StoredRow]:
    entry, columns = run.entry, (run.versions, run.topics, run.states)
    return [
        # This is `leaf_hash(leaf(…))`, written out because it is an import's inner loop.
        (
            position,
            entry,
            version,
            topic,
            state,
            sha256(f"\0{position}\t{entry}\t{version}\t{topic}\t".encode() + state).digest(),
        )
        for position, version, topic, state in zip(count(first), *columns)
    ]


class Page(Sequence[Notification]):
    """Notifications in order. A replay takes their stored `rows`, which also have the hashes."""

    def __init__(self, rows: list[StoredRow]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Notification: ...

    @overload
    def __getitem__(self, index: slice) -> "Page": ...

    def __getitem__(self, index: int | slice) -> "Notification | Page":
        if isinstance(index, slice):
            return Page(self.rows[index])
        position, entry, version, topic, state, _ = self.rows[index]
        return Notification(entry, version, topic, state, id=position)


class LogRecorder(Log, ApplicationRecorder):
    """The log inside one transaction. An entry is an originator, and a position a notification id.

    Events are held back and stored in bulk, each with its hash, together with the Merkle tree.
    """

    def __init__(self, db: Connection, head: Head) -> None:
        super().__init__(db, head)
        self._unflushed: list[tuple[int, _Run]] = []  # each with its first position
        self._unflushed_versions: dict[str, int] = {}
        self._after_bulk: list[str] | None = None

    def append(self, entry: str, version: int, heading: Event, events: Encoded) -> None:
        """Add a booking to an entry's stream."""
        topics, states = [heading.topic, *events.topics], [encode(heading), *events.states]
        self.insert_events(_Run(entry, version, topics, states))

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Sequence[int]:
        """Give each event the next position, and return those positions."""
        first = self.position + 1
        for run in [stored_events] if type(stored_events) is _Run else map(_Run.of, stored_events):
            self._unflushed.append((self.position + 1, run))
            self._unflushed_versions[run.entry] = run.versions[-1]
            self.position += len(run.versions)
        if self._unstored >= PAGE_EVENTS:
            self.flush()
        return range(first, self.position + 1)

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> Page:
        """The events as they are stored. The caller holds them to their hashes."""
        self.flush()
        after = max(0, (start or 0) - inclusive_of_start)
        until = self.position if stop is None else min(stop, self.position)
        if not topics:
            return Page(self.rows(after, until, limit))
        statement = (
            f"SELECT * FROM {EVENTS_TABLE} WHERE notification_id > ? AND notification_id <= ?"
            f" AND topic IN ({marks(topics)}) ORDER BY notification_id LIMIT ?"
        )
        return Page(self.db.rows(statement, after, until, *topics, limit))

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Page:
        """One entry's stream."""
        bookings = self.history(str(originator_id))
        rows = [row for booking in bookings for row in self._rows_of(booking)]
        rows = rows[gt:lte]  # versions count from 1
        return Page((rows[::-1] if desc else rows)[:limit])

    def max_notification_id(self) -> int:
        return self.position

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise TypeError("one transaction never sees the log grow: subscribe to the application")

    def version(self, entry: str) -> int:
        return self._unflushed_versions.get(entry) or super().version(entry)

    def append_rows(self, rows: Sequence[StoredRow]) -> None:
        """Add rows that already have their positions and hashes, as a restore does."""
        self.flush()
        self.position += len(rows)
        self._store(rows)

    def flush(self) -> None:
        """Store the events that were held back, so that queries see them."""
        if self._unflushed:
            self._store(chain.from_iterable(starmap(_hashed, self._unflushed)))
            self._unflushed.clear()
            self._unflushed_versions.clear()

    @property
    def _unstored(self) -> int:
        """How many events have a position and no row yet. The tree grows as rows are stored."""
        return self.position - self.frontier.size

    def _store(self, rows: Iterable[StoredRow]) -> None:
        """Store the rows up to `position`, and the nodes of the tree that they complete."""
        if self._unstored >= PAGE_EVENTS and self._after_bulk is None:
            self._after_bulk = self._make_way_for_bulk()
        sent, kept = tee(rows)
        self.db.load(EVENTS_TABLE, sent)
        if nodes := self.frontier.extend([row[5] for row in kept]):
            self.db.insert("tree_nodes", nodes)

    def finish(self, recorded_at: str) -> None:
        """Store what is left, and move the log's head to the new end."""
        self.flush()
        for statement in self._after_bulk or ():
            self.db.execute(statement)
        if self.position != self.head.position:
            statement = "UPDATE log_head SET position = ?, frontier = ?, recorded_at = ?"
            self.db.execute(statement, self.position, self.frontier.packed, recorded_at)

    def require_whole_tail(self) -> None:
        """Refuse to build on a log that has been cut short or added to behind our back."""
        last = self.db.value(f"SELECT MAX(notification_id) FROM {EVENTS_TABLE}") or 0
        if last != self.head.position:
            cause = f"it should end at {self.head.position} and ends at {last}"
            raise log_damage(min(last, self.head.position) + 1, cause)

    def _page_after(self, after: int, until: int) -> list[StoredRow]:
        return self.select_notifications(after + 1, PAGE_EVENTS, until).rows

    def _rows_of(self, booking: Booking) -> list[StoredRow]:
        return self.rows(booking.position - 1, booking.last_position, booking.heading.size)

    def _make_way_for_bulk(self) -> list[str]:
        """Lift SQLite's insert trigger, which doubles the cost of a row, and return its definition.

        The trigger only stops INSERT OR REPLACE, which we never use. It is put back inside the
        same transaction, so nobody else ever sees it gone.
        """
        if self.db.dialect != "sqlite":
            return []
        guards = self.db.rows("SELECT sql FROM sqlite_master WHERE name = ?", _REPLACE_GUARD)
        self.db.execute(f"DROP TRIGGER IF EXISTS {_REPLACE_GUARD}")
        return [statement for (statement,) in guards]
