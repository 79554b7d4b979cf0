"""The books as they stood when a period was signed off."""

from contextlib import AbstractContextManager, nullcontext

from domain.calendar import Period
from projections.books import Books

# A close may go on to restate jackpots, and nothing is posted on its day after that.
_END_OF_CLOSE = """
    SELECT position + size - 1 FROM bookings
    WHERE posting_day = (SELECT MIN(day) FROM closes WHERE day >= ?)
    ORDER BY position DESC LIMIT 1
"""


def as_signed(books: Books, period: Period) -> AbstractContextManager[Books]:
    """For a period whose last day is still open, these very books."""
    position = books.db.value(_END_OF_CLOSE, period.last)
    if position in (None, books.position) or books.at is None:
        return nullcontext(books)
    return books.at(position)
