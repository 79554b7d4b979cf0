"""The numbers of the slips that come from numbered pads, in their order."""

import re
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.ids import id_key
from projections.read_model import Changes, ReadModel, StoredTable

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


SERIALS = StoredTable("serials", Serial, ["pad", "kind", "number", "position"], ["posting_day"])


def _booked(heading: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if heading.kind not in NUMBERED_KINDS or not heading.label:
        return
    if parts := LAST_NUMBER.fullmatch(heading.label):
        _, *scope, _ = booking.entry.split("/")
        pad = "#".join((*scope, id_key(parts[1]), id_key(parts[3])))
        place = pad, heading.kind, int(parts[2]), booking.position
        changes.insert(SERIALS, Serial(*place, heading.label, heading.posting_day))


MODEL = ReadModel("serials", 1, [SERIALS], {ev.EntryBooked: _booked})
