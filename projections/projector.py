"""Feeds bookings to every read model. Booking, rebuilding and verifying all come through here."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.booking import Booking
from domain.events import Event
from projections.database import Writable
from projections.models import READ_MODELS, layout, stored_tables
from projections.read_model import Changes, Fold, StoredTable

_MOST_PENDING_EVENTS = 20_000
_MOST_PENDING_SUMS = 100_000


class _FoldsByType(dict[type[Event], Sequence[Fold]]):
    def __missing__(self, kind: type[Event]) -> Sequence[Fold]:
        folds = (pair for model in READ_MODELS.values() for pair in model.folds.items())
        return self.setdefault(kind, [fold for base, fold in folds if issubclass(kind, base)])


@READ_MODELS.derived
def _folds() -> Mapping[type[Event], Sequence[Fold]]:
    return _FoldsByType()


class Projector:
    def __init__(self, db: Writable) -> None:
        self._db = db
        self._folds = _folds()
        self._changes = Changes()
        self._tallies = [model.tally() for model in READ_MODELS.values() if model.tally]
        self._pending_events = 0
        self._position: int | None = None

    def start_over(self) -> None:
        # DELETE rather than TRUNCATE, which would block readers on PostgreSQL.
        for table in ("projected", *(table.stored_as for table in stored_tables())):
            self._db.execute(f"DELETE FROM {table}")
        self._db.execute("INSERT INTO projected VALUES (?, 0)", layout())

    def apply(self, booking: Booking) -> None:
        folds, changes = self._folds, self._changes
        changes.position = booking.position
        for event in (booking.heading, *booking.events):
            for fold in folds[type(event)]:
                fold(event, booking, changes)
        for tally in self._tallies:
            tally.add(booking)
        self._position = booking.last_position
        self._pending_events += booking.heading.size
        if self._pending_events >= _MOST_PENDING_EVENTS:
            self.flush()

    def flush_table(self, table: StoredTable[Any]) -> None:
        self._changes.flush(self._db, only=table)

    def flush(self) -> None:
        """Bring everything but the totals up to date."""
        self._changes.flush(self._db)
        self._pending_events = 0
        for tally in self._tallies:
            if len(tally) >= _MOST_PENDING_SUMS:
                tally.flush(self._db)

    def finish(self) -> None:
        self.flush()
        if self._position is not None:
            for tally in self._tallies:
                tally.flush(self._db)
            self._db.execute("UPDATE projected SET position = ?", self._position)
