"""Replaying the log into read models: the ledger's own, or a scratch copy for a past moment."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from domain.problems import Problem, Refused
from ledger.log.connection import Connection, Head
from ledger.log.hashes import open_log, rehashed_pages
from ledger.log.held_writes import HeldWrites, Write, make_writes
from ledger.log.log import PAGE_EVENTS, Log, StoredRow, bookings_in, log_damage
from ledger.log.schema import FORMAT_VERSION, is_current, migrate, missing_read_models
from ledger.log.sqlite import scratch_read_models
from ledger.results import Progress
from ledger.workers import through
from projections.database import Database
from projections.projector import Projector

_Pages = Iterator[list[StoredRow]]


def _replay(pages: _Pages, into: Database, total: int, progress: Progress) -> int:
    """Empty the read models and fill them again. Returns the position reached."""
    reached = 0
    with through(_folded, pages, worthwhile=total > PAGE_EVENTS) as stretches:
        for reached, writes in stretches:
            make_writes(writes, into)
            progress(reached, total)
    return reached


def _folded(pages: _Pages) -> Iterator[tuple[int, list[Write]]]:
    held = HeldWrites()
    projector = Projector(held)
    projector.start_over()
    reached = 0
    for booking in bookings_in(pages):
        if booking.position != reached + 1:
            raise log_damage(reached + 1, "the event is missing")
        projector.apply(booking)
        reached = booking.last_position
        if held:
            yield reached, held.take()
    projector.finish()
    yield reached, held.take()


def rebuild(db: Connection, head: Head, progress: Progress) -> Head:
    """Inside a write. A ledger of an earlier format or layout is upgraded on the way."""
    if missing_read_models(db) or not is_current(db, head.format_version):
        _require_owner(db)
        migrate(db, head.format_version)
    _replay_whole(Log(db, head), db, progress)
    return head._replace(format_version=FORMAT_VERSION)


def _require_owner(db: Connection) -> None:
    owns = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'log_head'::regclass"
    if db.dialect == "postgresql" and not db.value(owns):
        cause = "the ledger's tables must be upgraded for this release, and you may not change them"
        raise Refused(Problem(cause, "Its owner must run: pitledger rebuild", db.name))


def _replay_whole(log: Log, into: Database, progress: Progress) -> None:
    """The hashes are checked on the way, so that an altered event cannot reach the balances."""
    with closing(rehashed_pages(open_log(log.db, log.head), progress)) as pages:
        reached = _replay(pages, into, log.head.position, lambda *_: None)
    if reached != log.head.position:
        raise log_damage(reached + 1, "the booking that starts here is not whole")


@contextmanager
def replayed(log: Log, position: int, progress: Progress) -> Iterator[Database]:
    """Read models as they stood when a booking ended at this position. The ledger is untouched."""
    with scratch_read_models() as scratch:
        if position == log.head.position:
            _replay_whole(log, scratch, progress)
        else:
            _replay(log.pages(until=position), scratch, position, progress)
        yield scratch
