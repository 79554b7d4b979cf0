"""Queries for the place in the log that a past moment stands for."""

from projections.models.jackpots import PAYINGS
from projections.models.register import BOOKINGS
from projections.store.database import Database

CLOCK = "clock"  # recording times may step back only at a booking of this entry


def position_at(db: Database, position: int, recorded_at: str) -> int:
    """The end of the last booking that is within both a position and a recording time.

    What was recorded by a clock that ran ahead counts as known from when the clock was put back.
    After the last such correction, times only rise, so a binary search finds the booking.
    """
    bookings = db.over(BOOKINGS)
    put_back = (
        "SELECT MAX(position) FROM bookings"
        " WHERE entry = ? AND position + size - 1 <= ? AND recorded_at <= ?"
    )
    statement = (
        "SELECT position + size - 1, recorded_at FROM bookings WHERE position <= ?"
        " ORDER BY position DESC LIMIT 1"
    )
    reached, low, high = 0, bookings.value(put_back, CLOCK, position, recorded_at) or 1, position
    while low <= high:
        middle = (low + high) // 2
        rows = bookings.rows(statement, middle)
        if rows and rows[0][0] <= position and rows[0][1] <= recorded_at:
            reached, low = rows[0][0], max(rows[0][0], middle) + 1
        else:
            high = middle - 1
    return reached


def restated_by(db: Database, position: int, log_end: int) -> int | None:
    """Where a write ends, if this position is inside it and before its jackpot restatements."""
    next_clock = "SELECT MIN(position) - 1 FROM bookings WHERE entry = ? AND position > ?"
    until = db.over(BOOKINGS).value(next_clock, CLOCK, position) or log_end
    end = position_at(db, until, time_of(db, position) or "")
    later = "SELECT 1 FROM jackpot_payings WHERE position BETWEEN ? AND ? AND act = 'restatement'"
    return end if db.over(PAYINGS).value(f"{later} LIMIT 1", position + 1, end) else None


def time_of(db: Database, position: int) -> str | None:
    """When the booking that holds a position was written."""
    latest = "SELECT recorded_at FROM bookings WHERE position <= ? ORDER BY position DESC LIMIT 1"
    written_at: str | None = db.over(BOOKINGS).value(latest, position)
    return written_at
