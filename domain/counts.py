"""A table's count for a day, as the log has it."""

from collections.abc import Sequence

from domain.booking import Booking
from domain.events import EntryReversed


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
    return booking.events[0].model_dump(exclude_none=True) if booking.events else {}
