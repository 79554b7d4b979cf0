"""What a write must tell of players' credit."""

from domain.accounting.holdings import MARKERS_HELD
from domain.booking import Booking
from ledger.commands.writing.journal import Journal
from projections.books import Books
from projections.facts.credit import breaches_after

_MOST_BREACHES_TOLD = 10


class CreditWatch:
    """Passing a limit, or paying too much, did happen: so it is booked, and told."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._has_moved = False
        journal.watchers.append(self._watch)

    def _watch(self, booking: Booking) -> None:
        self._has_moved |= MARKERS_HELD in booking.net

    def warnings(self, books: Books) -> list[str]:
        if not self._has_moved:
            return []
        self._has_moved = False
        self._journal.flush()
        found = breaches_after(books, self._journal.log.head.position)
        told = [f"on {one.move.day}, {one.detail}" for one in found[:_MOST_BREACHES_TOLD]]
        more = len(found) - len(told)
        return [*told, f"report exceptions lists {more} more like these"] if more else told
