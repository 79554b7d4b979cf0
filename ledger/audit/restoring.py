"""Filling an empty ledger from an archive."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from domain.problems import Damaged, LedgerError, Problem, Refused
from ledger.audit.archives import ANOTHER_COPY, ArchiveReader
from ledger.audit.hashes import open_log, rehash
from ledger.audit.inspection import Inspection
from ledger.audit.results import LogState
from ledger.results import Progress
from ledger.store.application import StoredRow
from ledger.store.connection import Connection, Head
from ledger.store.log import PAGE_EVENTS, Log
from ledger.store.sqlite import SQLiteConnection, scratch_read_models


def restore(db: Connection, path: Path, progress: Progress) -> LogState:
    """The archive is read twice: for its hashes before the database is touched, then to book it."""
    if path.exists() and not path.is_file():
        remedy = "Give the file that pitledger archive wrote."
        raise Refused(Problem("this is not a regular file", remedy, str(path)))
    archive = ArchiveReader(path)
    for page in archive.pages():
        progress(page[-1][0], 0)
    size, root = archive.frontier.size, archive.frontier.root
    with _leaving_no_empty_file(db), db.writing(creating=True) as head:
        if head.position:
            _require_same_log(db, head, root, progress)
            return LogState(size, root.hex(), 0)
        log = Log(db, head)
        log.require_whole_tail()
        _book(log, path, size, progress)
        if log.frontier.root != root:
            raise Damaged(Problem("the file changed while it was read", ANOTHER_COPY, str(path)))
    return LogState(size, root.hex(), size)


def _book(log: Log, path: Path, size: int, progress: Progress) -> None:
    unstored: list[StoredRow] = []

    def pages() -> Iterator[list[StoredRow]]:
        for page in ArchiveReader(path).pages():
            unstored.extend(page)
            yield page

    with scratch_read_models() as scratch, log.db.explaining():
        inspection = Inspection(scratch, into=log.db)
        try:
            for booking in inspection.take(pages()):  # a row is stored only once it has passed
                if booking.last_position - log.position >= PAGE_EVENTS:
                    passed = booking.last_position - log.position
                    log.append_rows(unstored[:passed])
                    del unstored[:passed]
                    progress(log.position, size)
        except Damaged as error:
            cause, line = error.problems[0].cause, error.problems[0].line
            raise Damaged(Problem(cause, ANOTHER_COPY, str(path), line)) from None
        log.append_rows(unstored)
        log.finish(inspection.recorded_at)


def _require_same_log(db: Connection, head: Head, root: bytes, progress: Progress) -> None:
    """Repeating a restore is harmless, but must not pass a damaged ledger off as restored."""
    with suppress(Damaged):
        log = open_log(db, head)
        if log.frontier.root == root and rehash(log, progress) == root:
            return
    remedy = "Give --db a new file or an empty database: restore never overwrites."
    cause = f"this ledger is not empty: it has {head.position:,} events"
    raise Refused(Problem(cause, remedy, db.name))


@contextmanager
def _leaving_no_empty_file(db: Connection) -> Iterator[None]:
    """Rolling back removes the tables. On SQLite it leaves the file that was made for them."""
    new_file = db.path if isinstance(db, SQLiteConnection) and not db.path.exists() else None
    try:
        yield
    except BaseException:
        if new_file and new_file.exists():
            with suppress(LedgerError, OSError), db.explaining():
                is_empty = not db.table_names()
                db.close()
                # Its write-ahead log outlives our connection only if someone else has it open.
                if is_empty and not Path(f"{new_file}-wal").exists():
                    new_file.unlink()
        raise
