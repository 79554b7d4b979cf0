"""Feeds bookings to every read model. Booking, rebuilding and verifying all come through here."""

from collections.abc import Iterable
from typing import Any

from domain.booking import Booking
from projections.store.database import Database, Record, Writable
from projections.store.read_model import Changes, StoredTable, part_of
from projections.store.read_models import ReadModels
from projections.store.summing import Summing

_MOST_PENDING_EVENTS = 20_000


class Tallies:
    """Every read model's totals, added up a part of the log at a time."""

    def __init__(self, db: Writable, models: ReadModels) -> None:
        self._db = Summing(db, models)
        self._tallies = [model.tally() for model in models.values() if model.tally]
        self._part: int | None = None  # of the bookings that are not yet stored

    def add(self, booking: Booking) -> None:
        if (part := part_of(booking.position)) != self._part:
            self._end_part()
            self._part = part
        for tally in self._tallies:
            tally.add(booking)

    def flush(self) -> None:
        self._end_part()
        self._db.flush()

    def _end_part(self) -> None:
        if self._part is not None:
            for tally in self._tallies:
                tally.flush(self._db, self._part)
        self._part = None


class Projector:
    def __init__(self, db: Writable, models: ReadModels) -> None:
        self._db = db
        self._models = models
        self._folds = models.folds()
        self._changes = Changes()
        self._tallies = Tallies(db, models)
        self._pending_events = 0
        self._position: int | None = None

    def start_over(self) -> None:
        # DELETE rather than TRUNCATE, which would block readers on PostgreSQL.
        for table in ("projected", *(table.stored_as for table in self._models.tables())):
            self._db.execute(f"DELETE FROM {table}")
        self._db.execute("INSERT INTO projected VALUES (?, 0)", self._models.layout())

    def apply(self, booking: Booking) -> None:
        folds, changes = self._folds, self._changes
        changes.position = booking.position
        is_folded = any(map(folds.__getitem__, booking.types))  # most hands' events are not
        for event in (booking.heading, *booking.events) if is_folded else (booking.heading,):
            for fold in folds[type(event)]:
                fold(event, booking, changes)
        self._tallies.add(booking)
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

    def finish(self) -> None:
        self.flush()
        self._tallies.flush()
        if self._position is not None:
            self._db.execute("UPDATE projected SET position = ?", self._position)


def totals_by_day_of(
    bookings: Iterable[Booking], scratch: Database, models: ReadModels
) -> dict[str, list[Record]]:
    """What some bookings alone add to each totals table. `scratch` has empty read models."""
    tallies = Tallies(scratch, models)
    for booking in bookings:
        tallies.add(booking)
    tallies.flush()
    totals = models.totals_tables().items()
    return {name: table.select(scratch, "grain = 'day'") for name, table in totals}
