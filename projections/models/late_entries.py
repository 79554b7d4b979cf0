"""The entries that one person booked for a closed day, and the files that they came in."""

from domain import events as ev
from domain.booking import Booking
from domain.rules.status.late_entries import LateEntry
from projections.models.register import floor_kinds
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable

LATE_ENTRIES = RevisedTable("late_entries", LateEntry, ["entry", "position"], ["posting_day"])


def _booked(heading: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if booking.is_late and heading.kind in floor_kinds() and not heading.approved_by:
        cents = None if heading.kind == "hand" else getattr(booking.events[0], "amount", None)
        late = LateEntry(
            *(booking.entry, booking.position, heading.kind, heading.day, heading.posting_day),
            *(heading.table, cents, heading.file, heading.file_sha256, heading.fingerprint),
        )
        changes.insert(LATE_ENTRIES, late)


def _reversed(_: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    changes.update(LATE_ENTRIES, "status = 'reversed'", entry=booking.entry)


def _reposted(event: ev.BookingReposted, booking: Booking, changes: Changes) -> None:
    where = {"entry": booking.entry, "posting_day": event.was_posted_on}
    if booking.is_late:
        changes.update(LATE_ENTRIES, "posting_day = ?", booking.heading.posting_day, **where)
    else:  # its own day is open again
        changes.delete(LATE_ENTRIES, **where)


MODEL = ReadModel(
    "late_entries",
    version=1,
    tables=[LATE_ENTRIES],
    folds={ev.EntryBooked: _booked, ev.EntryReversed: _reversed, ev.BookingReposted: _reposted},
)


def late_entries_posted_from(db: Database, day: str) -> list[LateEntry]:
    """The entries for earlier days that were posted on this day or a later one."""
    return LATE_ENTRIES.select(db, "posting_day >= ? AND day < ?", day, day)
