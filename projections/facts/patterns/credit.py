"""Loads the debts of the few players whose new markers may be part of a pattern."""

from collections.abc import Iterator
from datetime import datetime

from domain.calendar import BEGINNING
from domain.rules.credit import Debtor, debtors_of
from domain.rules.patterns.credit_after_loss import credit_after_loss
from domain.rules.patterns.rolled_marker import rolled_markers
from domain.rules.patterns.sightings import Sighting
from projections.facts.patterns.glances import borrowed_after_loss, may_have_rolled
from projections.facts.patterns.search import Search, each_day
from projections.models.queries import evidence


def markers_rolled(search: Search) -> Iterator[Sighting]:
    days = sorted({*each_day(search.window), *search.fresh_days})
    in_chips = evidence.payments_in_chips(search.db, days)
    for debtor in _debtors(search, search.once(may_have_rolled)):
        yield from rolled_markers(debtor, in_chips, search.days)


def credit_given_after_loss(search: Search) -> Iterator[Sighting]:
    for debtor in _debtors(search, search.once(borrowed_after_loss)):
        yield from credit_after_loss(debtor, search.days)


def _debtors(search: Search, keys: set[str]) -> list[Debtor]:
    """A marker from before the ledger has no gaming day in the books, so its time gives it one."""
    day_of = search.books.house.casino.calendar.gaming_day
    return debtors_of(
        move._replace(day=day_of(datetime.fromisoformat(move.played_at)))
        if move.day == BEGINNING
        else move
        for move in evidence.debt_moves_of(search.db, sorted(keys))
    )
