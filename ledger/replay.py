"""Replaying the log into read models: the ledger's own, or a scratch copy for a past moment."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from domain.booking import Booking
from domain.house import House
from ledger.audit.hashes import open_log, rehashed_pages
from ledger.results import Progress
from ledger.store.connection import Connection
from ledger.store.log import Log, bookings_in, log_damage
from ledger.store.sqlite import scratch_read_models
from projections.books import Books
from projections.database import Database
from projections.folds.projector import Projector
from projections.house import load_house


def replay(bookings: Iterable[Booking], into: Database, total: int, progress: Progress) -> int:
    """Empty the read models and fill them again. Returns the position reached."""
    projector = Projector(into)
    projector.start_over()
    reached = 0
    for booking in bookings:
        if booking.position != reached + 1:
            raise log_damage(reached + 1, "the event is missing")
        projector.apply(booking)
        reached = booking.last_position
        progress(reached, total)
    projector.finish()
    return reached


def rebuild(db: Connection, progress: Progress) -> int:
    """The hashes are checked on the way, so that an altered event cannot reach the balances."""
    with db.writing() as head:
        db.restore_read_models()
        with closing(rehashed_pages(open_log(db, head), progress)) as pages:
            reached = replay(bookings_in(pages, for_sums=True), db, head.position, lambda *_: None)
        if reached != head.position:
            raise log_damage(reached + 1, "the booking that starts here is not whole")
    return reached


@contextmanager
def books_as_of(log: Log, today: House, position: int, progress: Progress) -> Iterator[Books]:
    """The books as they stood when a booking ended at this position."""
    bookings = bookings_in(log.pages(until=position), for_sums=True)
    with scratch_read_models() as scratch:
        reached = replay(bookings, scratch, position, progress)
        yield Books(scratch, load_house(scratch) or House(today.casino, {}), reached)
