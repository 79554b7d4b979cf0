"""Finding the place in the log that a past moment stands for."""

from collections.abc import Callable

from projections.books import Books
from projections.database import Database


def position_at(books: Books, position: int, recorded_at: str) -> int:
    """The last place, within a position and a time, at which the books were whole.

    A write's restatements come after what caused them, and the jackpots are wrong in between.
    """
    db = books.db
    reached = _last_booking_end(db, min(position, books.position), lambda time: time <= recorded_at)
    written_at = db.value("SELECT recorded_at FROM bookings WHERE position = ?", reached + 1)
    if written_at is None:
        return reached
    write_end = _last_booking_end(db, books.position, lambda time: time <= written_at)
    statement = (
        "SELECT 1 FROM bookings WHERE position BETWEEN ? AND ? AND act = 'restatement' LIMIT 1"
    )
    if db.value(statement, reached + 1, write_end) is None:
        return reached
    return _last_booking_end(db, reached, lambda time: time < written_at)


def _last_booking_end(db: Database, position: int, is_in_time: Callable[[str], bool]) -> int:
    """Recording times never decrease, so this can bisect."""
    statement = (
        "SELECT position + size - 1, recorded_at FROM bookings WHERE position <= ?"
        " ORDER BY position DESC LIMIT 1"
    )
    reached, low, high = 0, 1, position
    while low <= high:
        middle = (low + high) // 2
        rows = db.rows(statement, middle)
        if rows and rows[0][0] <= position and is_in_time(rows[0][1]):
            reached, low = rows[0][0], max(rows[0][0], middle) + 1
        else:
            high = middle - 1
    return reached
