"""Loads what the rules on dealers need."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from domain.accounting.accounts import PLAYER
from domain.calendar import Period
from domain.rules.review.dealers import HandsDealt, Mistake, dealer_key, shift_variances
from domain.rules.review.favouring import SeatCount
from projections.books import Books
from projections.facts.counts.checks import day_checks
from projections.models.days import days_with_entries
from projections.models.queries import dealing


def hands_dealt(books: Books, period: Period) -> list[HandsDealt]:
    return list(map(HandsDealt._make, dealing.hands_dealt(books.db, period)))


def mistakes(books: Books, period: Period) -> Iterator[Mistake]:
    for dealer, entry, table, kind, player, excess in dealing.standing_findings(books.db, period):
        yield Mistake(dealer, entry, books.house.table(table).game, kind, player, excess or 0)


def seats(books: Books, period: Period) -> Iterator[SeatCount]:
    """A hand's unrated players share one account, and so take one seat between them."""
    for dealer, table, account, players, hands in dealing.seats_taken(books.as_logged, period):
        player = books.person(account.removeprefix(PLAYER))
        yield SeatCount(dealer_key(dealer), books.house.table(table).game, player, players, hands)


def shifts_out(books: Books, period: Period) -> dict[str, list[int]]:
    """By dealer: the variance of each shift, or whole day, that they dealt in and that was out."""
    out = defaultdict(list)
    for day in days_with_entries(books.db, period):
        for (table, shift), cents in shift_variances(day_checks(books, day)).items():
            hours = books.house.shift(day, shift)
            dealers = {
                dealer_key(dealer)
                for dealer, began in dealing.hands_at(books.db, table, day)
                if shift is None or hours.holds(datetime.fromisoformat(began))
            }
            for dealer in dealers:
                out[dealer].append(cents)
    return out
