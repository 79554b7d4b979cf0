"""The library's PostgreSQL recorder, borrowing our transaction in place of its own pool."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from psycopg.rows import dict_row

from ledger.log.application import EVENTS_TABLE, BulkRecorder
from ledger.log.connection import Connection
from ledger.log.postgres import PostgresConnection


class _Borrowed(PostgresDatastore):
    def __init__(self, db: PostgresConnection) -> None:
        self._db = db
        self.schema = db.value("SELECT current_schema()")
        self.originator_id_type = "text"
        self.enable_db_functions = False
        self.lock_timeout = 0
        self.db_type_names = set()

    def register_type_adapters(self) -> None:
        """Only the library's own insert needs them."""

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[Any]]:
        driver = self._db.driver
        usual, driver.row_factory = driver.row_factory, dict_row
        try:
            yield driver
        finally:
            driver.row_factory = usual

    def close(self) -> None:
        """The connection is not ours to close."""


class PostgresBulkRecorder(BulkRecorder, PostgresApplicationRecorder):
    def __init__(self, db: Connection) -> None:
        assert isinstance(db, PostgresConnection)
        self.db = db
        super().__init__(_Borrowed(db), events_table_name=EVENTS_TABLE)
