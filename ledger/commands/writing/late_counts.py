"""Posts the over/short of a tray, a jackpot or a box whose count came after its day had closed."""

from collections.abc import Iterator
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import meter_of, places, reserve_of, split_account
from domain.booking import Booking
from domain.calendar import Period
from domain.house.house import House
from domain.ids import entry_id, id_key
from domain.rules.late_counts import late_boxes, late_over_short, may_change_late_counts
from ledger.commands.writing.cage_postings import LATE_COUNT
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.takings import CountedTables
from projections.books import Books
from projections.facts.counts.day_book import DayBook, restated
from projections.facts.counts.late_counts import closed_days_reached
from projections.models.days import first_open_day
from projections.models.queries.counts import has_late_count
from projections.models.register import Subject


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
        self._days: set[str] = set()
        journal.watchers.append(self._watch)

    def _watch(self, booking: Booking) -> None:
        if may_change_late_counts(booking):
            self._days.add(booking.heading.day)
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
            for day in sorted(self._days):
                self._bring_boxes_to_count(day)
        self._reached.clear()
        self._days.clear()

    def _bring_boxes_to_count(self, day: str) -> None:
        journal = self._journal
        journal.bring_totals_up()
        tables = (table.name for table in journal.house.tables.values())
        names = [name for name in tables if name in self._reached]
        if not (names := [name for name in names if has_late_count(journal.db, name, day)]):
            return
        books = Books(journal.db, journal.house, journal.log.position, journal.log.history)
        *_, closed = closed_days_reached(books, Period(day, day))
        # The boxes reach the cage as the day ends.
        ends = journal.house.whole_day(day).last_moment
        at = journal.house.casino.calendar.local_text(ends)
        for name in names:
            entry = entry_id(LATE_COUNT, id_key(name), day)
            posted = [event for past in journal.log.history(entry) for event in past.events]
            if events := late_boxes(closed, name, posted):
                subject = Subject(entry, LATE_COUNT, day, name, at=at)
                journal.append(ev.EntryAmended, subject, events, purpose=LATE_COUNT)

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
