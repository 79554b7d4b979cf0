"""Replaying the log into read models: the ledger's own, or a scratch copy for a past moment."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from domain.problems import Problem, Refused
from domain.steps import step, words
from ledger.log.databases.connection import Connection, Head
from ledger.log.databases.schema import (
    FORMAT_VERSION,
    is_current,
    may_migrate,
    migrate,
    missing_read_models,
)
from ledger.log.databases.sqlite import scratch_read_models
from ledger.log.log import Log, StoredRow, whole_bookings_in
from ledger.log.rehashing.hashes import open_log
from ledger.log.rehashing.held_writes import HeldWrites, Write, make_writes
from ledger.log.rehashing.ranges import over_ranges
from ledger.progress import Progress
from projections.models import READ_MODELS
from projections.store.database import Database
from projections.store.projector import Projector
from projections.store.summing import Summing


def _replay(log: Log, into: Database, position: int, progress: Progress) -> None:
    """Empty the read models and fill them again. Each event's hash is checked first."""
    Projector(into, READ_MODELS).start_over()
    summing = Summing(into, READ_MODELS)
    with closing(over_ranges(open_log(log.db, log.head), _folded, progress, position)) as writes:
        make_writes(writes, summing)
    summing.flush()


def _folded(pages: Iterator[list[StoredRow]], after: int) -> Iterator[Write]:
    """The writes to the read models for one range of the log.

    Folds never query, so ranges can be folded in any order.
    """
    held = HeldWrites()
    projector = Projector(held, READ_MODELS)
    for booking in whole_bookings_in(pages, after):
        projector.apply(booking)
    projector.finish()
    yield from held.take()


def rebuild(db: Connection, head: Head, progress: Progress) -> Head:
    """Refill the read models, upgrading an older ledger first. A write must be open."""
    if missing_read_models(db) or not is_current(db, head.format_version):
        _require_owner(db)
        migrate(db, head.format_version)
    _replay(Log(db, head), db, head.position, progress)
    return head._replace(format_version=FORMAT_VERSION)


def _require_owner(db: Connection) -> None:
    if not may_migrate(db):
        cause = "the ledger's tables must be upgraded for this release, and you may not change them"
        raise Refused(Problem(cause, words("Its owner must run: ", step("rebuild")), db.name))


@contextmanager
def replayed(log: Log, position: int, progress: Progress) -> Iterator[Connection]:
    """Read models as they stood when a booking ended at this position. The ledger is untouched."""
    with scratch_read_models() as scratch:
        _replay(log, scratch, position, progress)
        yield scratch
