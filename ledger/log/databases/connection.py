"""What the two databases have in common: transactions and the writers' queue."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from threading import RLock
from time import monotonic
from typing import Any, ClassVar, NamedTuple

from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable, not_text, refusal
from domain.steps import parameter, step, words
from ledger.log.databases.schema import FORMAT_VERSION, Scriptable, migrate
from projections.store.database import Readable, Record
from projections.store.remembered import Remembered

RESTORE = "Keep this copy as evidence, and restore the ledger from an archive or a backup."
_TRY_AGAIN = (
    "Nothing is half stored. Run the command again; if it fails alike, run verify and show"
    " both answers to whoever looks after the database."
)
_LOCK_ATTEMPT_SECONDS = 0.25  # short, so that Ctrl-C is felt while waiting


class RowRefused(Unavailable):
    """The database rejected a row. A replay will show whether the log is damaged."""


class Head(NamedTuple):
    """Where the log ends."""

    format_version: int
    position: int
    frontier: bytes
    recorded_at: str


class Connection(Scriptable):
    """A lazily opened connection. It answers statements only inside a transaction."""

    driver_error: ClassVar[type[Exception]]
    name: str  # safe to print
    wait_seconds: float = 60
    notify: Callable[[str], None] | None = None

    def __init__(self) -> None:
        self._one_thread = RLock()
        self._is_busy = False
        self._close_is_due = False
        self._snapshot: Head | None = None
        self._remembered: Remembered | None = None  # only inside a snapshot

    @abstractmethod
    def _disconnect(self) -> None: ...

    @abstractmethod
    def reopener(self) -> Callable[[], "Connection"]:
        """What a worker process calls for a connection of its own to the same ledger."""

    @abstractmethod
    def _begin_reading(self) -> None: ...

    @abstractmethod
    def _try_to_begin_writing(self, seconds: float, *, creating: bool) -> bool:
        """Begin a transaction that holds the writers' lock, unless another writer keeps it."""

    @abstractmethod
    def _end(self, *, commit: bool) -> None: ...

    @abstractmethod
    def _explain(self, error: Any) -> LedgerError: ...

    def load(self, table: str, records: Iterable[Record]) -> None:
        """Insert rows that take time to make. A server stores the first while we make the next."""
        if made := list(records):
            self.insert(table, made)

    def value(self, statement: str, *parameters: object) -> Any:
        rows = self.rows(statement, *parameters)
        return rows[0][0] if rows else None

    @property
    def readable(self) -> Readable:
        """In a snapshot, a question that is asked again is answered from memory."""
        return self._remembered or self

    def over(self, *tables: Any) -> Readable:
        return self.readable

    def close(self) -> None:
        """Wait for another thread's transaction. Inside this thread's own, close when it ends."""
        with self._one_thread:
            self._close_is_due = self._is_busy
            if not self._is_busy:
                self._disconnect()

    def rest(self) -> None:
        """Call this between transactions, before a long wait, to let go of the database's files."""

    @contextmanager
    def reading(self) -> Iterator[Head]:
        """One snapshot, which neither blocks a writer nor waits for one."""
        with self._one_thread:
            if self._snapshot is not None:  # a call made while looping over another's results
                yield self._snapshot
                return
            with self._transaction(self._begin_reading, commit=False) as self._snapshot:
                try:
                    self._remembered = Remembered(self)
                    yield self._snapshot
                finally:
                    self._snapshot = self._remembered = None

    def writing(self, *, creating: bool = False, keep: bool = True) -> AbstractContextManager[Head]:
        """Take the writers' lock, and hold it until the transaction commits or rolls back."""
        return self._transaction(lambda: self._queue(creating=creating), commit=keep)

    def no_ledger(self) -> Refused:
        remedy = words(
            "Check ",
            parameter("target"),
            ", or create the ledger with: ",
            step("setup", "house.toml"),
        )
        return Refused(Problem("there is no ledger here", remedy, self.name))

    def replaced(self) -> Unavailable:
        cause = "the ledger was moved, deleted or replaced while it was in use"
        remedy = "Find the ledger that is meant, verify it, and book the latest work there again."
        return Unavailable(Problem(cause, remedy, self.name))

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except self.driver_error as error:
            raise _interruption_behind(error) or self._explain(error) from None
        except UnicodeEncodeError:
            raise not_text() from None

    @contextmanager
    def _transaction(self, begin: Callable[[], None], *, commit: bool) -> Iterator[Head]:
        with self._one_thread:
            if self._is_busy:
                remedy = "Let that call finish first, or open a second Ledger."
                raise refusal("this Ledger is in the middle of another call", remedy)
            try:
                self._is_busy = True
                with self.explaining():  # before the rollback clears the evidence away
                    begin()
                    yield self._head()
                    self._end(commit=commit)
            except BaseException:
                with suppress(self.driver_error):
                    self._end(commit=False)
                raise
            finally:
                self._is_busy = False
                if self._close_is_due:
                    self.close()

    def _queue(self, *, creating: bool) -> None:
        deadline, notify = monotonic() + self.wait_seconds, self.notify
        attempt = min(self.wait_seconds, _LOCK_ATTEMPT_SECONDS)
        while not self._try_to_begin_writing(attempt, creating=creating):
            if monotonic() >= deadline:
                raise self._still_busy()
            if notify:
                notify(f"waiting up to {self.wait_seconds:g} seconds for another writer")
                notify = None
        if creating and "log_head" not in (tables := self.table_names()):
            self._create(tables)

    def _create(self, tables: set[str]) -> None:
        if tables:
            remedy = "Give the ledger a file or a schema of its own."
            raise Refused(Problem("this database holds something else", remedy, self.name))
        migrate(self, 0)

    def _head(self) -> Head:
        rows = self.rows("SELECT * FROM log_head")
        version = rows[0][0] if len(rows) == 1 else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            cause = f"the ledger is in format {version}, newer than this program's {FORMAT_VERSION}"
            raise Refused(Problem(cause, "Upgrade pitledger.", self.name))
        if not version or [*map(type, rows[0])] != [int, int, bytes, str] or version < 1:
            cause = "the record of where the log ends is missing or altered"
            raise Damaged(Problem(cause, RESTORE, self.name))
        return Head._make(rows[0])

    def _still_busy(self) -> Unavailable:
        cause = f"another writer was still busy after {self.wait_seconds:g} seconds"
        remedy = words("Run the command again, or give ", parameter("wait"), " more seconds.")
        return Unavailable(Problem(cause, remedy, self.name))

    def _outside_transaction(self) -> Unavailable:
        return Unavailable(Problem("the transaction ended early", _TRY_AGAIN, self.name))

    def _unexplained(self, cause: str, *, is_about_a_row: bool) -> Unavailable:
        """An error from the database with no known cause. It does not prove the ledger damaged."""
        kind = RowRefused if is_about_a_row else Unavailable
        return kind(Problem(f"the database answered: {cause}", _TRY_AGAIN, self.name))

    def _damaged(self, cause: str) -> Damaged:
        remedy = (
            "Run verify. If the log is whole, rebuild mends the rest; if not, restore a backup."
        )
        return Damaged(Problem(cause, remedy, self.name))


def _interruption_behind(error: BaseException | None) -> KeyboardInterrupt | None:
    """The Ctrl-C, if any, that caused a driver's error in the middle of a statement."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error
