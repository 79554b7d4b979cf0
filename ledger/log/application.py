"""The ledger as a read-only eventsourcing application, which other applications can follow."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from threading import Event
from typing import Any, NoReturn
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.persistence import ApplicationRecorder, Notification, StoredEvent, Subscription
from eventsourcing.utils import Environment, EnvType, register_topic

from domain.events import EVENT_TYPES
from domain.problems import refusal
from ledger.log.databases.connection import Connection
from ledger.log.log import PAGE_EVENTS, StoredRow, leaf, log_damage
from ledger.log.logged_event import LoggedEvent
from ledger.log.merkle import leaf_hash
from ledger.log.recorder import LogRecorder, Page

_POLL_SECONDS = 0.2


class LedgerApplication(Application[str]):
    """Its notifications carry the stored topics, and a follower gets each as a LoggedEvent."""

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
        return _FollowersRecorder(self._db)


class _FollowersRecorder(ApplicationRecorder):
    """Asks the log's recorder in one short snapshot a call, so a slow follower holds nothing open.

    Each event is checked against its hash, and is sent together with its booking's heading.
    """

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
            log = LogRecorder(self._db, head)
            until = min(head.position, head.position if stop is None else stop)
            page = log.select_notifications(after + 1, limit, until, topics)
            if not topics:
                _require_no_gap(page, after, min(until, after + limit))
            return list(_with_headings(log, page))

    def select_events(self, originator_id: UUID | str, **which: Any) -> list[Notification]:
        with self._db.reading() as head:
            log = LogRecorder(self._db, head)
            return list(_with_headings(log, log.select_events(originator_id, **which)))

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> "_Polling":
        return _Polling(self, gt, topics)

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> NoReturn:
        raise refusal("the ledger's application is read-only", "Write through the Ledger.")


class _Polling(Subscription[_FollowersRecorder]):
    """Neither database tells a reader of new events, so this asks again after a short wait."""

    def __init__(self, recorder: _FollowersRecorder, gt: int | None, topics: Sequence[str]) -> None:
        super().__init__(recorder, gt, topics)
        self.recorder = recorder
        self.topics = topics
        self.pulled_to = gt
        self.pulled: deque[Notification] = deque()
        self.stopped = Event()

    def stop(self) -> None:
        self.stopped.set()

    def __next__(self) -> Notification:
        while not self.stopped.is_set():
            if self.pulled:
                return self.pulled.popleft()
            end = self.recorder.max_notification_id()
            self.pulled += self.recorder.select_notifications(
                self.pulled_to, PAGE_EVENTS, end, self.topics, inclusive_of_start=False
            )
            self.pulled_to = self.pulled[-1].id if self.pulled else end
            if not self.pulled:
                self.stopped.wait(_POLL_SECONDS)
        raise StopIteration


def _with_headings(log: LogRecorder, page: Page) -> Iterator[Notification]:
    """Each state holds a LoggedEvent's attributes, for the follower's own mapper to fill in."""
    booking_positions = range(0)
    for row in page.rows:
        position, entry, version, topic, state = _checked(row)
        if position not in booking_positions:
            start, _, _, heading_topic, heading = _checked(log.heading_over(row))
            booking_positions = range(start, start + json.loads(heading)["size"])
        attributes = {
            "position": position,
            "topic": topic,
            "state": state,
            "heading_topic": heading_topic,
            "heading_state": heading,
        }
        yield Notification(entry, version, topic, json.dumps(attributes).encode(), id=position)


def _checked(row: StoredRow) -> tuple[int, str, int, str, str]:
    position, entry, version, topic, state, stored_hash = row
    if not isinstance(state, bytes) or leaf_hash(leaf(*row[:5])) != stored_hash:
        raise log_damage(position, "the event does not match its hash", entry)
    if topic not in EVENT_TYPES:
        raise refusal(
            f"the event at position {position} is of an unknown kind, {topic}", "Upgrade pitledger."
        )
    return position, entry, version, topic, state.decode()


def _require_no_gap(page: Page, after: int, until: int) -> None:
    if missing := set(range(after + 1, until + 1)).difference(row[0] for row in page.rows):
        raise log_damage(min(missing), "the event is missing")
