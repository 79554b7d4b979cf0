"""Keeps the books of counted tables in step with their counts, after every write.

domain/rules/takings.py decides what to post. This finds the days that a write may have changed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from domain import events as ev
from domain.accounting.accounts import meter_of, places, reserve_of, split_account
from domain.booking import Booking
from domain.calendar import BEGINNING, add_days
from domain.house.funds import Fund
from domain.house.house import House, Table
from domain.house.shifts import Shift
from domain.ids import entry_id, id_key
from domain.rules.counts import Check, checks_of_places
from domain.rules.jackpots.funds import fund_checks, fund_takings
from domain.rules.jackpots.paying import Balance
from domain.rules.takings import UnratedPlay, takings_to_post
from ledger.commands.writing.jackpots import Jackpots
from ledger.commands.writing.journal import Journal
from projections.books import Books
from projections.facts.counts.checks import table_facts
from projections.facts.counts.day_book import DayBook, restated
from projections.facts.counts.fund_checks import fund_facts
from projections.models.queries.counts import next_counted_day
from projections.models.register import Subject


class CountedTables:
    def __init__(self, journal: Journal, house: House, jackpots: Jackpots) -> None:
        self._journal = journal
        self._house = house
        self._jackpots = jackpots
        self._tables = {
            table.name: table for table in house.tables.values() if table.is_ever_unlogged
        }
        self._funds = {
            fund.name: fund for fund in house.funds.values() if self._tables.keys() & fund.tables
        }
        self._touched: dict[str, set[str]] = defaultdict(set)  # tables, by day
        if self._tables:
            journal.watchers.append(self._watch)

    def touch(self, day: str, tables: Iterable[str | None]) -> None:
        if unlogged := (self._tables.keys() | self._funds.keys()) & set(tables):
            self._touched[day] |= unlogged

    def _watch(self, booking: Booking) -> None:
        heading = booking.heading
        if heading.kind not in ("takings", "close") and heading.day != BEGINNING:
            tables = [heading.table, *(split_account(account)[1] for account in booking.net)]
            self.touch(heading.day, tables)
            self.touch(heading.posting_day, tables)  # a late entry can change that day's opener

    def finish(self, *, closing: str | None = None) -> None:
        """Post each touched day, earliest first.

        A day that is `closing` gets its win even where its drop was never counted.
        """
        next_counted: dict[str, set[str]] = defaultdict(set)
        while self._touched or next_counted:
            day = min([*self._touched, *next_counted])
            touched = self._touched.pop(day, set())
            names = touched | next_counted.pop(day, set())
            partly_counted = self._post_day(day, sorted(names), closing)
            # Recompute the next counted day, whose expected balance depends on this one.
            for name in (touched | partly_counted) - self._touched.get(add_days(day, 1), set()):
                if later := next_counted_day(self._journal.db, name, day):
                    next_counted[later].add(name)
            self._touched = defaultdict(
                set, {day: names for day, names in self._touched.items() if names}
            )

    def _post_day(self, day: str, names: list[str], closing: str | None) -> set[str]:
        """Returns the tables whose day is not wholly counted."""
        is_closed = day < self._journal.first_open_day
        partly_counted = set()
        while names:
            self._journal.bring_totals_up()
            log = self._journal.log
            books = Books(self._journal.db, self._house, log.position, log.history)
            book = restated(books, day) if is_closed else DayBook(books, day)
            due = []
            for name in names:
                changes: Iterable[tuple[Shift, ev.Event]]
                if fund := self._funds.get(name):
                    checks = fund_checks(fund_facts(book, fund))
                    changes = _changes_of_fund(book, fund, checks)
                else:
                    shifts = checks_of_places(table_facts(book, self._tables[name]))
                    checks = [check for of_shift in shifts for check in of_shift]
                    changes = _changes(
                        book, self._tables[name], checks, is_closed or day == closing
                    )
                if not checks or any(check.counted is None for check in checks):
                    partly_counted.add(name)
                # Where a count is missing, posting one shift changes what the next shift
                # should hold, so such a table's shifts are posted one at a time.
                due += [(name, *change) for change in changes][
                    : 1 if name in partly_counted else None
                ]
            for name, shift, event in due:
                self.post(name, shift, event)
            names = [name for name, _, _ in due if name in partly_counted]
        return partly_counted

    def post(self, table: str, shift: Shift, event: ev.Event) -> None:
        """Book what follows from a table's count, at the last moment of its shift."""
        at = self._house.casino.calendar.local_text(shift.last_moment)
        subject = Subject(
            entry_id("takings", id_key(table), shift.day),
            "takings",
            shift.day,
            table,
            shift.name,
            at,
        )
        self._jackpots.booked(
            self._journal.append(ev.EntryAmended, subject, [event], purpose="takings")
        )


def _changes(
    book: DayBook, table: Table, checks: list[Check], is_final: bool
) -> Iterator[tuple[Shift, ev.TakingsPosted]]:
    at = places(table.name)
    for shift in _shifts_of(book, table.name):
        posted = UnratedPlay(
            drop=book.flows(at.drop_box, shift).get("counted-drop", 0),
            win=book.flows(at.tray, shift).get("counted-win", 0),
            fees=book.flows(at.fee_box, shift).get("counted-fees", 0),
            jackpot=book.flows(at.jackpot, shift).get("counted-jackpot", 0),
        )
        variances = {
            check.name: check.variance
            for check in checks
            if check.shift == shift.name
            and check.variance is not None
            and not table.is_logged_on(book.day)
        }
        if event := takings_to_post(table, posted, variances, is_final=is_final):
            yield shift, event


def _changes_of_fund(
    book: DayBook, fund: Fund, checks: list[Check]
) -> Iterator[tuple[Shift, ev.Event]]:
    is_fed_by_counts = book.books.house.is_fed_by_counts(fund, book.day)
    for shift in _shifts_of(book, fund.name):
        given = book.flows(meter_of(fund.name), shift).get("counted-jackpot", 0)
        reserved = book.flows(reserve_of(fund.name), shift).get("counted-reserve", 0)
        variances = {
            check.name: check.variance
            for check in checks
            if check.shift == shift.name and check.variance is not None and is_fed_by_counts
        }
        if event := fund_takings(fund.name, Balance(given - reserved, reserved), variances):
            yield shift, event


def _shifts_of(book: DayBook, name: str) -> Sequence[Shift]:
    """If a count is reversed, its takings must come off the shift that they were posted in."""
    return book.shifts if book.shifts and not book.is_counted(name) else book.shifts_at(name)
