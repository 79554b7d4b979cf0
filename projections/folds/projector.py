"""Feeds bookings to every read model. Booking, rebuilding and verifying all come through here."""

from collections import defaultdict

from domain import events as ev
from domain.booking import Booking
from projections.database import LAYOUT, READ_MODELS, Writable
from projections.folds import days, findings, house, jackpots, register, totals
from projections.folds.pending import Fold, Pending

_MOST_PENDING_EVENTS = 20_000
_MOST_PENDING_TOTALS = 50_000


def _folds_by_type() -> dict[type[ev.Event], list[Fold]]:
    by_type = defaultdict(list)
    for model in (register, house, findings, jackpots, days, totals):
        for event_type, fold in model.FOLDS.items():
            by_type[event_type].append(fold)
    return dict(by_type)


_FOLDS = _folds_by_type()


class Projector:
    def __init__(self, db: Writable) -> None:
        self._db = db
        self._pending = Pending()
        self._pending_events = 0
        self._totals = totals.Totals()
        self._position: int | None = None

    def start_over(self) -> None:
        # DELETE rather than TRUNCATE, which would block readers on PostgreSQL.
        for table in READ_MODELS:
            self._db.execute(f"DELETE FROM {table}")
        self._db.execute("INSERT INTO projected VALUES (?, 0)", LAYOUT)

    def apply(self, booking: Booking) -> None:
        folds, pending = _FOLDS, self._pending
        for event in (booking.heading, *booking.events):
            if type(event) in folds:
                for fold in folds[type(event)]:
                    fold(event, booking, pending)
        self._totals.add(booking)
        self._position = booking.last_position
        self._pending_events += booking.heading.size
        if self._pending_events >= _MOST_PENDING_EVENTS:
            self.flush()

    def flush_entries(self) -> None:
        """Bring the entries alone up to date."""
        self._pending.flush(self._db, only="entries")

    def flush(self) -> None:
        """Bring everything but the totals up to date."""
        self._pending.flush(self._db)
        self._pending_events = 0
        self._totals.condense(self._pending.take_hands())
        if len(self._totals) >= _MOST_PENDING_TOTALS:
            self._totals.flush(self._db)

    def finish(self) -> None:
        self.flush()
        if self._position is not None:
            self._totals.flush(self._db)
            self._db.execute("UPDATE projected SET position = ?", self._position)
