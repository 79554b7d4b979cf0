"""The log as an application of the eventsourcing library, for other applications to follow."""

import json
from collections import deque
from collections.abc import Sequence
from time import sleep
from typing import Any, NoReturn
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.persistence import ApplicationRecorder, Notification, StoredEvent, Subscription
from eventsourcing.utils import Environment, EnvType, register_topic

from domain.events import EVENT_TYPES
from domain.problems import refusal
from ledger.log.connection import Connection
from ledger.log.log import PAGE_EVENTS, leaf, log_damage
from ledger.log.logged_event import LoggedEvent
from ledger.log.merkle import leaf_hash
from projections.store.database import marks

_POLL_SECONDS = 0.2
_COLUMNS = "notification_id, originator_id, originator_version, topic, state, leaf_hash"
_HEADINGS = "FROM pitledger_events WHERE originator_id = ? AND topic LIKE 'Entry%'"


class LedgerApplication(Application[str]):
    """Read-only. Its notifications carry the stored topics, and map to LoggedEvents."""

    log_section_size = 100_000

    def __init__(self, db: Connection, name: str) -> None:
        self.name = name
        self._db = db
        # Registered names are all that a notification may carry, so no row names code to import.
        for topic in EVENT_TYPES:
            register_topic(topic, LoggedEvent)
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        return Environment(name, {})  # not os.environ, whose settings are meant for a follower

    def construct_recorder(self) -> ApplicationRecorder:
        return _Recorder(self._db)


class _Recorder(ApplicationRecorder):
    """Each call is one short snapshot, so a slow follower holds nothing open."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def max_notification_id(self) -> int:
        with self._db.reading() as head:
            return head.position

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[Notification]:
        after = max(0, (start or 0) - inclusive_of_start)
        for topic in topics:
            if f"{topic}/1" in EVENT_TYPES:
                raise refusal(f"the topic {topic} lacks its version", f"Write {topic}/1.")
        with self._db.reading() as head:
            if after > head.position and not inclusive_of_start:
                raise refusal(
                    f"the follower is at position {after}, and the log ends at {head.position}",
                    "Check that this is its ledger. After a restore, start the follower afresh.",
                )
            until = head.position if stop is None else min(stop, head.position)
            return self._notifications(after, until, limit, topics)

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[Notification]:
        found: list[Notification] = []
        with self._db.reading():
            query = f"SELECT notification_id, state {_HEADINGS} ORDER BY originator_version"
            for position, heading in self._db.rows(query, str(originator_id)):
                size = json.loads(heading)["size"]
                found += self._notifications(position - 1, position - 1 + size, size)
        found = found[gt:lte]  # versions count from 1
        return (found[::-1] if desc else found)[:limit]

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> "_Polling":
        return _Polling(self, gt, topics)

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> NoReturn:
        raise refusal("the ledger's application is read-only", "Write through the Ledger.")

    def _notifications(
        self, after: int, until: int, limit: int, topics: Sequence[str] = ()
    ) -> list[Notification]:
        wanted = f"AND topic IN ({marks(topics)})" if topics else ""
        query = (
            f"SELECT {_COLUMNS} FROM pitledger_events WHERE notification_id > ?"
            f" AND notification_id <= ? {wanted} ORDER BY notification_id LIMIT ?"
        )
        rows = self._db.rows(query, after, until, *topics, limit)
        if not topics:
            _require_no_gap([position for position, *_ in rows], after, min(until, after + limit))
        notifications, booking_ends_at = [], 0
        for row in rows:
            position, entry, version, topic, state = _checked(*row)
            if position > booking_ends_at:
                heading, booking_ends_at = self._heading_over(position, entry, version)
            details = {"position": position, "topic": topic, "_state": state, **heading}
            packed = json.dumps(details).encode()
            notifications.append(Notification(entry, version, topic, packed, id=position))
        return notifications

    def _heading_over(self, position: int, entry: str, version: int) -> tuple[dict[str, str], int]:
        """The heading of an event's booking, and the position of that booking's last event."""
        latest = "AND originator_version <= ? ORDER BY originator_version DESC LIMIT 1"
        rows = self._db.rows(f"SELECT {_COLUMNS} {_HEADINGS} {latest}", entry, version)
        if not rows:
            raise log_damage(position, "the event has no heading", entry)
        start, _, _, topic, state = _checked(*rows[0])
        heading = {"_heading_topic": topic, "_heading_state": state}
        return heading, start + json.loads(state)["size"] - 1


class _Polling(Subscription[_Recorder]):
    def __init__(self, recorder: _Recorder, gt: int | None, topics: Sequence[str]) -> None:
        super().__init__(recorder, gt, topics)
        self._pulled: deque[Notification] = deque()

    def __next__(self) -> Notification:
        while not self._has_been_stopped:
            if self._pulled:
                return self._pulled.popleft()
            self._pull()
        raise StopIteration

    def _pull(self) -> None:
        end = self._recorder.max_notification_id()
        self._pulled += self._recorder.select_notifications(
            self._last_notification_id, PAGE_EVENTS, end, self._topics, inclusive_of_start=False
        )
        self._last_notification_id = self._pulled[-1].id if self._pulled else end
        if not self._pulled:
            sleep(_POLL_SECONDS)


def _checked(
    position: int, entry: str, version: int, topic: str, state: bytes, stored_hash: bytes
) -> tuple[int, str, int, str, str]:
    if (
        not isinstance(state, bytes)
        or leaf_hash(leaf(position, entry, version, topic, state)) != stored_hash
    ):
        raise log_damage(position, "the event does not match its hash", entry)
    if topic not in EVENT_TYPES:
        raise refusal(
            f"the event at position {position} is of an unknown kind, {topic}", "Upgrade pitledger."
        )
    return position, entry, version, topic, state.decode()


def _require_no_gap(positions: list[int], after: int, until: int) -> None:
    if missing := set(range(after + 1, until + 1)).difference(positions):
        raise log_damage(min(missing), "the event is missing")
