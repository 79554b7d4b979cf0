"""Loads who worked each counted shift, and who signed each paper."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache, partial

from domain import events as ev
from domain.calendar import Period
from domain.counts import count_id
from domain.house.staff import STAFF
from domain.ids import id_key
from domain.rules.counts import Check
from domain.rules.dealers import shift_variances
from domain.rules.patterns.same_signer import Paper, absences_of, same_signers
from domain.rules.patterns.short_streak import FEWEST_SHORTAGES, Turn, short_streaks
from domain.rules.patterns.sightings import Clue, Sighting, grouped
from projections.books import Books
from projections.facts.patterns.search import Search, each_day
from projections.models import evidence
from projections.models.days import days_with_entries, first_open_day

_Shifts = Mapping[tuple[str, str, str | None], int]  # how far over, by day, place and shift


def signers(search: Search) -> Iterator[Sighting]:
    calendar = search.books.house.casino.calendar
    absences = absences_of(
        (calendar.gaming_day(datetime.fromisoformat(one.heading.recorded_at)), event.staff.keys())
        for one in search.books.history(STAFF)
        for event in one.events
        if isinstance(event, ev.StaffAppointed)
    )
    if any(same_signers(_papers(search.books, search.fresh_days), absences, search.asked)):
        yield from same_signers(
            _papers(search.books, each_day(search.window)), absences, search.days
        )


def _papers(books: Books, days: Sequence[str]) -> Iterator[Paper]:
    for entry, day, posted, *names in evidence.signed_papers(books.db, days):
        yield Paper(Clue(entry, day, posted, 0), *names)


def streaks(search: Search) -> Iterator[Sighting]:
    """Finding who dealt means reading hands, so each step is taken only if it is needed."""
    asked = (search.checks(day) for day in days_with_entries(search.db, search.asked))
    if not any(check.over_short < 0 for checks in asked for check in checks):
        return
    out = _shifts(search, only_out=True)
    if sum(cents < 0 for cents in out.values()) < FEWEST_SHORTAGES:
        return
    roster = Roster(search.books, search.window)
    # With only the shifts that were out, nobody is compared with others, and so none is cleared.
    by_person = grouped(
        ((person, turn) for turn in roster.turns(out) for person in turn.people), lambda of: of[0]
    )
    for own in by_person.values():
        if any(short_streaks([turn for _, turn in own], search.asked)):
            yield from short_streaks(roster.turns(_shifts(search, only_out=False)), search.days)
            return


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
            shifts[day, check.table, check.shift] += sum(shift_variances([check]).values())
    return {shift: cents for shift, cents in shifts.items() if cents or not only_out}


class Roster:
    """Who answers for each counted shift of a period. A name keeps its first spelling."""

    def __init__(self, books: Books, period: Period) -> None:
        self._house = books.house
        self._dealers_at = cache(partial(evidence.dealers_at, books.db))
        papers = _papers(books, list(days_with_entries(books.db, period)))
        self._counted_by = {one.clue.entry: one.counted_by for one in papers if one.counted_by}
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
        counted_by = self._counted_by.get(count_id(place, day, shift))
        for name in dict.fromkeys(dealers or filter(None, [counted_by])):
            yield self._spellings.setdefault(id_key(name), name)
