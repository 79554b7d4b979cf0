"""Filling an empty ledger from an archive, in one transaction that commits only if all is sound."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from domain.problems import Damaged, Problem, Refused
from domain.steps import parameter, words
from ledger.audit.archives import ANOTHER_COPY, ArchiveReader
from ledger.audit.inspection import Inspection
from ledger.audit.results import LogState
from ledger.audit.signatures import check_signatures
from ledger.log.databases.connection import Connection, Head
from ledger.log.databases.sqlite import scratch_read_models
from ledger.log.log import PAGE_EVENTS, StoredRow
from ledger.log.recorder import LogRecorder
from ledger.log.rehashing.hashes import open_log, rehash
from ledger.progress import Progress


def restore(db: Connection, path: Path, progress: Progress) -> LogState:
    archive = ArchiveReader(path)
    with db.writing(creating=True) as head:
        if head.position:
            _require_same_log(db, head, archive, progress)
        else:
            try:
                _book(LogRecorder(db, head), archive, progress)
            except Damaged as error:
                cause, line = error.problems[0].cause, error.problems[0].line
                raise Damaged(Problem(cause, ANOTHER_COPY, str(path), line)) from None
    size = archive.frontier.size
    return LogState(size, archive.frontier.root.hex(), size - head.position)


def _book(log: LogRecorder, archive: ArchiveReader, progress: Progress) -> None:
    """A row is stored only once it has passed, so the database never meets a bad one."""
    unstored: list[StoredRow] = []

    def pages() -> Iterator[list[StoredRow]]:
        for page in archive.pages():
            unstored.extend(page)
            yield page

    with scratch_read_models() as scratch, log.db.explaining():
        inspection = Inspection(scratch, into=log.db)
        for booking in inspection.take(pages()):
            if (passed := booking.last_position - log.position) >= PAGE_EVENTS:
                log.append_rows(unstored[:passed])
                del unstored[:passed]
                progress(log.position, 0)
        log.append_rows(unstored)
        log.finish(inspection.succession.recorded_at)
        check_signatures(log)


def _require_same_log(
    db: Connection, head: Head, archive: ArchiveReader, progress: Progress
) -> None:
    """Repeating a restore is harmless, but must not pass a damaged ledger off as restored."""
    for page in archive.pages():
        progress(page[-1][0], 0)
    root = archive.frontier.root
    with suppress(Damaged):
        log = open_log(db, head)
        if log.frontier.root == root and rehash(log, progress) == root:
            return
    cause = f"this ledger is not empty: it has {head.position:,} events"
    remedy = words(
        "Give ", parameter("target"), " a new file or an empty database: restore never overwrites."
    )
    raise Refused(Problem(cause, remedy, db.name))
