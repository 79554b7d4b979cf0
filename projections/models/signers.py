"""Who signed each slip and count, as its sheet names them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from projections.store.database import Database
from projections.store.read_model import OF_NEW_ENTRIES, Changes, ReadModel, RevisedTable


class SignerRow(NamedTuple):
    entry: str
    position: int
    day: str
    table_name: str | None
    label: str | None  # a count's shift
    signed_by: str | None
    counted_by: str | None
    verified_by: str | None


SIGNED_AS = ("signed_by", "counted_by", "verified_by")
SIGNERS = RevisedTable("signers", SignerRow, ["entry", "position"], ["day"], near=OF_NEW_ENTRIES)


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


def signers_by(
    db: Database, period: Period, key: Callable[[SignerRow], Hashable]
) -> Mapping[Hashable, Mapping[str, str | None]]:
    """For any key, who signed in each role: every name once, in the order of booking."""
    sheets = defaultdict(list)
    for row in SIGNERS.select(
        db, "day BETWEEN ? AND ? ORDER BY position", period.first, period.last
    ):
        sheets[key(row)].append(row)

    def named(rows: list[SignerRow], role: str) -> str | None:
        return ", ".join(dict.fromkeys(filter(None, (getattr(row, role) for row in rows)))) or None

    found = {one: {role: named(rows, role) for role in SIGNED_AS} for one, rows in sheets.items()}
    return defaultdict(lambda: dict.fromkeys(SIGNED_AS), found)
