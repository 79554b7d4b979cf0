"""The numbers of the slips that come from numbered pads, in their order."""

import re
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.ids import id_key
from projections.store.read_model import Changes, ReadModel, RevisedTable

NUMBERED_KINDS = ("fill", "credit", "marker", "void-slip")
LAST_NUMBER = re.compile(r"(.*?)([0-9]{1,18})([^0-9]*)", re.DOTALL)  # 18 digits fit a column


class Serial(NamedTuple):
    """A reversed slip still accounts for its number."""

    pad: str  # all of the ref but its number, and the day or table if refs start again with those
    kind: str
    number: int
    position: int
    ref: str
    posting_day: str


SERIALS = RevisedTable("serials", Serial, ["pad", "kind", "number", "position"], ["posting_day"])


def _serial(booking: Booking) -> Serial | None:
    heading = booking.heading
    parts = heading.kind in NUMBERED_KINDS and LAST_NUMBER.fullmatch(heading.label or "")
    if not parts:
        return None
    _, *scope, _ = booking.entry.split("/")
    pad = "#".join((*scope, id_key(parts[1]), id_key(parts[3])))
    return Serial(pad, heading.kind, int(parts[2]), booking.position, parts[0], heading.posting_day)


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
