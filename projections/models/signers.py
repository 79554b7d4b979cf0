"""Who signed each slip and count, as its sheet names them."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from projections.read_model import Changes, ReadModel, RevisedTable


class SignerRow(NamedTuple):
    entry: str
    position: int
    day: str
    table_name: str | None
    label: str | None  # a count's shift
    signed_by: str | None
    counted_by: str | None
    verified_by: str | None


SIGNERS = RevisedTable("signers", SignerRow, ["entry", "position"], ["day"])


def _signed(event: ev.SheetSigned, booking: Booking, changes: Changes) -> None:
    heading, names = booking.heading, (event.signed_by, event.counted_by, event.verified_by)
    changes.insert(
        SIGNERS,
        SignerRow(
            booking.entry, booking.position, heading.day, heading.table, heading.label, *names
        ),
    )


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.kind != "hand":
        changes.delete(SIGNERS, entry=booking.entry)


MODEL = ReadModel("signers", 1, [SIGNERS], {ev.SheetSigned: _signed, ev.EntryReversed: _reversed})
