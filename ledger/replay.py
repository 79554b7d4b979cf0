"""Replaying the log into read models: the ledger's own, or a scratch copy for a past moment."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from domain.house import House
from ledger.audit.hashes import open_log, rehashed_pages
from ledger.log.application import StoredRow
from ledger.log.connection import Connection
from ledger.log.held_writes import HeldWrites, Write, make_writes
from ledger.log.log import PAGE_EVENTS, Log, bookings_in, log_damage
from ledger.log.sqlite import scratch_read_models
from ledger.results import Progress
from ledger.workers import through
from projections.books import Books
from projections.database import Database
from projections.folds.projector import Projector
from projections.house import load_house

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
    for booking in bookings_in(pages, for_sums=True):
        if booking.position != reached + 1:
            raise log_damage(reached + 1, "the event is missing")
        projector.apply(booking)
        reached = booking.last_position
        if held:
            yield reached, held.take()
    projector.finish()
    yield reached, held.take()


def rebuild(db: Connection, progress: Progress) -> int:
    """The hashes are checked on the way, so that an altered event cannot reach the balances."""
    with db.writing() as head:
        db.restore_read_models()
        with closing(rehashed_pages(open_log(db, head), progress)) as pages:
            reached = _replay(pages, db, head.position, lambda *_: None)
        if reached != head.position:
            raise log_damage(reached + 1, "the booking that starts here is not whole")
    return reached


@contextmanager
def books_as_of(log: Log, today: House, position: int, progress: Progress) -> Iterator[Books]:
    """The books as they stood when a booking ended at this position."""
    with scratch_read_models() as scratch:
        reached = _replay(log.pages(until=position), scratch, position, progress)
        yield Books(scratch, load_house(scratch) or House(today.casino, {}), reached)
