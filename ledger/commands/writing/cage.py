"""Opening the cage, and what a write must tell of players' credit."""

from collections.abc import Iterator

from domain import events as ev
from domain.accounting.accounts import CAGE
from domain.accounting.holdings import MARKERS_HELD
from domain.booking import Booking
from domain.calendar import BEGINNING
from domain.house.casino import Cage
from domain.house.house import House
from domain.money import dollars
from domain.settings import Fault
from ledger.commands.writing.house_changes import Dated
from ledger.commands.writing.journal import Journal
from projections.books import Books
from projections.facts.credit import breaches_after

_MOST_BREACHES_TOLD = 10


def cage_changes(journal: Journal, known: House | None, house: House) -> Iterator[Dated | Fault]:
    """A mistyped opening can be mended until the cage is counted or its first day is closed."""
    was, cage = known.casino.cage if known else None, house.casino.cage
    if cage and (CAGE in house.tables or (known and CAGE in known.tables)):
        cause = "the house has a table called cage, which is the cage's name in reports"
        yield Fault(("cage",), cause, "Keep the cage in a ledger that has no such table.")
    elif was == cage:
        return
    elif was and (obstacle := _relied_on(journal, was)):
        kept = f"opening_cash = {dollars(was.opening_cash)}"
        kept += f", opening_chips = {dollars(was.opening_chips)}"
        kept += f", opens_on = {was.opens_on}" if was.opens_on else ""
        cause = f"the cage's opening can no longer change: {obstacle}"
        yield Fault(("cage",), cause, f"Put [cage] back to {kept}.")
    elif cage and cage.first_day < journal.first_open_day:
        cause = f"{cage.opens_on} is closed" if cage.opens_on else "some days are closed"
        yield Fault(
            ("cage", "opens_on"),
            f"cage.opens_on must be an open day: {cause}",
            f"Give the day of its opening count, such as: opens_on = {journal.first_open_day}",
        )
    else:
        if was:
            undone = ev.CageOpened(cash=-was.opening_cash, chips=-was.opening_chips)
            yield Dated(was.first_day, undone, "Took back the cage's earlier opening.")
        if cage:
            opened = ev.CageOpened(cash=cage.opening_cash, chips=cage.opening_chips)
            since = "the ledger's first day" if cage.first_day == BEGINNING else cage.first_day
            held = f"{dollars(opened.cash):,} in cash and {dollars(opened.chips):,} in chips"
            yield Dated(cage.first_day, opened, f"Opened the cage from {since}, with {held}.")


def _relied_on(journal: Journal, cage: Cage) -> str | None:
    if cage.first_day < journal.first_open_day:
        return "its first day is closed"
    counted = journal.db.value("SELECT MIN(day) FROM counts WHERE table_name = ?", CAGE)
    return counted and f"it was counted on {counted}"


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
