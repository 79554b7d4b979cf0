"""What every log obeys, whatever its hashes say. Verify and restore both replay through here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.money import dollars
from domain.problems import Damaged, LedgerError, Problem
from ledger.log.connection import RESTORE, Connection, RowRefused
from ledger.log.held_writes import HeldWrites, Write, make_writes
from ledger.log.log import StoredRow, bookings_in, log_damage
from ledger.log.sqlite import scratch_read_models
from ledger.log.tree import positions
from ledger.workers import through
from projections.database import marks
from projections.projector import Projector

_BOOKINGS_A_BATCH = 200
_MOST_BOOKING_EVENTS = 100_000  # the longest real one is a close, at under ten events a table
_NOT_WHOLE = "the booking that starts here is not whole"
_RECORDING_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", re.ASCII)


class Inspection:
    """Checks bookings and feeds them to read models. Streams' ends are kept in `scratch`."""

    def __init__(self, scratch: Connection, into: Connection | HeldWrites) -> None:
        self._headings = {kind for kind in ev.EVENT_TYPES.values() if issubclass(kind, ev.Heading)}
        self._scratch = scratch
        self._into = into
        self.projector = Projector(into)
        self.position = 0  # of the last event taken
        self.recorded_at = ""
        self._last_row = 0  # the position of the last row read, which may be in mid-booking
        self.replayed_to = 0  # the read models are known to have taken everything up to here
        scratch.execute("CREATE TABLE stream_ends (entry TEXT PRIMARY KEY, version) WITHOUT ROWID")
        self.projector.start_over()

    def recall(self, bookings: Iterable[Booking]) -> None:
        """Take in some bookings that an earlier run checked, as background for the new ones."""
        for batch in _batches(bookings):
            self._save_stream_ends({it.entry: it.version + len(it.events) for it in batch})
            with self._replaying(batch[-1].last_position):
                for booking in batch:
                    self.projector.apply(booking)
                    self.recorded_at = booking.heading.recorded_at

    def take(self, pages: Iterable[list[StoredRow]], after: int = 0) -> Iterator[Booking]:
        """Check and replay the log from `after` to the end of the pages, booking by booking."""
        self.position = self.replayed_to = after
        for batch in _batches(self._bookings_in(pages)):
            self._check_versions(batch)
            with self._replaying(batch[-1].last_position):
                for booking in batch:
                    self._check(booking)
                    self.projector.apply(booking)
                    self.position = booking.last_position
                    yield booking
                self.projector.flush()
        if self.position != self._last_row:
            raise log_damage(self.position + 1, _NOT_WHOLE)
        with self._replaying(self.position):
            self.projector.finish()

    def _bookings_in(self, pages: Iterable[list[StoredRow]]) -> Iterator[Booking]:
        """A forged size must not make us hold the whole log while we wait for a booking's end."""
        whole_to = self.position

        def bounded() -> Iterator[list[StoredRow]]:
            for page in self._in_step(pages):
                if page[0][0] - whole_to > _MOST_BOOKING_EVENTS:
                    raise log_damage(whole_to + 1, _NOT_WHOLE)
                yield page

        for booking in bookings_in(bounded()):
            whole_to = booking.last_position
            yield booking

    def _in_step(self, pages: Iterable[list[StoredRow]]) -> Iterator[list[StoredRow]]:
        """Only a heading may begin a stream or break into another."""
        self._last_row = self.position
        last_entry, last_version = "", 0
        for page in pages:
            for position, entry, version, topic, _, _ in page:
                is_next = version == last_version + 1 and entry == last_entry
                if not is_next and not topic.startswith("Entry"):
                    raise log_damage(position, "the event is out of place in its stream", entry)
                last_entry, last_version = entry, version
            self._last_row += len(page)
            yield page

    def _check(self, booking: Booking) -> None:
        if fault := self._fault(booking):
            raise log_damage(booking.position, fault, booking.entry)
        self.recorded_at = booking.heading.recorded_at

    def _fault(self, booking: Booking) -> str | None:
        recorded_at = booking.heading.recorded_at
        if booking.position == 1 and ev.CasinoConfigured not in map(type, booking.events):
            return "the log does not begin with the casino's settings"
        if not self._headings.isdisjoint(map(type, booking.events)):
            return _NOT_WHOLE
        if recorded_at != self.recorded_at and not _RECORDING_TIME.fullmatch(recorded_at):
            return f"'{recorded_at}' is not a recording time"
        if recorded_at < self.recorded_at:
            return f"it was recorded at {recorded_at}, before the booking that it follows"
        for account, cents in booking.net.items():
            if cents and account.startswith("pot:"):
                return f"the booking leaves {dollars(cents):,} in {account}"
        return None

    def _check_versions(self, batch: Sequence[Booking]) -> None:
        entries = [booking.entry for booking in batch]
        statement = f"SELECT * FROM stream_ends WHERE entry IN ({marks(entries)})"
        ends: dict[str, int] = dict(self._scratch.rows(statement, *entries))
        for booking in batch:
            due = ends.get(booking.entry, 0) + 1
            if booking.version != due:
                cause = f"the event is version {booking.version} of its stream, and {due} is due"
                raise log_damage(booking.position, cause, booking.entry)
            ends[booking.entry] = due + len(booking.events)
        self._save_stream_ends(ends)

    def _save_stream_ends(self, ends: dict[str, int]) -> None:
        self._scratch.execute_many("REPLACE INTO stream_ends VALUES (?, ?)", list(ends.items()))

    @contextmanager
    def _replaying(self, until: int) -> Iterator[None]:
        with _located(self._into, self.replayed_to, until):
            yield
        self.replayed_to = until


def inspect_whole_log(pages: Iterator[list[StoredRow]], into: Connection, *, is_long: bool) -> str:
    """An Inspection from the start, on a second core. Returns the last recording time."""
    recorded_at = ""
    with through(_stretches, pages, worthwhile=is_long) as stretches:
        for stretch in stretches:
            with _located(into, stretch.after, stretch.until):
                make_writes(stretch.writes, into)
            recorded_at = stretch.recorded_at
    return recorded_at


class _Stretch(NamedTuple):
    after: int
    until: int
    recorded_at: str
    writes: list[Write]


def _stretches(pages: Iterator[list[StoredRow]]) -> Iterator[_Stretch]:
    held, after = HeldWrites(), 0
    with scratch_read_models() as scratch:
        inspection = Inspection(scratch, into=held)
        for _ in inspection.take(pages):
            if held:
                yield _Stretch(after, inspection.position, inspection.recorded_at, held.take())
                after = inspection.replayed_to
        yield _Stretch(after, inspection.position, inspection.recorded_at, held.take())


@contextmanager
def _located(into: Connection | HeldWrites, after: int, until: int) -> Iterator[None]:
    """Events that are well formed one by one can still make no sense together."""
    try:
        with into.explaining():
            yield
    except (Damaged, RowRefused, LookupError, ValueError, TypeError, OverflowError) as error:
        if isinstance(error, Damaged) and error.problems[0].file is None:
            raise  # it is located already, and did not come from the database
        reason = error.problems[0].cause if isinstance(error, LedgerError) else repr(error)
        where = positions(min(after + 1, until), until)
        cause = f"the log is damaged at {where}: the events cannot be replayed ({reason})"
        raise Damaged(Problem(cause, RESTORE)) from None


def _batches(bookings: Iterable[Booking]) -> Iterator[list[Booking]]:
    remaining = iter(bookings)
    while batch := list(islice(remaining, _BOOKINGS_A_BATCH)):
        yield batch
