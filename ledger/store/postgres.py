"""PostgreSQL: one schema a casino, reached with whatever libpq understands."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Identifier
from psycopg.types.numeric import IntLoader

from domain.problems import LedgerError, Problem, Refused, Unavailable, refusal
from ledger.store.connection import Connection
from projections.database import Record

_CONNECT_SECONDS = "10"
_CREATION_LOCK = 0x7069746C65646772  # "pitledgr"
_MOST_NAME_BYTES = 63


class PostgresConnection(Connection):
    dialect = "postgresql"
    driver_error = psycopg.Error

    def __init__(self, target: str, schema: str | None) -> None:
        super().__init__()
        self._settings = _parse(target)
        if schema and len(schema.encode(errors="replace")) > _MOST_NAME_BYTES:
            raise refusal("the schema's name is too long", f"Keep it to {_MOST_NAME_BYTES} bytes.")
        self._schema = schema
        self._driver: psycopg.Connection[Any] | None = None
        self._cursor_numbers = count()
        given = {key: self._settings.get(key, "") for key in ("user", "host", "port", "dbname")}
        user, port = given["user"] and f"{given['user']}@", given["port"] and f":{given['port']}"
        self.name = f"postgresql://{user}{given['host']}{port}/{given['dbname']}"
        if schema:
            self.name += f" (schema {schema})"

    @property
    def driver(self) -> psycopg.Connection[Any]:
        assert self._driver is not None, "a statement outside any transaction"
        return self._driver

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        return self.driver.execute(_native(statement), parameters).fetchall()

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        with self.driver.cursor(f"stream_{next(self._cursor_numbers)}") as cursor:
            cursor.execute(_native(statement), parameters)
            while records := cursor.fetchmany(5000):
                yield from records

    def execute(self, statement: str, *parameters: object) -> None:
        self.driver.execute(_native(statement), parameters)

    def execute_many(self, statement: str, records: Sequence[Record]) -> None:
        if records:
            self.driver.cursor().executemany(_native(statement), records)

    def insert(self, table: str, records: Sequence[Record]) -> None:
        with self.driver.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for record in records:
                copy.write_row(record)

    def run_script(self, script: str) -> None:
        script = re.sub(r"(?<= )TEXT\b", 'text COLLATE "C"', script)
        self.driver.execute(script.replace(") WITHOUT ROWID;", ");"))

    def table_names(self) -> set[str]:
        rows = self.rows("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        return {name for (name,) in rows}

    def close(self) -> None:
        if self._driver is not None:
            self._driver.close()
            self._driver = None

    def _begin(self, statement: str) -> None:
        """Begin on the open connection, or on a new one if that has been lost meanwhile."""
        if self._driver is not None:
            try:
                self._driver.execute(statement)
            except psycopg.OperationalError:
                self.close()
            else:
                return
        self._driver = psycopg.connect(autocommit=True, **self._settings)
        self._driver.adapters.register_loader("numeric", IntLoader)  # sums of cents
        if self._schema:
            self._driver.execute(SQL("SET search_path = {}").format(Identifier(self._schema)))
        self._driver.execute(
            "SELECT set_config('jit', 'off', false),"
            " CASE current_setting('synchronous_commit')"
            " WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END"
        )
        self._driver.execute(statement)

    def _begin_reading(self) -> None:
        self._begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def _try_to_begin_writing(self, seconds: float, *, creating: bool) -> bool:
        timeout = max(1, int(seconds * 1000))
        self._begin(f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {timeout}")
        try:
            if creating:
                self._prepare_schema()
            if not creating or "log_head" in self.table_names():
                self.execute("SELECT 1 FROM log_head FOR UPDATE")
        except errors.LockNotAvailable:
            self.execute("ROLLBACK")
            return False
        self.execute(f"SET LOCAL lock_timeout = {max(1000, int(self.wait_seconds * 1000))}")
        return True

    def _prepare_schema(self) -> None:
        self.execute("SELECT pg_advisory_xact_lock(?)", _CREATION_LOCK)
        exists = "SELECT 1 FROM pg_namespace WHERE nspname = ?"
        if self._schema and not self.value(exists, self._schema):
            self.driver.execute(SQL("CREATE SCHEMA {}").format(Identifier(self._schema)))

    def _end(self, *, commit: bool) -> None:
        if self._driver is None:
            return
        status = self._driver.info.transaction_status
        if commit:
            self.execute("COMMIT")
        elif status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            self._driver.rollback()
        elif status != TransactionStatus.IDLE:  # cut off mid-statement
            self.close()

    def _explain(self, error: psycopg.Error) -> LedgerError:
        cause = self._cause(error)
        if isinstance(error, errors.UndefinedTable) and '"log_head"' in cause:
            return self.no_ledger()
        if isinstance(error, errors.InsufficientPrivilege | errors.InvalidSchemaName):
            remedy = "Connect as a role that may do this: the owner, or a clerk for booking."
            return Refused(Problem(cause, remedy, self.name))
        if isinstance(error, errors.ReadOnlySqlTransaction):
            remedy = "Connect to the primary server, as a role that may write."
            return Refused(Problem(f"this connection is read-only: {cause}", remedy, self.name))
        if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError) or not self._driver:
            remedy = "Check the server, its disk and your login, then run the command again."
            return Unavailable(Problem(cause, remedy, self.name))
        return self._damaged(cause)

    def _cause(self, error: psycopg.Error) -> str:
        message = error.diag.message_primary or str(error).partition("\n")[0]
        return " ".join(message.removeprefix("connection failed: ").split())


@lru_cache(maxsize=512)
def _native(statement: str) -> str:
    return statement.replace("%", "%%").replace("?", "%s")


def _parse(target: str) -> dict[str, Any]:
    # libpq's own complaints quote the URL, and it reads the tail of a password with a bare
    # @ or / as the host or database. Either would put a password on the screen.
    unreadable = refusal(
        "the PostgreSQL address cannot be read",
        "Write postgresql://user@host:port/database. Keep the password in ~/.pgpass,"
        " or percent-encode its special characters.",
    )
    try:
        settings: dict[str, Any] = conninfo_to_dict(target)
    except (psycopg.Error, UnicodeError):
        raise unreadable from None
    if any("@" in settings.get(key, "")[1:] for key in ("host", "port", "dbname")):
        raise unreadable
    if not re.fullmatch(r"[\d,]*", settings.get("port", "")):
        raise unreadable
    if "PGCONNECT_TIMEOUT" not in os.environ:
        settings.setdefault("connect_timeout", _CONNECT_SECONDS)
    return {"fallback_application_name": "pitledger", **settings, "client_encoding": "utf8"}
