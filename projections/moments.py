"""Finding the place in the log that a past moment stands for."""

from projections.books import Books

CLOCK = "clock"  # the entry at whose bookings alone recording times may step back


def position_at(books: Books, position: int, recorded_at: str) -> int:
    """The end of the last booking within a position and a time.

    What a clock that ran ahead recorded counts as known from when the clock was put back. From the
    last such moment in reach, times only rise, so this bisects.
    """
    put_back = (
        "SELECT MAX(position) FROM bookings"
        " WHERE entry = ? AND position + size - 1 <= ? AND recorded_at <= ?"
    )
    low = books.db.value(put_back, CLOCK, position, recorded_at) or 1
    statement = (
        "SELECT position + size - 1, recorded_at FROM bookings WHERE position <= ?"
        " ORDER BY position DESC LIMIT 1"
    )
    reached, high = 0, min(position, books.position)
    while low <= high:
        middle = (low + high) // 2
        rows = books.db.rows(statement, middle)
        if rows and rows[0][0] <= position and rows[0][1] <= recorded_at:
            reached, low = rows[0][0], max(rows[0][0], middle) + 1
        else:
            high = middle - 1
    return reached


def restated_by(books: Books, position: int) -> int | None:
    """If a position is inside a write that has jackpots yet to restate, where that write ends."""
    db = books.db
    written_at = time_of(books, position) or ""
    next_clock = "SELECT MIN(position) - 1 FROM bookings WHERE entry = ? AND position > ?"
    end = position_at(books, db.value(next_clock, CLOCK, position) or books.position, written_at)
    later = "SELECT 1 FROM jackpot_payings WHERE position BETWEEN ? AND ? AND act = 'restatement'"
    return end if db.value(f"{later} LIMIT 1", position + 1, end) else None


def time_of(books: Books, position: int) -> str | None:
    """When the booking that holds a position was written."""
    latest = "SELECT recorded_at FROM bookings WHERE position <= ? ORDER BY position DESC LIMIT 1"
    written_at: str | None = books.db.value(latest, position)
    return written_at
