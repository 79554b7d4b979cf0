"""Loads the facts for each pattern, and hands them to the rules in domain/rules/patterns.

A search covers one calendar month, and the window before it. A rule is imported and its window is
read only if a glance at the days that were asked about finds something.
"""

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name

from domain.calendar import BEGINNING, Period, add_days, month_end
from domain.rules.counts import Check
from domain.rules.patterns.cases import Case, cases_of
from domain.rules.patterns.kinds import PATTERNS
from domain.rules.patterns.sightings import DAYS_OF_GRACE, Sighting
from projections.books import Books
from projections.facts.patterns import glances
from projections.facts.patterns.search import Search
from projections.models.patterns import accepted_patterns_in

# For each pattern: its glance, and the function that gives its sightings.
_LOADERS: dict[str, tuple[Callable[[Search], object], str]] = {
    "structuring": (glances.large_in_cash, "patrons:structured_cash"),
    "minimal-play": (glances.paid_by_bank, "patrons:unplayed_cash"),
    "chip-walking": (glances.large_buyers, "patrons:walked_chips"),
    "rolled-marker": (glances.may_have_rolled, "credit:markers_rolled"),
    "credit-after-loss": (glances.borrowed_after_loss, "credit:credit_given_after_loss"),
    "short-streak": (glances.places_short, "shifts:streaks"),
    "repeat-winner": (glances.has_wins, "winners:frequent_winners"),
    "odd-count": (glances.has_counted_tables, "tables:odd_counts"),
    "same-signer": (glances.has_doubtful_signers, "signers:same_signers_in"),
    "favoured-player": (glances.has_overpayments, "overpayments:favoured"),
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
        found = {name: _sightings(name, search) for name in PATTERNS}
        if any(found.values()):
            accepted = {
                (old.pattern, entry, cents)
                for old in accepted_patterns_in(books.db, Period(search.window.first))
                for entry, cents in old.evidence
            }
            for name, sightings in found.items():
                cases = cases_of(name, sightings, accepted)
                yield from (case for case in cases if any(map(asked.holds, case.days)))


def _sightings(pattern: str, search: Search) -> list[Sighting]:
    glance, loader = _LOADERS[pattern]
    return list(resolve_name(f"{__package__}.{loader}")(search)) if search.once(glance) else []


def _months(asked: Period, busy_days: Iterable[str]) -> list[Period]:
    """Chips that were not brought back are sighted a little later, on what may be an empty day."""
    days = {*busy_days, asked.first} - {BEGINNING}
    days.update([add_days(day, DAYS_OF_GRACE) for day in days])
    months = {day[:7] for day in days if asked.holds(day)}
    return [Period(f"{month}-01", month_end(month)) for month in sorted(months)]


def _overlap(one: Period, other: Period) -> Period:
    return Period(max(one.first, other.first), min(one.last, other.last))
