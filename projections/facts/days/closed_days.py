"""Loads the last close and the newer bookings, to find the days that `status` must search."""

from itertools import pairwise

from domain import events as ev
from domain.calendar import BEGINNING, FOREVER, Period
from domain.ids import entry_id, id_key
from domain.rules.status.closed_days import NewBooking, days_in_doubt
from domain.rules.worklists import asks_more_w2gs
from projections.books import Books
from projections.models.days import last_close
from projections.models.house import controls_by_position
from projections.models.patrons import MERGE
from projections.models.queries.recent import days_of_players, labels_booked_after, new_bookings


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
    newer = [
        one._replace(day=_first_day_changed(books, one, close.position))
        for one in new_bookings(books.db, close.position)
    ]
    runs = days_in_doubt(close.day, carried, newer)
    return [Period(run.first, min(run.last, period.last)) for run in runs]


def _first_day_changed(books: Books, booking: NewBooking, position: int) -> str:
    if booking.kind == MERGE:
        return _first_day_merged(books, position)
    # A closed day keeps the settings that it was signed under, with one exception: a win needs a
    # W-2G under any threshold that has been set since.
    if booking.kind == "casino":
        versions = pairwise(sorted(controls_by_position(books.db).items()))
        if any(at > position and asks_more_w2gs(was, now) for (_, was), (at, now) in versions):
            return BEGINNING
    return booking.day


def _first_day_merged(books: Books, position: int) -> str:
    """The first day of any id that a newer merge, or its reversal, gives to another person."""
    ids = {
        name
        for entry in labels_booked_after(books.db, position, MERGE)
        for booking in books.history(entry)
        for event in booking.events
        if isinstance(event, ev.PlayersMerged)
        for name in (event.player, *books.ids_of(books.person(event.player))[1:])
    }
    limited = {id_key(name) for one in books.house.casinos_in(Period()) for name in one.credit}
    if not limited.isdisjoint(map(id_key, ids)):
        return BEGINNING  # the lower of two limits applies to all of the person's markers
    return min(days_of_players(books.as_logged, sorted(ids)), default=FOREVER)
