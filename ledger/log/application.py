"""The eventsourcing application, run on our connection and inside our transaction."""

from collections.abc import Sequence
from typing import Any, NoReturn

from eventsourcing.application import Application
from eventsourcing.persistence import (
    ApplicationRecorder,
    InfrastructureFactory,
    Mapper,
    ProgrammingError,
    StoredEvent,
    TrackingRecorder,
)
from eventsourcing.utils import Environment, EnvType

from ledger.log.codec import EventMapper
from ledger.log.connection import Connection

EVENTS_TABLE = "pitledger_events"

# position, entry, version, topic, state, leaf hash
StoredRow = tuple[int, str, int, str, bytes, bytes]


class BulkRecorder(ApplicationRecorder):
    """What our recorders add to the library's: whole pages of rows, in and out."""

    db: Connection

    def insert_rows(self, rows: Sequence[StoredRow]) -> None:
        self.db.insert(EVENTS_TABLE, rows)

    def make_way_for_bulk(self) -> list[str]:
        """Speed the transaction's inserts up, and return the statements that must end it."""
        return []

    def select_rows(self, after: int, until: int, limit: int) -> list[StoredRow]:
        return self.db.rows(
            f"SELECT * FROM {EVENTS_TABLE} WHERE notification_id > ? AND notification_id <= ?"
            " ORDER BY notification_id LIMIT ?",
            *(after, until, limit),
        )

    def heading_positions(self, entry: str) -> list[int]:
        rows = self.db.rows(
            f"SELECT notification_id FROM {EVENTS_TABLE}"
            " WHERE originator_id = ? AND topic LIKE 'Entry%' ORDER BY originator_version",
            entry,
        )
        return [position for (position,) in rows]

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> NoReturn:
        raise ProgrammingError("append through Log, which gives out positions and hashes")


class _Factory(InfrastructureFactory[TrackingRecorder]):
    recorder: BulkRecorder

    def application_recorder(self) -> BulkRecorder:
        return self.recorder

    def _not_kept(self, *_: object, **__: object) -> NoReturn:
        raise ProgrammingError("the ledger keeps no snapshots or tracking records")

    aggregate_recorder = tracking_recorder = process_recorder = _not_kept


class PitLedger(Application[str]):
    name = "pitledger"
    log_section_size = 100_000
    recorder: BulkRecorder

    def __init__(self, db: Connection) -> None:
        self._db = db
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        return Environment(name, {})  # not os.environ, where a stray CIPHER_KEY would take effect

    def construct_factory(self, env: Environment) -> _Factory:
        factory = _Factory(env)
        if self._db.dialect == "sqlite":
            from ledger.log.sqlite_recorder import SQLiteBulkRecorder

            factory.recorder = SQLiteBulkRecorder(self._db)
        else:
            from ledger.log.postgres_recorder import PostgresBulkRecorder

            factory.recorder = PostgresBulkRecorder(self._db)
        return factory

    def construct_mapper(self) -> Mapper[str]:
        return EventMapper(self.factory.transcoder())
