"""Loads the debts of the few players whose new markers may be part of a pattern."""

from collections.abc import Iterator
from datetime import datetime

from domain.calendar import BEGINNING, Period, shift_day
from domain.rules.credit import Debtor, debtors_of
from domain.rules.patterns.credit_after_loss import credit_after_loss
from domain.rules.patterns.rolled_marker import AT_ONCE_DAYS, rolled_markers
from domain.rules.patterns.sightings import Sighting
from projections.facts.patterns.search import Search, each_day
from projections.models import evidence


def markers_rolled(search: Search) -> Iterator[Sighting]:
    near = Period(shift_day(search.fresh_days[0], -AT_ONCE_DAYS), search.asked.last)
    moves = evidence.debt_moves_posted_in(search.db, near)
    borrowed = {key for _, kind, key, *_ in moves if kind == "marker"}
    if keys := borrowed & {key for _, kind, key, *_ in moves if kind == "marker-payment"}:
        days = sorted({*each_day(search.window), *search.fresh_days})
        in_chips = evidence.payments_in_chips(search.db, days)
        for debtor in _debtors(search, keys):
            yield from rolled_markers(debtor, in_chips, search.days)


def credit_given_after_loss(search: Search) -> Iterator[Sighting]:
    moves = evidence.debt_moves_posted_in(search.db, search.asked)
    if borrowed := {key for _, kind, key, *_ in moves if kind == "marker"}:
        for debtor in _debtors(search, borrowed & evidence.those_with_losses(search.db)):
            yield from credit_after_loss(debtor, search.days)


def _debtors(search: Search, keys: set[str]) -> list[Debtor]:
    """A marker from before the ledger has no gaming day in the books, so its time gives it one."""
    day_of = search.books.house.casino.calendar.gaming_day
    return debtors_of(
        move._replace(day=day_of(datetime.fromisoformat(move.played_at)))
        if move.day == BEGINNING
        else move
        for move in (evidence.debt_moves_of(search.db, sorted(keys)) if keys else ())
    )
