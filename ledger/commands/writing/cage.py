"""What a write must tell of players' credit and front money."""

from domain.accounting.holdings import FRONT_MONEY, MARKERS_HELD
from domain.booking import Booking
from domain.steps import step, words
from ledger.commands.writing.journal import Journal
from projections.books import Books
from projections.facts.credit import breaches_after

_MOST_BREACHES_TOLD = 10
_WATCHED = (MARKERS_HELD, FRONT_MONEY)


class CreditWatch:
    """A slip that passes a limit or overdraws did happen. So it is booked, with a warning."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._has_moved = False
        journal.watchers.append(self._watch)

    def _watch(self, booking: Booking) -> None:
        if booking.heading.kind != "hand":
            self._has_moved |= any(one.startswith(_WATCHED) for one in booking.net)

    def warnings(self, books: Books) -> list[str]:
        if not self._has_moved:
            return []
        self._has_moved = False
        self._journal.bring_totals_up()
        found = breaches_after(books, self._journal.log.head.position)
        told = [f"on {one.day}, {one.detail}" for one in found[:_MOST_BREACHES_TOLD]]
        more = len(found) - len(told)
        return (
            [*told, words(f"{more} more like these are listed by: ", step("status"))]
            if more
            else told
        )
