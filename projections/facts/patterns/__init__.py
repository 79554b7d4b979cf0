"""Loads the facts for each pattern, and hands them to the rules in domain/rules/patterns.

A search covers one calendar month, and the window before it. Each loader first takes a quick look
at the days that were asked about, and reads the window only if those days hold something.
"""

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name

from domain.calendar import BEGINNING, Period, shift_day
from domain.rules.counts import Check
from domain.rules.patterns.cases import Case, cases_of
from domain.rules.patterns.kinds import PATTERNS
from domain.rules.patterns.sightings import Sighting
from projections.books import Books
from projections.facts.patterns.search import DAYS_OF_GRACE, Search
from projections.models.patterns import accepted_patterns_in

_LOADERS = {
    "structuring": "patrons:structured_cash",
    "minimal-play": "patrons:unplayed_cash",
    "chip-walking": "patrons:walked_chips",
    "rolled-marker": "credit:markers_rolled",
    "credit-after-loss": "credit:credit_given_after_loss",
    "short-streak": "staff:streaks",
    "repeat-winner": "winners:frequent_winners",
    "odd-count": "tables:odd_counts",
    "same-signer": "staff:signers",
    "favoured-player": "winners:favoured",
}


def unanswered_cases(
    books: Books,
    asked: Period,
    searched: Period,
    busy_days: Iterable[str],
    today: str,
    checks: Callable[[str], list[Check]],
) -> Iterator[Case]:
    """The cases that were sighted on any of the days asked about.

    Only a day in `searched` can have a sighting. `busy_days` are the days asked about on which
    anything was booked.
    """
    for month in _months(asked, busy_days):
        days = _overlap(month, searched)
        search = Search(books, _overlap(days, asked), days, searched.first, today, checks)
        found: dict[str, list[Sighting]] = {
            name: list(resolve_name(f"{__package__}.{_LOADERS[name]}")(search)) for name in PATTERNS
        }
        if any(found.values()):
            accepted = {
                (old.pattern, entry, cents)
                for old in accepted_patterns_in(books.db, Period(search.window.first))
                for entry, cents in old.evidence
            }
            for name, sightings in found.items():
                cases = cases_of(name, sightings, accepted)
                yield from (case for case in cases if any(map(asked.holds, case.days)))


def _months(asked: Period, busy_days: Iterable[str]) -> list[Period]:
    """Chips that were not brought back are sighted a little later, on what may be an empty day."""
    days = {*busy_days, asked.first} - {BEGINNING}
    days.update([shift_day(day, DAYS_OF_GRACE) for day in days])
    months = {day[:7] for day in days if asked.holds(day)}
    return [Period(f"{month}-01", _last_of(month)) for month in sorted(months)]


def _last_of(month: str) -> str:
    return shift_day(shift_day(f"{month}-01", 31)[:8] + "01", -1)


def _overlap(one: Period, other: Period) -> Period:
    return Period(max(one.first, other.first), min(one.last, other.last))
