"""SQLite: one file, in write-ahead mode so that readers never wait."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable, refusal
from domain.steps import parameter, words
from ledger.log.databases.connection import RESTORE, Connection, Head
from ledger.log.databases.sqlite_file import LedgerFile, file_uri, is_on_share
from projections.models import definitions
from projections.store.database import Record, marks

_LEAST_VERSION = (3, 35)
_CACHE_KIB = 32_000
_WORKER_CACHE_KIB = 500  # it reads each page once
_MOST_WAL_BYTES = 16_000_000  # a hand changes some 40 pages
_STATEMENTS_KEPT = 1024  # prepared; a night's reports use more than the usual 128
_ROWS_A_STATEMENT = (64, 16, 4, 1)  # few sizes, so that each stays prepared
_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")
_ALTERED_TABLE = r"no such (table|column)|table \w+ has (\d+ columns|no column)"
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")


class SQLiteConnection(Connection):
    dialect = "sqlite"
    driver_error = sqlite3.Error

    def __init__(self, path: Path, cache_kib: int = _CACHE_KIB) -> None:
        super().__init__()
        self._cache_kib = cache_kib
        self.name = str(path)
        self._file = LedgerFile(path)
        self._driver: sqlite3.Connection | None = None
        self._unlocked_stamp: tuple[int, ...] | None = None  # of a file being read without locks
        self._is_alone = False  # with the file locked against all others, for one transaction
        self._is_writing = False
        self._left_at: tuple[int, bytes] | None = None  # the last event before a rest, and its hash

    @property
    def driver(self) -> sqlite3.Connection:
        # After some errors SQLite rolls back by itself, and would commit each later statement.
        if self._driver is None or not self._driver.in_transaction:
            raise self._outside_transaction()
        return self._driver

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        return self.driver.execute(statement, parameters).fetchall()

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        return self.driver.execute(statement, parameters)

    def execute(self, statement: str, *parameters: object) -> None:
        self.driver.execute(statement, parameters)

    def execute_many(self, statement: str, records: Sequence[Record]) -> None:
        self.driver.executemany(statement, records)

    def insert(self, table: str, records: Sequence[Record], on_conflict: str = "") -> None:
        # Many rows to a statement is about twice as quick as executemany.
        width, row = len(records[0]), f"({marks(records[0])})"
        blobs = [column for column, value in enumerate(records[0]) if type(value) is bytes]
        start = 0
        for size in _ROWS_A_STATEMENT:
            while len(records) - start >= size:
                values = list(chain.from_iterable(records[start : start + size]))
                for column in blobs:  # sqlite3 binds bytes only after a slow search for an adapter
                    values[column::width] = map(bytearray, values[column::width])
                self.driver.execute(_insertion(table, row, size, on_conflict), values)
                start += size

    def run_script(self, script: str) -> None:
        # Not executescript, which would commit first.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.driver.execute(statement)
                statement = ""

    def reopener(self) -> Callable[[], Connection]:
        return partial(SQLiteConnection, self._file.path, _WORKER_CACHE_KIB)

    def table_names(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='table'")}

    def view_names(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='view'")}

    def rest(self) -> None:
        """Close the connection. The last one to close empties the write-ahead log into the file."""
        with self._one_thread:
            self._require_same_files()
            if self._driver is not None:
                with self.reading() as head:
                    left_at = head.position, self._hash_at(head.position)
                self._disconnect()
                self._left_at = left_at
                with suppress(OSError):
                    self._file.watch()

    def _head(self) -> Head:
        head, left_at, self._left_at = super()._head(), self._left_at, None
        if left_at and self._hash_at(left_at[0]) != left_at[1]:  # a copy was written over it
            raise self.replaced()
        return head

    def _hash_at(self, position: int) -> Any:
        query = "SELECT leaf_hash FROM pitledger_events WHERE notification_id = ?"
        return self.value(query, position)

    def _disconnect(self) -> None:
        if self._driver is not None:
            with suppress(sqlite3.Error, OSError):
                if self._file.has_moved() and self._file.wal_is_ours():  # commits stayed behind
                    self._driver.rollback()
                    self._driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._driver.close()
        self._driver, self._left_at, self._is_alone = None, None, False
        self._file.stop_watching()

    def _connected(self, wait_seconds: float) -> sqlite3.Connection:
        self._require_same_files()
        if self._driver is None:
            if not self._file.exists():
                raise self.no_ledger()
            # Machines cannot share the memory that a write-ahead log is indexed in.
            self._is_alone |= is_on_share(self._file.real)
            self._file.watch()
            self._driver = self._open()
        self._driver.execute(f"PRAGMA busy_timeout = {int(wait_seconds * 1000)}")
        return self._driver

    def _open(self) -> sqlite3.Connection:
        if self._file.is_writable():
            mode = "rw"
        elif self._file.beside("-wal").exists():
            mode = "ro"
        else:
            # SQLite's locks need files beside the ledger. This reader either cannot make them, or
            # would leave ones that lock the owner out. So it takes none, and checks afterwards.
            mode, self._unlocked_stamp = "ro&immutable=1", self._file.stamp()
        driver = _open_driver(f"{file_uri(self._file.real)}?mode={mode}")
        try:
            if self._is_alone and mode == "rw":
                # Two connections that both waited would block each other.
                driver.execute("PRAGMA busy_timeout = 0")
                driver.execute("PRAGMA locking_mode = EXCLUSIVE")
            driver.execute("PRAGMA synchronous = FULL")
            driver.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive
            driver.execute(f"PRAGMA cache_size = -{self._cache_kib}")
            driver.execute("PRAGMA wal_autocheckpoint = 0")  # see _checkpoint
            driver.execute(f"PRAGMA journal_size_limit = {_MOST_WAL_BYTES}")
        except sqlite3.Error:
            driver.close()
            raise
        return driver

    def _require_same_files(self) -> None:
        if self._file.has_moved():
            self._disconnect()
            raise self.replaced()

    def _checkpoint(self) -> None:
        """Fold a long write-ahead log into the ledger, holding the writers' lock meanwhile.

        Left to itself SQLite does so without the lock, and up to version 3.51.2 it can then lose
        what another process commits at that moment: https://sqlite.org/wal.html#walresetbug
        """
        with suppress(sqlite3.Error, OSError):  # the commit stands, and the next one tries again
            if self._driver is None or self._file.wal_bytes() <= _MOST_WAL_BYTES:
                return
            self._driver.execute("BEGIN IMMEDIATE")
            try:
                with closing(self._open()) as second:
                    second.execute("PRAGMA wal_checkpoint(PASSIVE)")
            finally:
                self._driver.rollback()

    def _begin_reading(self) -> None:
        self._is_writing = False
        try:
            self._wait_to_read()
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
                raise
            self._disconnect()
            self._is_alone = True  # which needs no room on the disk
            self._wait_to_read()

    def _wait_to_read(self) -> None:
        deadline = monotonic() + self.wait_seconds
        while not self._try_to_begin("BEGIN", self.wait_seconds):
            if monotonic() >= deadline:
                raise self._still_busy()

    def _try_to_begin_writing(self, seconds: float, *, creating: bool) -> bool:
        self._is_writing = True
        if creating and not self._file.is_new and not self._file.try_to_create():
            sleep(min(seconds, 0.02))
            return False
        return self._try_to_begin("BEGIN IMMEDIATE", seconds, creating=creating)

    def _try_to_begin(self, statement: str, seconds: float, *, creating: bool = False) -> bool:
        try:
            driver = self._connected(min(seconds, 3600))
            if creating and not driver.execute("SELECT 1 FROM sqlite_master").fetchall():
                driver.execute("PRAGMA journal_mode = WAL")
            driver.execute(statement)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(_BUSY):
                raise
            if self._is_alone:
                self._disconnect()
            sleep(0.005)  # some refusals come at once, without SQLite's own wait
            return False
        self._file.watch_wal()
        return True

    def _end(self, *, commit: bool) -> None:
        if commit:
            self._commit()
        elif self._file.is_new:
            self._disconnect()
            self._file.remove_new()
        elif self._unlocked_stamp is not None:
            self._finish_unlocked_read()
        elif self._driver is not None:
            self._driver.rollback()
        if self._is_alone:
            self._disconnect()
        self._file.creation.close()

    def _commit(self) -> None:
        self._require_same_files()
        # Cleared first: a Ctrl-C just after the commit must not remove the file.
        was_new, self._file.is_new = self._file.is_new, False
        try:
            self.execute("COMMIT")
        except sqlite3.Error:
            self._file.is_new = was_new
            raise
        self._require_same_files()
        if not self._is_alone:
            self._checkpoint()

    def _finish_unlocked_read(self) -> None:
        stamp, self._unlocked_stamp = self._unlocked_stamp, None
        self._disconnect()  # it would go on trusting the pages that it has read
        if stamp != self._file.stamp():
            cause = "the ledger was written to while you were reading it without a lock"
            remedy = "Run the command again, or read a copy."
            raise Unavailable(Problem(cause, remedy, self.name))

    def _explain(self, error: sqlite3.Error) -> LedgerError:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_NOTADB":
            remedy: str = words("Give ", parameter("target"), " the file that setup made.")
            return Refused(Problem("this file is not a ledger", remedy, self.name))
        if str(error) == "no such table: log_head" and not self._has_events():
            return self.no_ledger()
        if code.startswith(("SQLITE_READONLY", "SQLITE_PERM")):
            remedy = "Use an account that may write to the file and its folder."
            return Refused(Problem("the ledger is read-only for you", remedy, self.name))
        if self._is_about_temporary_files(code):
            return _no_temporary_room(error)
        if code.startswith((*_NO_ROOM, *_BUSY)):
            remedy = "Check the disk's free space and the file's permissions, then run it again."
            return Unavailable(Problem(str(error), remedy, self.name))
        if code.startswith("SQLITE_CORRUPT"):
            return Damaged(Problem(str(error), RESTORE, self.name))
        if re.match(_ALTERED_TABLE, str(error)):
            return self._damaged(str(error))
        return self._unexplained(str(error), is_about_a_row=_is_about_a_row(error))

    def _is_about_temporary_files(self, code: str) -> bool:
        """SQLite does not say which file failed, and a large sort spills into one of those."""
        if not self._is_writing:
            return code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
        return code == "SQLITE_FULL" and self._file.has_room()

    def _has_events(self) -> bool:
        with suppress(sqlite3.Error):
            return "pitledger_events" in self.table_names()
        return False


def _open_driver(uri: str) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _LEAST_VERSION:
        least = ".".join(map(str, _LEAST_VERSION))
        cause = (
            f"this Python has SQLite {sqlite3.sqlite_version}, and pitledger needs {least} or later"
        )
        raise refusal(cause, "Install pitledger under a newer Python, such as python.org's.")
    return sqlite3.connect(
        uri,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=_STATEMENTS_KEPT,
    )


def _is_about_a_row(error: sqlite3.Error) -> bool:
    return isinstance(error, sqlite3.IntegrityError | sqlite3.DataError) or "overflow" in str(error)


def _no_temporary_room(error: sqlite3.Error) -> Unavailable:
    remedy = "Free some space there, or set TMPDIR (TMP on Windows) to a roomier folder."
    return Unavailable(Problem(str(error), remedy, "the folder for temporary files"))


@cache
def _insertion(table: str, row: str, rows: int, on_conflict: str) -> str:
    return f"INSERT OR FAIL INTO {table} VALUES {','.join([row] * rows)} {on_conflict}"


@cache
def _holding(script: str) -> sqlite3.Connection:
    """A database with these empty tables. Copying it is far quicker than creating them again."""
    empty = _open_driver(":memory:")
    empty.executescript(script)
    return empty


class _Scratch(SQLiteConnection):
    def __init__(self) -> None:
        super().__init__(Path("temporary storage"))
        self._driver = _open_driver("")  # spills to a nameless temporary file
        self._driver.execute("PRAGMA journal_mode = OFF")
        self._driver.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        _holding(definitions()).backup(self._driver)  # it fits in the cache, so needs no room
        self._driver.execute("BEGIN")

    def _explain(self, error: sqlite3.Error) -> LedgerError:
        if getattr(error, "sqlite_errorname", "").startswith(_NO_ROOM):
            return _no_temporary_room(error)
        return super()._explain(error)


@contextmanager
def scratch_read_models() -> Iterator[Connection]:
    """Empty read models that vanish afterwards, for replaying into without touching the ledger."""
    with closing(_Scratch()) as scratch, scratch.explaining():
        yield scratch
