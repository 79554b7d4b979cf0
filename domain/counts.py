"""A table's count for a day, as the log has it."""

from collections.abc import Sequence

from domain.booking import Booking
from domain.entries import COUNT_CELLS
from domain.events import EntryReversed, TableCounted


def count_versions(history: Sequence[Booking]) -> list[dict[str, int]]:
    """The cells of each reversed version of a count, and last of the one that stands."""
    versions: list[dict[str, int]] = [{}]
    for booking in history:
        if isinstance(booking.heading, EntryReversed):
            versions.append({})
        else:
            versions[-1] |= cells_of(booking)
    return versions


def cells_of(booking: Booking) -> dict[str, int]:
    counted = (event for event in booking.events if isinstance(event, TableCounted))
    cells = ((cell, getattr(event, cell)) for event in counted for cell in COUNT_CELLS)
    return {cell: cents for cell, cents in cells if cents is not None}
