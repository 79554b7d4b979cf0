"""Reading chosen bookings, without the rest of the log."""

from collections.abc import Iterable, Iterator

from ledger.log.log import PAGE_EVENTS, Log, StoredRow, log_damage
from projections.store.database import Record

Span = tuple[int, int]  # the first position and the last


def spans_of(bookings: Iterable[Record]) -> Iterator[Span]:
    """(position, size) pairs in order, with neighbours joined into spans of about a page."""
    first = last = 0
    for position, size in bookings:
        if first and (position != last + 1 or last - first >= PAGE_EVENTS):
            yield first, last
            first = 0
        first, last = first or position, position + size - 1
    if first:
        yield first, last


def rows_in_span(log: Log, span: Span) -> list[StoredRow]:
    first, last = span
    rows = log.rows(first - 1, last, last - first + 1)
    if len(rows) != last - first + 1:
        held = {row[0] for row in rows}
        missing = next((at for at in range(first, last + 1) if at not in held), first)
        raise log_damage(missing, "the event is missing")
    return rows
