"""SQLite: one file, in write-ahead mode so that readers never wait."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from time import sleep

from domain.problems import LedgerError, Problem, Refused, Unavailable
from ledger.store.connection import Connection
from projections.database import Record, marks

_CACHE_KIB = 32_000
_ROWS_A_STATEMENT = 200
_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")


class SQLiteConnection(Connection):
    dialect = "sqlite"
    driver_error = sqlite3.Error

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self.name = str(path)
        self._driver: sqlite3.Connection | None = None

    @property
    def driver(self) -> sqlite3.Connection:
        if self._driver is None:
            self._driver = self._open()
        return self._driver

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        return self.driver.execute(statement, parameters).fetchall()

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        return self.driver.execute(statement, parameters)

    def execute(self, statement: str, *parameters: object) -> None:
        self.driver.execute(statement, parameters)

    def execute_many(self, statement: str, records: Sequence[Record]) -> None:
        self.driver.executemany(statement, records)

    def insert(self, table: str, records: Sequence[Record]) -> None:
        # Many rows to a statement is about twice as quick as executemany.
        row = f"({marks(records[0])})"
        whole = len(records) - len(records) % _ROWS_A_STATEMENT
        if whole:
            statement = f"INSERT OR FAIL INTO {table} VALUES {','.join([row] * _ROWS_A_STATEMENT)}"
            for start in range(0, whole, _ROWS_A_STATEMENT):
                values = chain.from_iterable(records[start : start + _ROWS_A_STATEMENT])
                self.driver.execute(statement, tuple(values))
        self.driver.executemany(f"INSERT OR FAIL INTO {table} VALUES {row}", records[whole:])

    def run_script(self, script: str) -> None:
        # Not executescript, which would commit first.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.driver.execute(statement)
                statement = ""

    def table_names(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='table'")}

    def close(self) -> None:
        if self._driver is not None:
            self._driver.close()
            self._driver = None

    def _open(self) -> sqlite3.Connection:
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file raises if access is denied)
            raise self.no_ledger()
        real = self.path.resolve()
        # Nobody can keep a write-ahead log in a folder that is read-only, as an auditor's copy is.
        frozen = not os.access(real.parent, os.W_OK) and not Path(f"{real}-wal").exists()
        mode = "ro&immutable=1" if frozen else "rw" if os.access(real, os.W_OK) else "ro"
        driver = sqlite3.connect(
            f"{real.as_uri()}?mode={mode}", uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            driver.execute("PRAGMA synchronous = FULL")
            driver.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            driver.execute("PRAGMA journal_size_limit = 16777216")
        except sqlite3.Error:
            driver.close()
            raise
        return driver

    def _begin_reading(self) -> None:
        self.execute(f"PRAGMA busy_timeout = {int(min(self.wait_seconds, 3600) * 1000)}")
        self.execute("BEGIN")

    def _try_to_begin_writing(self, seconds: float, *, creating: bool) -> bool:
        try:
            if creating:
                self._create_file()
            self.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
            self.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(_BUSY):
                raise
            sleep(0.005)  # some refusals come at once, without SQLite's own wait
            return False
        return True

    def _create_file(self) -> None:
        from ledger.files import file_error, sync_folder

        try:
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
                sync_folder(self.path.parent)
        except OSError as error:
            raise file_error(error, self.name) from error
        if not self.table_names():
            self.execute("PRAGMA journal_mode = WAL")

    def _end(self, *, commit: bool) -> None:
        if self._driver is not None and self._driver.in_transaction:
            self.execute("COMMIT" if commit else "ROLLBACK")

    def _explain(self, error: sqlite3.Error) -> LedgerError:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_NOTADB":
            remedy = "Give --db the file that pitledger setup made."
            return Refused(Problem("this file is not a ledger", remedy, self.name))
        if str(error) == "no such table: log_head" and not self._has_events():
            return self.no_ledger()
        if code.startswith(("SQLITE_READONLY", "SQLITE_PERM")):
            remedy = "Use an account that may write to the file and its folder."
            return Refused(Problem("the ledger is read-only for you", remedy, self.name))
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", *_BUSY)):
            remedy = "Check the disk's free space and the file's permissions, then run it again."
            return Unavailable(Problem(str(error), remedy, self.name))
        return self._damaged(str(error))

    def _has_events(self) -> bool:
        return "pitledger_events" in self.table_names()


class _Scratch(SQLiteConnection):
    def _open(self) -> sqlite3.Connection:
        driver = sqlite3.connect("", isolation_level=None)  # spills to a nameless temporary file
        driver.execute("PRAGMA journal_mode = OFF")
        driver.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        return driver


@contextmanager
def scratch_read_models() -> Iterator[Connection]:
    """Empty read models that vanish afterwards, for replaying into without touching the ledger."""
    with closing(_Scratch(Path("temporary storage"))) as scratch, scratch.explaining():
        scratch.execute("BEGIN")
        scratch.install("read_models")
        yield scratch
