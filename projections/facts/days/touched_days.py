"""Which gaming days' reports the newer bookings can have changed."""

from collections.abc import Set
from typing import NamedTuple

from domain import events as ev
from domain.calendar import BEGINNING, FOREVER, Period
from domain.rules.worklists import day_of_form
from projections.books import Books
from projections.models.bank import all_statements, days_of_lines_after
from projections.models.days import first_open_day
from projections.models.queries import recent

# Kinds of booking that belong to no day's play.
_SETTINGS = ("casino", "clock", "table", "staff")
_PAPERWORK = ("request", "merge", "filing", "login", ev.INBOX, *ev.BANK_KINDS)
_ACTS_THAT_MOVE_NO_MONEY = ("resolution", "acceptance", "hand-gap")


class Touched(NamedTuple):
    moved_from: str  # the first day whose balances may have changed; every later day follows it
    days: Set[str]  # the days that show a changed entry, request or filing
    merged: Set[str]  # every id of each person who has gained or lost an id
    bank_from: str = FOREVER  # the first day of any bank statement or line that has changed


def touched_after(books: Books, position: int) -> Touched:
    if not position:
        return Touched(BEGINNING, set(), set())
    db = books.db
    # An accepted row of `status` may have been shown on later days than its own.
    moved_from = recent.first_day_accepted_after(db, position) or FOREVER
    for kind, act, posting_day in recent.activity_after(db, position):
        if kind not in _PAPERWORK and act not in _ACTS_THAT_MOVE_NO_MONEY:
            moved_from = min(moved_from, posting_day)
        if kind in (*_SETTINGS, ev.INBOX, *ev.BANK_KINDS):  # these can show in any open day
            moved_from = min(moved_from, first_open_day(db))
    days = recent.days_of_entries_after(db, position, (*_SETTINGS, *_PAPERWORK))
    days |= recent.days_of_requests_after(db, position)
    filed_items = recent.labels_booked_after(db, position, "filing").values()
    days.update(filter(None, map(day_of_form, filed_items)))
    statements = (row.first_day for row in all_statements(db) if row.position > position)
    bank_from = min([FOREVER, *statements, *days_of_lines_after(db, position)])
    return Touched(moved_from, days, _merged_after(books, position), bank_from)


def _merged_after(books: Books, position: int) -> set[str]:
    """A merge that has been reversed counts too."""
    return {
        name
        for entry in recent.labels_booked_after(books.db, position, "merge")
        for booking in books.history(entry)
        for event in booking.events
        if isinstance(event, ev.PlayersMerged)
        for player in (event.player, event.into)
        for name in books.ids_of(books.person(player))
    }


def booked_days(books: Books, period: Period) -> set[str]:
    """The days that anything was ever booked for or posted on, even if it was reversed since."""
    days = recent.days_booked_from(books.db, period.first, (*_SETTINGS, *_PAPERWORK))
    return {day for day in days if period.first <= day <= period.last}
