"""PostgreSQL: one schema a casino, reached with whatever libpq understands.

A pooler may give each transaction a session that others have used. So nothing is set or prepared
for longer than a transaction, and each transaction sets all that it depends on.
"""

import json
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import Any
from zlib import crc32

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import Conninfo, PGconn, TransactionStatus
from psycopg.sql import SQL, Identifier, Literal
from psycopg.types.numeric import IntLoader

from domain.problems import LedgerError, Problem, Refused, Unavailable, not_text, refusal
from domain.steps import parameter, words
from ledger.log.databases.connection import Connection
from projections.store.database import Record

_CONNECT_SECONDS = "10"
_CREATION_LOCK = 0x7069746C << 32  # "pitl", with room for a checksum of the schema's name
_MOST_NAME_BYTES = 63
# Both ends notice a dead peer within two minutes, so that its lock does not stay for hours.
_KEEPALIVES = {"keepalives_idle": "60", "keepalives_interval": "10", "keepalives_count": "6"}
_SETTINGS = {
    "role": "DEFAULT",  # the login's own, whatever the session's last user chose
    "statement_timeout": "DEFAULT",
    "client_encoding": "UTF8",
    "standard_conforming_strings": "on",  # or the driver escapes stored bytes twice
    "bytea_output": "hex",
    "extra_float_digits": "3",
    "row_security": "off",  # a policy is then an error, not a report with rows missing
    "jit": "off",
    **{f"tcp_{name}": value for name, value in _KEEPALIVES.items()},
}
# The search path passes over a forbidden schema in silence, as if it were empty.
_LOOK_AROUND = """
    SELECT (SELECT NOT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = {}),
        to_regclass('pitledger_events') IS NOT NULL,
        CASE current_setting('synchronous_commit')
            WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END
"""
_NOT_IN_TRANSACTION = (TransactionStatus.IDLE, TransactionStatus.UNKNOWN)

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
        self._target, self._schema = target, schema
        self._driver: psycopg.Connection[Any] | None = None
        self._cursor_numbers = count()
        self._preamble = ""  # what follows each BEGIN
        self._has_events = False
        given = {key: self._settings.get(key, "") for key in ("user", "host", "port", "dbname")}
        user, port = given["user"] and f"{given['user']}@", given["port"] and f":{given['port']}"
        self.name = f"postgresql://{user}{given['host']}{port}/{given['dbname']}"
        if service := self._settings.get("service"):
            self.name += f"?service={service}"
        if schema:
            self.name += f" (schema {schema})"

    @property
    def driver(self) -> psycopg.Connection[Any]:
        if self._driver is None or self._driver.pgconn.transaction_status in _NOT_IN_TRANSACTION:
            raise self._outside_transaction()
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
        if len(records) == 1:  # after a pipeline, the server's idle time-out does not run
            self.execute(statement, *records[0])
        elif records:
            self.driver.cursor().executemany(_native(statement), records)

    def insert(self, table: str, records: Sequence[Record], on_conflict: str = "") -> None:
        if on_conflict:
            # COPY has no such clause, and the server would plan a statement for each row afresh.
            columns = ", ".join(
                f"(r ->> {place})::{'bigint' if isinstance(value, int) else 'text'}"
                for place, value in enumerate(records[0])
            )
            rows = f"SELECT {columns} FROM jsonb_array_elements(?::jsonb) AS r"
            self.execute(
                f"INSERT INTO {table} {rows} {on_conflict}", json.dumps(records, ensure_ascii=False)
            )
        else:
            self.load(table, records)

    def load(self, table: str, records: Iterable[Record]) -> None:
        with self.driver.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for record in records:
                copy.write_row(record)

    def run_script(self, script: str) -> None:
        script = re.sub(r"(?<= )TEXT\b", 'text COLLATE "C"', script)
        self.driver.execute(script.replace(") WITHOUT ROWID;", ");"))

    def reopener(self) -> Callable[[], Connection]:
        return partial(PostgresConnection, self._target, self._schema)

    def table_names(self) -> set[str]:
        rows = self.rows("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        return {name for (name,) in rows}

    def view_names(self) -> set[str]:
        rows = self.rows("SELECT viewname FROM pg_views WHERE schemaname = current_schema()")
        return {name for (name,) in rows}

    def _disconnect(self) -> None:
        if self._driver is not None:
            self._driver.close()
            self._driver = None

    def _begin(self, statement: str) -> None:
        """Begin on the open connection, or on a new one if that has been lost meanwhile."""
        if self._driver is not None:
            try:
                return self._begin_on(self._driver, statement)
            except psycopg.OperationalError:
                self._disconnect()
        return self._begin_on(self._connect(), statement)

    def _begin_on(self, driver: psycopg.Connection[Any], statement: str) -> None:
        answers = driver.execute(f"{statement}; {self._preamble}")
        while answers.nextset():
            pass
        [(is_forbidden, self._has_events, _)] = answers
        if is_forbidden:
            remedy = words(
                "Connect as one of this casino's roles, or check ", parameter("schema"), "."
            )
            raise Refused(Problem("permission denied for this schema", remedy, self.name))

    def _connect(self) -> psycopg.Connection[Any]:
        settings = _with_defaults(_with_service(self._settings))
        try:
            driver = psycopg.connect(autocommit=True, prepare_threshold=None, **settings)
        except UnicodeError:  # a host's name that cannot even be looked up
            raise _unreadable() from None
        driver.adapters.register_loader("numeric", IntLoader)  # sums of cents
        path = "DEFAULT"
        if self._schema:  # unless it is named last, a session's temporary tables come first
            path = f"{Identifier(self._schema).as_string(driver)}, pg_temp"
        local = {**_SETTINGS, "search_path": path}
        self._preamble = "".join(f"SET LOCAL {name} = {value};" for name, value in local.items())
        self._preamble += _LOOK_AROUND.format(Literal(self._schema).as_string(driver))
        self._driver = driver
        return driver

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
        if commit:
            if self.driver.execute("COMMIT").statusmessage != "COMMIT":  # a failed one rolls back
                raise self._outside_transaction()
        elif self._driver is not None:
            status = self._driver.info.transaction_status
            if status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
                self._driver.rollback()
            elif status != TransactionStatus.IDLE:  # cut off mid-statement
                self._disconnect()

    def _explain(self, error: psycopg.Error) -> LedgerError:
        cause = self._cause(error)
        if isinstance(error, errors.UndefinedTable | errors.UndefinedColumn):
            return (
                self._damaged(cause)
                if self._has_events or "log_head" not in cause
                else self.no_ledger()
            )
        if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
            return self._damaged(cause)
        if isinstance(error, errors.InsufficientPrivilege | errors.InvalidSchemaName):
            remedy = (
                "Connect as a role that may do this: the owner for setup, restore and staff;"
                " a clerk for booking, even in a dry run."
            )
            return Refused(Problem(cause, remedy, self.name))
        if isinstance(error, psycopg.DataError) and "NUL" in cause:
            return not_text()
        if isinstance(error, errors.ReadOnlySqlTransaction):
            remedy = "Connect to the primary server, as a role that may write."
            return Refused(Problem(f"this connection is read-only: {cause}", remedy, self.name))
        if isinstance(error, psycopg.OperationalError) or not self._driver:
            remedy = "Check the server, its disk and your login, then run the command again."
            return Unavailable(Problem(cause, remedy, self.name))
        is_about_a_row = isinstance(error, psycopg.IntegrityError | psycopg.DataError)
        return self._unexplained(cause, is_about_a_row=is_about_a_row)

    def _cause(self, error: psycopg.Error) -> str:
        message = error.diag.message_primary or str(error).partition("\n")[0]
        return " ".join(message.removeprefix("connection failed: ").split())


@lru_cache(maxsize=512)
def _native(statement: str) -> str:
    return statement.replace("%", "%%").replace("?", "%s")


def is_keyword(word: str) -> bool:
    """Whether a connection string may set this."""
    return any(option.keyword.decode() == word.lower() for option in Conninfo.parse(b""))


def _check_schema_name(schema: str) -> None:
    if "%" in schema or not schema.isprintable():
        raise refusal("the schema's name holds a % or an unprintable character", "Choose another.")
    if len(schema.encode()) > _MOST_NAME_BYTES:
        raise refusal("the schema's name is too long", f"Keep it to {_MOST_NAME_BYTES} bytes.")
    if schema.startswith("pg_") or schema in ("$user", "information_schema"):
        remedy = words("Give ", parameter("schema"), " another name.")
        raise refusal(f"PostgreSQL keeps the name {schema} for itself", remedy)


def _unreadable() -> Refused:
    return refusal(
        "the PostgreSQL address cannot be read",
        "Write postgresql://user@host:port/database. Keep the password in ~/.pgpass,"
        " or percent-encode its special characters. For a file with = in its name, write ./NAME.",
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
    return settings


def _with_service(settings: dict[str, Any]) -> dict[str, Any]:
    """A service file outranks the PG variables in libpq, and psycopg has it the other way round.

    So libpq is asked what it would connect to.
    """
    if "service" not in settings and "PGSERVICE" not in os.environ:
        return settings
    attempt = PGconn.connect_start(make_conninfo(**settings).encode())
    try:
        found = {option.keyword: option.val for option in attempt.info if option.val is not None}
    finally:
        attempt.finish()
    return {name.decode(): value.decode() for name, value in found.items()} | settings


def _with_defaults(settings: dict[str, Any]) -> dict[str, Any]:
    defaults = {"fallback_application_name": "pitledger", **_KEEPALIVES}
    if "PGCONNECT_TIMEOUT" not in os.environ:
        defaults["connect_timeout"] = _CONNECT_SECONDS
    return {**defaults, **settings, "client_encoding": "utf8"}
