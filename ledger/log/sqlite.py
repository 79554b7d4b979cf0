"""SQLite: one file, in write-ahead mode so that readers never wait."""

import os
import sqlite3
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from time import sleep

from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable
from ledger.log.connection import RESTORE, Connection
from projections.database import Record, marks
from projections.models import definitions

_CACHE_KIB = 32_000
_ROWS_A_STATEMENT = (250, 16, 1)  # few sizes, so that each stays prepared
_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")


class SQLiteConnection(Connection):
    dialect = "sqlite"
    driver_error = sqlite3.Error

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self.name = str(path)
        self._driver: sqlite3.Connection | None = None
        self._unlocked_stamp: tuple[int, ...] | None = None  # of a file being read without locks
        self._creation = ExitStack()  # holds the folder while a file that we made is still empty
        self._is_new = False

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
        width, row = len(records[0]), f"({marks(records[0])})"
        blobs = [column for column, value in enumerate(records[0]) if type(value) is bytes]
        start = 0
        for size in _ROWS_A_STATEMENT:
            while len(records) - start >= size:
                values = list(chain.from_iterable(records[start : start + size]))
                for column in blobs:  # sqlite3 binds bytes only after a slow search for an adapter
                    values[column::width] = map(bytearray, values[column::width])
                self.driver.execute(_insertion(table, row, size), values)
                start += size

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

    def view_names(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='view'")}

    def close(self) -> None:
        if self._driver is not None:
            self._driver.close()
            self._driver = None

    def _open(self) -> sqlite3.Connection:
        self._require_file()
        real, stamp = self.path.resolve(), self._stamp()
        if os.access(real, os.W_OK) and os.access(real.parent, os.W_OK):
            mode = "rw"
        elif Path(f"{real}-wal").exists():
            mode = "ro"
        else:
            # SQLite's locks need files beside the ledger. This reader either cannot make them, or
            # would leave ones that lock the owner out. So it takes none, and checks afterwards.
            mode, self._unlocked_stamp = "ro&immutable=1", stamp
        driver = sqlite3.connect(
            f"{real.as_uri()}?mode={mode}", uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            driver.execute("PRAGMA synchronous = FULL")
            driver.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive
            driver.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            driver.execute("PRAGMA wal_autocheckpoint = 4000")  # a hand changes some 40 pages
            driver.execute("PRAGMA journal_size_limit = 20000000")
        except sqlite3.Error:
            driver.close()
            raise
        return driver

    def _require_file(self) -> None:
        try:
            mode = self.path.stat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            raise self.no_ledger() from None
        except OSError as error:
            raise self._file_error(error) from None
        if not stat.S_ISREG(mode):
            cause = (
                f"this is a {'folder' if stat.S_ISDIR(mode) else 'device or pipe'}, not a ledger"
            )
            raise Refused(Problem(cause, "Give --db a file, such as pitledger.db.", self.name))
        if not os.access(self.path, os.R_OK):
            remedy = "Use the account that owns the file, or ask its owner for a copy."
            raise Refused(Problem("permission denied", remedy, self.name))

    def _stamp(self) -> tuple[int, ...]:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return ()

    def _file_error(self, error: OSError) -> LedgerError:
        from ledger.files import file_error

        return file_error(error, self.name)

    def _begin_reading(self) -> None:
        self.execute(f"PRAGMA busy_timeout = {int(min(self.wait_seconds, 3600) * 1000)}")
        self.execute("BEGIN")

    def _try_to_begin_writing(self, seconds: float, *, creating: bool) -> bool:
        if creating and not self._is_new and not self._create_file():
            sleep(min(seconds, 0.02))
            return False
        try:
            self.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
            if creating and not self.table_names():
                self.execute("PRAGMA journal_mode = WAL")
            self.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(_BUSY):
                raise
            sleep(0.005)  # some refusals come at once, without SQLite's own wait
            return False
        return True

    def _create_file(self) -> bool:
        """Make the file unless it exists. False while another is being made in that folder.

        Creators take turns, so that one who fails can remove a file that no other has opened.
        """
        from ledger.files import sync_folder, try_to_lock_folder

        real = Path(os.path.realpath(self.path))
        try:
            if not try_to_lock_folder(real.parent, self._creation):
                return False
            if not real.exists():
                os.close(os.open(real, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
                self._is_new = True
                sync_folder(real.parent)
            elif real.is_file() and not real.stat().st_size:
                with suppress(PermissionError):
                    real.chmod(0o600)
        except OSError as error:
            raise self._file_error(error) from None
        if not self._is_new:
            self._creation.close()
        return True

    def _end(self, *, commit: bool) -> None:
        if commit:
            self._commit()
        elif self._is_new:
            self._remove_new_file()
        elif self._unlocked_stamp is not None:
            self._finish_unlocked_read()
        elif self._driver is not None and self._driver.in_transaction:
            self.execute("ROLLBACK")
        self._creation.close()

    def _commit(self) -> None:
        was_new, self._is_new = self._is_new, False  # a Ctrl-C just after must not remove it
        try:
            self.execute("COMMIT")
        except sqlite3.Error:
            self._is_new = was_new
            raise

    def _remove_new_file(self) -> None:
        self._is_new = False
        self.close()
        real = self.path.resolve()
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(OSError):
                Path(f"{real}{suffix}").unlink()

    def _finish_unlocked_read(self) -> None:
        stamp, self._unlocked_stamp = self._unlocked_stamp, None
        self.close()  # it would go on trusting the pages that it has read
        if stamp != self._stamp():
            cause = "the ledger was written to while you were reading it without a lock"
            remedy = "Run the command again, or read a copy."
            raise Unavailable(Problem(cause, remedy, self.name))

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
        if code.startswith("SQLITE_CORRUPT"):
            return Damaged(Problem(str(error), RESTORE, self.name))
        return self._damaged(str(error))

    def _has_events(self) -> bool:
        try:
            return "pitledger_events" in self.table_names()
        except sqlite3.Error:
            return False
        finally:
            self._unlocked_stamp = None
            self.close()


@cache
def _insertion(table: str, row: str, rows: int) -> str:
    return f"INSERT OR FAIL INTO {table} VALUES {','.join([row] * rows)}"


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
        scratch.run_script(definitions())
        yield scratch
