"""PostgreSQL: one schema a casino, reached with whatever libpq understands."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any
from zlib import crc32

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Identifier
from psycopg.types.numeric import IntLoader

from domain.problems import LedgerError, Problem, Refused, Unavailable, not_text, refusal
from ledger.log.connection import Connection
from projections.database import Record

_CONNECT_SECONDS = "10"
_CREATION_LOCK = 0x7069746C << 32  # "pitl", with room for a checksum of the schema's name
_MOST_NAME_BYTES = 63
# Both ends notice a dead peer within two minutes, so that its lock does not stay for hours.
_KEEPALIVES = {"keepalives_idle": "60", "keepalives_interval": "10", "keepalives_count": "6"}
_PREPARE_SESSION = (
    "SELECT set_config('jit', 'off', false),"
    + "".join(f" set_config('tcp_{key}', '{it}', false)," for key, it in _KEEPALIVES.items())
    + " CASE current_setting('synchronous_commit')"
    " WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END"
)

# With no handler, Python prints the driver's warnings about clearing up after an interruption.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class PostgresConnection(Connection):
    dialect = "postgresql"
    driver_error = psycopg.Error

    def __init__(self, target: str, schema: str | None) -> None:
        super().__init__()
        self._settings = _parse(target)
        if schema:
            _check_schema_name(schema)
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

    def view_names(self) -> set[str]:
        rows = self.rows("SELECT viewname FROM pg_views WHERE schemaname = current_schema()")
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
        try:
            self._connect()
        except BaseException:
            self.close()  # half prepared, it might be looking at another schema
            raise
        self.driver.execute(statement)

    def _connect(self) -> None:
        try:
            self._driver = psycopg.connect(autocommit=True, **self._settings)
        except UnicodeError:  # a host's name that cannot even be looked up
            raise _unreadable() from None
        self._driver.adapters.register_loader("numeric", IntLoader)  # sums of cents
        self._driver.execute(_PREPARE_SESSION)
        if self._schema:
            self._driver.execute(SQL("SET search_path = {}").format(Identifier(self._schema)))
            # The search path passes over a forbidden schema in silence, as if it were empty.
            forbidden = "SELECT NOT has_schema_privilege(oid, 'USAGE') FROM pg_namespace"
            if self.value(f"{forbidden} WHERE nspname = ?", self._schema):
                remedy = "Connect as one of this casino's roles, or check --schema."
                raise Refused(Problem("permission denied for this schema", remedy, self.name))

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
        if (encoding := self.value("SHOW server_encoding")) not in ("UTF8", "SQL_ASCII"):
            cause = f"the database is in {encoding}, which cannot hold every name"
            raise Refused(Problem(cause, "Create one with: createdb -E UTF8", self.name))
        name = self._schema or self.value("SELECT current_schema()") or ""
        self.execute("SELECT pg_advisory_xact_lock(?)", _CREATION_LOCK | crc32(name.encode()))
        exists = "SELECT 1 FROM pg_namespace WHERE nspname = ?"
        if self._schema and not self.value(exists, self._schema):
            self.driver.execute(SQL("CREATE SCHEMA {}").format(Identifier(self._schema)))

    def _end(self, *, commit: bool) -> None:
        if self._driver is None:
            return
        status = self._driver.info.transaction_status
        if commit:
            assert status != TransactionStatus.INERROR, "COMMIT would roll back, and not say so"
            self.execute("COMMIT")
        elif status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            self._driver.rollback()
        elif status != TransactionStatus.IDLE:  # cut off mid-statement
            self.close()

    def _explain(self, error: psycopg.Error) -> LedgerError:
        cause = self._cause(error)
        if self._driver and isinstance(error, errors.UndefinedTable) and '"log_head"' in cause:
            return self._damaged(cause) if self._has_events() else self.no_ledger()
        if isinstance(error, errors.InsufficientPrivilege | errors.InvalidSchemaName):
            remedy = "Connect as a role that may do this: the owner for setup, a clerk for booking."
            return Refused(Problem(cause, remedy, self.name))
        if isinstance(error, psycopg.DataError) and "NUL" in cause:
            return not_text()
        if isinstance(error, errors.ReadOnlySqlTransaction):
            remedy = "Connect to the primary server, as a role that may write."
            return Refused(Problem(f"this connection is read-only: {cause}", remedy, self.name))
        if _is_passing(error) or not self._driver:
            remedy = "Check the server, its disk and your login, then run the command again."
            return Unavailable(Problem(cause, remedy, self.name))
        return self._damaged(cause)

    def _has_events(self) -> bool:
        try:
            return "pitledger_events" in self.table_names()
        except psycopg.Error:
            return False

    def _cause(self, error: psycopg.Error) -> str:
        message = error.diag.message_primary or str(error).partition("\n")[0]
        return " ".join(message.removeprefix("connection failed: ").split())


@lru_cache(maxsize=512)
def _native(statement: str) -> str:
    return statement.replace("%", "%%").replace("?", "%s")


def _is_passing(error: psycopg.Error) -> bool:
    """Whether the trouble is with the server rather than with what it holds."""
    if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
        return False
    # A quota or a file-size limit comes as an internal error, and so does an idle time-out.
    passing = psycopg.OperationalError | psycopg.InterfaceError | psycopg.InternalError
    return isinstance(error, passing)


def _check_schema_name(schema: str) -> None:
    # The eventsourcing library puts the name in statements where a % marks a parameter.
    if "%" in schema or not schema.isprintable():
        raise refusal("the schema's name holds a % or an unprintable character", "Choose another.")
    if len(schema.encode()) > _MOST_NAME_BYTES:
        raise refusal("the schema's name is too long", f"Keep it to {_MOST_NAME_BYTES} bytes.")
    if schema.startswith("pg_") or schema in ("$user", "information_schema"):
        raise refusal(f"PostgreSQL keeps the name {schema} for itself", "Give --schema another.")


def _unreadable() -> Refused:
    return refusal(
        "the PostgreSQL address cannot be read",
        "Write postgresql://user@host:port/database. Keep the password in ~/.pgpass,"
        " or percent-encode its special characters.",
    )


def _parse(target: str) -> dict[str, Any]:
    # libpq's own complaints quote the URL, and it reads the tail of a password with a bare
    # @ or / as the host or database. Either would put a password on the screen.
    try:
        settings: dict[str, Any] = conninfo_to_dict(target)
    except (psycopg.Error, UnicodeError):
        raise _unreadable() from None
    host, port, dbname = (settings.get(key, "") for key in ("host", "port", "dbname"))
    # A host that starts with @ is an abstract socket.
    if "@" in host[1:] + dbname or not re.fullmatch(r"[\d,]*", port):
        raise _unreadable()
    if re.search(r"password\s*=", f"{settings.get('user')} {host} {dbname}", re.IGNORECASE):
        raise _unreadable()  # a wrong separator came before it
    if "PGCONNECT_TIMEOUT" not in os.environ:
        settings.setdefault("connect_timeout", _CONNECT_SECONDS)
    defaults = {"fallback_application_name": "pitledger", **_KEEPALIVES}
    return {**defaults, **settings, "client_encoding": "utf8"}
