"""The view of the books from which the rows of `status` are found."""

from collections.abc import Callable
from functools import cache, cached_property, partial

from domain.calendar import Period
from domain.house.casino import Controls
from domain.house.staff import STAFF, staff_before
from domain.rules.counts import Check
from domain.rules.status.day_checks import OpenDay
from projections.books import Books
from projections.facts.counts.checks import checks_of, day_checks
from projections.facts.counts.day_book import DayBook
from projections.facts.counts.table_days import table_days
from projections.facts.days.closed_days import days_to_search
from projections.facts.days.stray_days import runs_of_days
from projections.models.acceptances import acceptances_in
from projections.models.days import active_days, first_open_day


class Survey:
    """A period of the books as they stand today. What several kinds need is loaded once."""

    def __init__(self, books: Books, period: Period, today: str) -> None:
        self.books = books
        self.db = books.db
        self.period = period
        self.today = today
        self.first_open_day = first_open_day(books.db)
        self.open_part = Period(max(period.first, self.first_open_day), period.last)
        self._day_book = cache(partial(DayBook, books))
        self.checks: Callable[[str], list[Check]] = cache(self._checks)

    def _checks(self, day: str) -> list[Check]:
        is_open = day >= self.first_open_day
        return checks_of(self._day_book(day)) if is_open else day_checks(self.books, day)

    def open_day(self, day: str) -> OpenDay:
        """The facts that every check on a day is given."""
        tables = table_days(self._day_book(day), self.books.house.tables.values())
        return OpenDay(day, self.checks(day), self.controls(day), list(tables))

    def covers(self, *days: str) -> bool:
        """A late entry belongs to its own day, and also to the day that it was posted on."""
        return any(map(self.period.holds, days))

    def controls(self, day: str) -> Controls:
        return self.books.house.casino_on(day).controls

    def accepted_ids(self, first: str, last: str) -> set[str]:
        """The ids of the accepted rows that are about these days."""
        return {accepted.id for accepted in acceptances_in(self.db, Period(first, last))}

    @cached_property
    def searched(self) -> list[Period]:
        """The parts of the period in which a closed day can have a row."""
        return days_to_search(self.books, self.period)

    @cached_property
    def open_days(self) -> list[str]:
        """The period's open days on which anything was booked."""
        return active_days(self.db, self.open_part)

    @cached_property
    def has_staff(self) -> bool:
        return bool(staff_before(self.books.history(STAFF), self.books.position + 1))

    @cached_property
    def runs(self) -> tuple[list[Period], list[Period]]:
        """The ledger's runs of real play, and its stray ones."""
        return runs_of_days(self.db, self.books.last_day)
