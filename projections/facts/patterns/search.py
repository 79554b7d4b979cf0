"""One search for patterns: its days, and what several loaders need."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from domain.calendar import Period, add_days, days_between
from domain.house.casino import Controls
from domain.rules.counts import Check
from domain.rules.patterns.sightings import window_to
from projections.books import Books
from projections.models.days import days_with_entries
from projections.models.queries.counts import late_days

_Facts = TypeVar("_Facts")


class Search:
    def __init__(
        self,
        books: Books,
        asked: Period,
        days: Period,
        first_open_day: str,
        today: str,
        checks: Callable[[str], list[Check]],
    ) -> None:
        self.books = books
        self.db = books.db
        self.asked = asked  # a case matters only if it was sighted on one of these days
        self.days = days  # all the month's open days, so that a case is the same however asked for
        self.window = Period(window_to(days.first).first, days.last)  # where evidence may lie
        self.first_open_day = first_open_day
        self.today = today
        self.checks = checks
        self._loaded: dict[object, Any] = {}

    def once(self, load: Callable[["Search"], _Facts]) -> _Facts:
        """Facts that several rules share are loaded only for the first."""
        if load not in self._loaded:
            self._loaded[load] = load(self)
        return cast("_Facts", self._loaded[load])

    def controls_on(self, day: str) -> Controls:
        return self.books.house.casino_on(day).controls

    @cached_property
    def busy_days(self) -> list[str]:
        return list(days_with_entries(self.db, self.asked))

    @cached_property
    def late_days(self) -> set[str]:
        """The closed days whose late entries were posted on the days asked about."""
        return {day for _, day in late_days(self.db, self.asked)}

    @cached_property
    def fresh_days(self) -> list[str]:
        return sorted({*self.busy_days, *self.late_days})


def each_day(period: Period) -> list[str]:
    return [add_days(period.first, n) for n in range(days_between(period.first, period.last) + 1)]
