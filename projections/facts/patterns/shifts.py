"""Loads who worked each counted shift, and how far its count was out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache, partial

from domain.calendar import Period
from domain.counts import count_id
from domain.ids import id_key
from domain.rules.counts import Check
from domain.rules.patterns.short_streak import (
    FEWEST_SHORTAGES,
    Turn,
    anyone_leans_short,
    short_streaks,
)
from domain.rules.patterns.sightings import Clue, Sighting
from projections.books import Books
from projections.facts.patterns.glances import places_short
from projections.facts.patterns.search import Search
from projections.models.days import days_with_entries, first_open_day
from projections.models.queries import evidence

_Shifts = Mapping[tuple[str, str, str | None], int]  # how far over, by day, place and shift


def streaks(search: Search) -> Iterator[Sighting]:
    """Finding who dealt means reading hands, so each step is taken only if it is needed."""
    is_cage = search.books.house.is_cage
    kinds = set(map(is_cage, search.once(places_short)))

    def shifts(*, only_out: bool) -> _Shifts:
        found = _shifts(search, only_out=only_out)
        return {shift: cents for shift, cents in found.items() if is_cage(shift[1]) in kinds}

    out, roster = shifts(only_out=True), ShiftRoster(search.books)
    if sum(cents < 0 for cents in out.values()) < FEWEST_SHORTAGES:
        return
    if anyone_leans_short(roster.turns(out), search.asked):
        yield from short_streaks(roster.turns(shifts(only_out=False)), search.days)


def _shifts(search: Search, *, only_out: bool) -> _Shifts:
    window, first_open = search.window, first_open_day(search.db)
    checks = [
        (row.day, Check(*row[1:5], row.shift or None))
        for row in evidence.signed_counts(search.db, window, only_out=only_out)
    ]
    for day in days_with_entries(search.db, Period(max(window.first, first_open), window.last)):
        checks += ((day, check) for check in search.checks(day))
    return counted_shifts(checks, only_out=only_out)


def counted_shifts(checks: Iterable[tuple[str, Check]], *, only_out: bool = False) -> _Shifts:
    """Given each check with its day."""
    shifts: Counter[tuple[str, str, str | None]] = Counter()
    for day, check in checks:
        if check.counted is not None:
            shifts[day, check.table, check.shift] += check.own_over_short
    return {shift: cents for shift, cents in shifts.items() if cents or not only_out}


class ShiftRoster:
    """Who answers for each counted shift. A name keeps its first spelling."""

    def __init__(self, books: Books) -> None:
        self._house = books.house
        self._dealers_at = cache(partial(evidence.dealers_at, books.db))
        self._counted_by = partial(evidence.who_counted, books.db)
        self._spellings: dict[str, str] = {}

    def turns(self, shifts: _Shifts) -> list[Turn]:
        """A shared jackpot fund is nobody's own, and a counted table's closer cannot be out."""
        return [
            Turn(
                Clue(count_id(place, day, shift), day, day, cents),
                frozenset(self._people(day, place, shift)),
                self._house.is_cage(place),
            )
            for (day, place, shift), cents in shifts.items()
            if cents or self._can_be_out(place, day)
            if not self._house.is_shared_fund(place)
        ]

    def _can_be_out(self, place: str, day: str) -> bool:
        table = self._house.tables.get(id_key(place))
        return table is None or table.is_logged_on(day) or not table.is_banked

    def _people(self, day: str, place: str, shift: str | None) -> Iterator[str]:
        hours = self._house.shift(day, shift)
        dealers = [
            dealer
            for dealer, at in self._dealers_at(place, day)
            if shift is None or hours.holds(datetime.fromisoformat(at))
        ]
        for name in dict.fromkeys(dealers or self._counted_by(count_id(place, day, shift))):
            yield self._spellings.setdefault(id_key(name), name)
