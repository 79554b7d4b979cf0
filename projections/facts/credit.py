"""Loads what players owe the house and what it holds for them, for the rules on credit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial

from domain.accounting.accounts import split_account
from domain.accounting.holdings import FRONT_MONEY
from domain.calendar import FOREVER, Period
from domain.ids import id_key
from domain.rules.cage import Leg, overdrafts
from domain.rules.credit import OVERPAID, Breach, Debtor, credit_breaches, debtors_of
from projections.books import Books
from projections.models import markers
from projections.models.cages import accounts_of, legs_of
from projections.models.totals import up_to
from projections.store.database import Database


def debtors(db: Database, day: str = FOREVER, *, settled: bool = False) -> list[Debtor]:
    """Those who owe, or have overpaid, as a posting day ends. `settled` adds all the others."""
    return debtors_of(markers.moves_of_debtors(db, day, settled=settled))


def breaches(books: Books, period: Period, known_by: str | None = None) -> list[Breach]:
    """Those that were posted in a period, judged by all that was known at its end or by a day."""
    day = known_by or period.last
    players = debtors_of(markers.moves_of_those_posted_in(books.db, period, day))
    found = [*_of_credit(books, players), *_of_front_money(books, day)]
    return [breach for breach in found if period.holds(breach.posting_day)]


def breaches_after(books: Books, position: int) -> list[Breach]:
    """Those in the bookings after a position, or that a reversal there has uncovered."""
    touched = debtors_of(markers.moves_of_those_booked_after(books.db, position, FOREVER))
    overpaid = {(OVERPAID, debtor.moves[-1].entry) for debtor in touched if debtor.owes < 0}
    found = [*_of_credit(books, touched), *_of_front_money(books, FOREVER)]
    return [one for one in found if one.position > position or (one.kind, one.entry) in overpaid]


def credit_limits(books: Books, day: str) -> Mapping[str, int]:
    """By id_key. Two ids that were merged get the lower of their limits."""
    highest_first = sorted(books.house.casino_on(day).credit.items(), key=lambda limit: -limit[1])
    return {id_key(books.person(player)): cents for player, cents in highest_first}


def _of_credit(books: Books, players: Iterable[Debtor]) -> Iterator[Breach]:
    limits_on = cache(partial(credit_limits, books))

    def limit_of(player: str, day: str) -> int | None:
        return limits_on(day).get(id_key(player))

    for debtor in players:
        yield from credit_breaches(debtor, partial(limit_of, debtor.player))


def _of_front_money(books: Books, day: str) -> Iterator[Breach]:
    by_person: dict[str, list[Leg]] = defaultdict(list)
    for account in accounts_of(books.db, FRONT_MONEY):
        # The account falls as the house comes to owe more, so its sign is turned round.
        legs = (leg._replace(cents=-leg.cents) for leg in legs_of(books.db, account, up_to(day)))
        by_person[books.person(split_account(account)[1])].extend(legs)
    for person, of_person in by_person.items():
        yield from overdrafts(person, of_person)
