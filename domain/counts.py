"""A table's count for a day or a shift, as the log has it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict

from domain.booking import Booking
from domain.events import EVENT_TYPES, Counted, EntryReversed
from domain.ids import entry_id, id_key

NOT_OPENED = "opened"  # a table that stayed shut has only this cell, and it holds 0


def count_versions(history: Sequence[Booking]) -> list[dict[str, int]]:
    """The cells of each version of a count, oldest first. The last version is the current one."""
    versions: list[dict[str, int]] = [{}]
    for booking in history:
        if isinstance(booking.heading, EntryReversed):
            versions.append({})
        else:
            versions[-1] |= cells_of(booking)
    return versions


def cells_of(booking: Booking) -> dict[str, int]:
    counted = (event for event in booking.events if isinstance(event, Counted))
    cells = (cell for event in counted for cell in asdict(event).items())
    return {cell: cents for cell, cents in cells if cents is not None}


def counted_event(cells: Mapping[str, int]) -> Counted:
    """The event that records a count: the oldest type that has a field for every cell."""
    kinds = (kind for kind in EVENT_TYPES.values() if issubclass(kind, Counted))  # oldest first
    return next(kind for kind in kinds if cells.keys() <= set(kind.__struct_fields__))(**cells)


def count_id(table: str, day: str, shift: str | None) -> str:
    return entry_id("count", id_key(table), day, *([id_key(shift)] if shift else []))
