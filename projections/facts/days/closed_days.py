"""Loads the last close and the newer bookings, to find the days that `status` must search."""

from domain import events as ev
from domain.calendar import BEGINNING, Period
from domain.ids import entry_id
from domain.rules.status.closed_days import days_in_doubt
from projections.books import Books
from projections.models.days import last_close
from projections.models.queries.recent import new_bookings


def days_to_search(books: Books, period: Period) -> list[Period]:
    """The parts of a period that can have an unanswered form, late variance or breach of credit.

    A period that has a first day, or that ends among the closed days, is searched whole. So is a
    ledger that an earlier release closed last, since such a close vouches for nothing.
    """
    close = last_close(books.db) if period.first == BEGINNING else None
    if close is None or not close.is_answered or period.last <= close.day:
        return [period]
    # The runs are read from the log itself, since they decide what `status` may leave out.
    carried = [
        Period(*run)
        for booking in books.history(entry_id("close", close.day))
        for event in booking.events
        if booking.position == close.position and isinstance(event, ev.StatusAnswered)
        for run in event.carried
    ]
    runs = days_in_doubt(close.day, carried, new_bookings(books.db, close.position))
    return [Period(run.first, min(run.last, period.last)) for run in runs]
