"""Reading chosen bookings, without the rest of the log."""

from collections.abc import Iterable, Iterator

from ledger.log.application import StoredRow
from ledger.log.log import PAGE_EVENTS, Log, log_damage
from projections.database import Record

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


def notified_rows(log: Log, span: Span) -> list[StoredRow]:
    """A span from the library's notification log, which carries no hashes."""
    first, last = span
    notification_log = log.application.notification_log
    rows: list[StoredRow] = []
    for start in range(first, last + 1, PAGE_EVENTS):
        rows += [
            (it.id, str(it.originator_id), it.originator_version, it.topic, it.state, b"")
            for it in notification_log.select(start=start, limit=PAGE_EVENTS, stop=last)
        ]
    require_span(rows, span)
    return rows


def require_span(rows: list[StoredRow], span: Span) -> None:
    first, last = span
    if len(rows) != last - first + 1:
        held = {row[0] for row in rows}
        missing = next((it for it in range(first, last + 1) if it not in held), first)
        raise log_damage(missing, "the event is missing")
