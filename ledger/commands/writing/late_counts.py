"""Posts the over/short of a tray or a jackpot whose last count came after its day had closed."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.accounting.accounts import meter_of, places, reserve_of, split_account
from domain.booking import Booking
from domain.house.house import House
from domain.rules.late_counts import late_over_short
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.takings import CountedTables
from projections.books import Books
from projections.facts.counts.day_book import DayBook, restated
from projections.models.days import first_open_day


class _KeptPlace(NamedTuple):
    """A place that keeps what it holds from one day to the next."""

    account: str
    owner: str
    cells: list[str]  # of the count sheet
    opening: int


class LateCounts:
    """Posts the differences that late counts show to over/short.

    It checks again after every late entry, since a late slip may explain a late count.
    """

    def __init__(self, journal: Journal, takings: CountedTables) -> None:
        self._journal, self._takings = journal, takings
        self._reached: set[str | None] = set()  # the names of tables, and of other places
        journal.watchers.append(self._watch)

    def _watch(self, booking: Booking) -> None:
        if booking.is_late:
            self._reached.add(booking.heading.table)
            self._reached.update(split_account(account)[1] for account in booking.net)

    def finish(self) -> None:
        journal = self._journal
        if not self._reached:
            return
        kept = [place for place in _kept_places(journal.house) if place.owner in self._reached]
        if not kept:
            return
        journal.bring_totals_up()
        # A write that has just closed the day has brought each place to its own count.
        if first_open_day(journal.db) == journal.first_open_day:
            for place in kept:
                self._bring_to_count(place)
            self._takings.finish()
        self._reached.clear()

    def _bring_to_count(self, place: _KeptPlace) -> None:
        journal, day = self._journal, self._journal.first_open_day
        books = Books(journal.db, journal.house, journal.log.position, journal.log.history)
        by_count = restated(books, day).standing(*place)
        if not (shift := by_count.counted_late_in):
            return
        # A shared fund's over/short belongs at the end of its day: see counted_steps.
        at = (
            journal.house.whole_day(shift.day)
            if journal.house.is_shared_fund(place.owner)
            else shift
        )
        by_books = DayBook(books, day).standing(*place).cents
        if event := late_over_short(place.account, at, by_count=by_count.cents, by_books=by_books):
            self._takings.post(place.owner, shift, event)
            self._takings.touch(day, [place.owner])


def _kept_places(house: House) -> Iterator[_KeptPlace]:
    for table in house.tables.values():
        yield _KeptPlace(
            places(table.name).tray, table.name, ["closer", "opener"], table.opening_tray
        )
    for fund in house.all_funds():
        yield _KeptPlace(meter_of(fund.name), fund.name, ["jackpot"], fund.opening)
        if fund.is_shared:
            yield _KeptPlace(reserve_of(fund.name), fund.name, ["reserve"], fund.opening_reserve)
