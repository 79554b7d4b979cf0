"""Loads the last close and the newer bookings, to find the days that `status` must search."""

from domain import events as ev
from domain.calendar import Period
from domain.ids import entry_id
from domain.rules.status.closed_days import days_in_doubt
from projections.books import Books
from projections.models.days import last_close
from projections.models.recent import new_bookings


def days_to_search(books: Books) -> list[Period]:
    """A close by an earlier release vouches for nothing, so then every day is searched."""
    close = last_close(books.db)
    if close is None or not close.is_answered:
        return [Period()]
    # The runs are read from the log itself, since they decide what `status` may leave out.
    carried = [
        Period(*run)
        for booking in books.history(entry_id("close", close.day))
        for event in booking.events
        if booking.position == close.position and isinstance(event, ev.StatusAnswered)
        for run in event.carried
    ]
    return days_in_doubt(close.day, carried, new_bookings(books.db, close.position))
