"""The books as they stood when a period was signed off."""

from contextlib import AbstractContextManager, nullcontext

from domain.calendar import Period
from projections.books import Books
from projections.models.queries.counts import end_of_close


def as_signed(books: Books, period: Period) -> AbstractContextManager[Books]:
    """While the period's last day is still open, these are simply the books as they are now."""
    position = end_of_close(books.db, period.last)
    if position is None or position == books.position or books.at is None:
        return nullcontext(books)
    return books.at(position)
