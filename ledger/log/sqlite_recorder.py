"""The library's SQLite recorder, borrowing our transaction in place of its own pool."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from ledger.log.application import EVENTS_TABLE, BulkRecorder
from ledger.log.connection import Connection
from ledger.log.sqlite import SQLiteConnection

_REPLACE_GUARD = "events_refuse_replace"


class _Borrowed(SQLiteDatastore):
    def __init__(self, db: SQLiteConnection) -> None:
        self._db = db
        self.originator_id_type = "text"

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[Any]:
        with closing(self._db.driver.cursor()) as cursor:
            cursor.row_factory = _named
            yield cursor

    def close(self) -> None:
        """The connection is not ours to close."""


def _named(cursor: sqlite3.Cursor, row: tuple[Any, ...]) -> dict[str | int, Any]:
    # The library asks for `rowid`, which SQLite answers under our column's name.
    names = (column[0] for column in cursor.description)
    return {0: row[0], "rowid": row[0], **dict(zip(names, row, strict=True))}


class SQLiteBulkRecorder(BulkRecorder, SQLiteApplicationRecorder):
    def __init__(self, db: Connection) -> None:
        assert isinstance(db, SQLiteConnection)
        self.db = db
        super().__init__(_Borrowed(db), EVENTS_TABLE)

    def make_way_for_bulk(self) -> list[str]:
        """Any insert trigger doubles the cost of a row.

        This one only stops INSERT OR REPLACE, which we never use. It is lifted inside the
        transaction, so nobody else ever sees it gone.
        """
        guards = self.db.rows("SELECT sql FROM sqlite_master WHERE name = ?", _REPLACE_GUARD)
        self.db.execute(f"DROP TRIGGER IF EXISTS {_REPLACE_GUARD}")
        return [statement for (statement,) in guards]
