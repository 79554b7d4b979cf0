"""The numbers of the slips that come from numbered pads, in their order."""

from collections import defaultdict

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.rules.status.slip_gaps import FURTHEST_IN_ONE_PAD, NUMBERED_KINDS, Serial, serial_of
from projections.store.database import Database, marks
from projections.store.read_model import OF_NEW_ENTRIES, Changes, ReadModel, RevisedTable

SERIALS = RevisedTable(
    "serials",
    Serial,
    ["pad", "kind", "number", "position"],
    ["posting_day"],
    near=f"posting_day IN (SELECT posting_day FROM bookings WHERE {OF_NEW_ENTRIES})",
)


def _serial(booking: Booking) -> Serial | None:
    heading = booking.heading
    if heading.kind not in NUMBERED_KINDS:
        return None
    ref = heading.label or ""
    return serial_of(booking.entry, heading.kind, ref, booking.position, heading.posting_day)


def _booked(_: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if serial := _serial(booking):
        changes.insert(SERIALS, serial)


def _reposted(event: ev.BookingReposted, booking: Booking, changes: Changes) -> None:
    if serial := _serial(booking):
        slip = {"pad": serial.pad, "kind": serial.kind, "number": serial.number}
        changes.update(
            SERIALS, "posting_day = ?", serial.posting_day, **slip, posting_day=event.was_posted_on
        )


MODEL = ReadModel("serials", 1, [SERIALS], {ev.EntryBooked: _booked, ev.BookingReposted: _reposted})


def numbers_posted_in(db: Database, period: Period) -> dict[str, list[tuple[int, int]]]:
    """For each pad, the lowest and highest number of each kind of slip."""
    pads = defaultdict(list)
    for pad, lowest, highest in db.over(SERIALS).rows(
        "SELECT pad, MIN(number), MAX(number) FROM serials WHERE posting_day BETWEEN ? AND ?"
        " GROUP BY pad, kind",
        period.first,
        period.last,
    ):
        pads[pad].append((lowest, highest))
    return pads


def slips_around(db: Database, pad: str, lowest: int, highest: int, posted_by: str) -> list[Serial]:
    """The slips in or near a range of numbers, and the next of each kind beyond either end."""
    low, high = lowest - FURTHEST_IN_ONE_PAD, highest + FURTHEST_IN_ONE_PAD
    near = f"pad = ? AND kind IN ({marks(NUMBERED_KINDS)}) AND number BETWEEN ? AND ?"
    found = SERIALS.select(
        db, f"{near} AND posting_day <= ?", pad, *NUMBERED_KINDS, low, high, posted_by
    )
    for kind in NUMBERED_KINDS:
        for beyond, end in (("< ? ORDER BY number DESC", low), ("> ? ORDER BY number", high)):
            condition = f"pad = ? AND kind = ? AND posting_day <= ? AND number {beyond} LIMIT 1"
            found += SERIALS.select(db, condition, pad, kind, posted_by, end)
    return found
