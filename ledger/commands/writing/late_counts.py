"""Posts the over/short of a tray or a jackpot whose last count came after its day had closed."""

from domain.accounting.accounts import places, split_account
from domain.booking import Booking
from domain.house.house import Table
from domain.rules.late_counts import late_over_short
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.takings import CountedTables
from projections.books import Books
from projections.facts.day_book import DayBook, restated
from projections.models.days import first_open_day


class LateCounts:
    """It looks again after every late entry, since a late slip may explain a late count."""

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
        tables = [table for table in journal.house.tables.values() if table.name in self._reached]
        if not tables:
            return
        journal.bring_totals_up()
        # A write that has just closed the day has brought each place to its own count.
        if first_open_day(journal.db) == journal.first_open_day:
            for table in tables:
                self._bring_to_counts(table)
            self._takings.finish()
        self._reached.clear()

    def _bring_to_counts(self, table: Table) -> None:
        journal, day, at = self._journal, self._journal.first_open_day, places(table.name)
        books = Books(journal.db, journal.house, journal.log.position, journal.log.history)
        kept = [(at.tray, ["closer", "opener"], table.opening_tray)]
        kept += [(at.jackpot, ["jackpot"], table.opening_jackpot)] if table.has_jackpot else []
        for account, cells, opening in kept:
            by_count = restated(books, day).standing(account, table.name, cells, opening)
            if not (shift := by_count.counted_late_in):
                continue
            by_books = DayBook(books, day).standing(account, table.name, cells, opening).cents
            if event := late_over_short(account, shift, by_count=by_count.cents, by_books=by_books):
                self._takings.post(table.name, shift, event)
                self._takings.touch(day, [table.name])
