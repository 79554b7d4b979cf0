"""The library's SQLite recorder, borrowing our transaction in place of its own pool."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from ledger.store.application import EVENTS_TABLE, BulkRecorder, StoredRow
from ledger.store.connection import Connection
from ledger.store.sqlite import SQLiteConnection

# Any insert trigger doubles the cost of a row. This one only stops INSERT OR REPLACE, which we
# never use, so a bulk insert lifts it inside its transaction, where nobody can see it gone.
_GUARD = "events_refuse_replace"
_GUARD_TEXT = "SELECT sql FROM sqlite_master WHERE type = 'trigger' AND name = ?"
_BULK_ROWS = 1000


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
        self._lifted: str | None = None  # the statement that puts the guard back
        super().__init__(_Borrowed(db), EVENTS_TABLE)

    def insert_rows(self, rows: Sequence[StoredRow]) -> None:
        if len(rows) >= _BULK_ROWS and self._lifted is None:
            self._lifted = self.db.value(_GUARD_TEXT, _GUARD) or ""
            self.db.execute(f"DROP TRIGGER IF EXISTS {_GUARD}")
        super().insert_rows(rows)

    def finish(self) -> None:
        if self._lifted:
            self.db.execute(self._lifted)
        self._lifted = None
