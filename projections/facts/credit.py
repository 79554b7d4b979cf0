"""Loads what players owe the house and what it holds for them, for the rules on credit."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, partial

from domain.accounting.accounts import split_account
from domain.accounting.holdings import FRONT_MONEY
from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.ids import id_key
from domain.rules.cage import overdrafts
from domain.rules.credit import (
    OVERPAID,
    Breach,
    DebtMove,
    Debtor,
    OlderMoves,
    credit_breaches,
    debtors_of,
    since_settled,
)
from projections.books import Books
from projections.facts.days.closed_days import days_to_search
from projections.models import markers
from projections.models.acceptances import days_accepted
from projections.models.queries.cages import legs_of, totals_of_place
from projections.models.queries.recent import activity_after
from projections.models.totals import account_change, up_to

BREACH_LETTER = "B"  # in the id of its row of `status`
_DAYS_LOOKED_BACK = 90  # for a time at which a player owed nothing


def debtors(books: Books, day: str = FOREVER, *, settled: bool = False) -> list[Debtor]:
    """The players who owe, or have overpaid, at the end of a posting day."""
    if settled or day == FOREVER:
        return [one for one in debtors_of(markers.all_moves(books.db, day)) if settled or one.owes]
    owing = {key for key, cents in _owed(books, day).items() if cents}
    return _debtors(books, owing, day, day)


def debtors_making(books: Books, moves: Sequence[DebtMove], known_by: str) -> list[Debtor]:
    """The players of these moves, each with as much of their history as bears on the moves."""
    if not moves:
        return []
    first = min(move.day for move in moves)
    return _debtors(books, {move.folded for move in moves}, first, known_by)


def whole_histories(books: Books, keys: Iterable[str], day: str = FOREVER) -> list[Debtor]:
    """The people with these id_keys, each with every move up to a posting day."""
    moves = markers.moves_of_players(books.as_logged, books.logged_keys(keys), day)
    return debtors_of(
        move._replace(player=(person := books.person(move.player)), folded=id_key(person))
        for move in moves
    )


def _owed(books: Books, day: str, keys: Iterable[str] = ()) -> Counter[str]:
    """What each person owed as a posting day ended. With `keys`, others may be missing."""
    owed = Counter(markers.owed_on(books.as_logged, day, books.logged_keys(keys)))
    people = books.merges.people if books.merges else {}
    for alias in owed.keys() & people.keys():
        owed.update({id_key(people[alias]): owed.pop(alias)})
    return owed


def _debtors(books: Books, keys: Set[str], first: str, known_by: str) -> list[Debtor]:
    """The people with these id_keys, each with every move from the `first` gaming day on."""
    start = add_days(first, -_DAYS_LOOKED_BACK) if first > BEGINNING else BEGINNING
    days = Period(start, known_by)
    moves = [
        m for m in markers.moves_posted_in(books.db, days) if m.day >= start and m.folded in keys
    ]
    owed, tangled = _owed(books, known_by, keys), markers.tangled_before(books.db, days)
    found: dict[str, Debtor] = {}
    for newer in debtors_of(moves):
        key = newer.moves[0].folded
        ids = books.logged_keys([key])
        times = filter(None, (markers.last_time_before(books.as_logged, one, days) for one in ids))
        older = OlderMoves(owed[key] - newer.owes, max(times, default=None), key in tangled)
        if (debtor := since_settled(newer, older, first)) is not None:
            found[key] = debtor
    for debtor in whole_histories(books, keys - found.keys(), known_by):
        found[debtor.moves[0].folded] = debtor
    return [found[key] for key in sorted(found) if found[key].moves]


def breaches(books: Books, period: Period, known_by: str | None = None) -> list[Breach]:
    """The breaches of credit rules that were posted in a period.

    They are judged by what was known at the period's end, or by a given day.
    """
    day = known_by or period.last
    players = debtors_making(books, markers.moves_posted_in(books.db, period), day)
    found = [*_of_credit(books, players, period.first), *_of_front_money(books, period, day)]
    return [breach for breach in found if period.holds(breach.posting_day)]


def breaches_ever(books: Books, period: Period) -> list[Breach]:
    """The same as `breaches`, but quick for all of history: each was accepted, or is in doubt."""
    parts = days_to_search(books, period)
    accepted = (day for day in days_accepted(books.db, BREACH_LETTER) if period.holds(day))
    others = [Period(day, day) for day in accepted if not any(one.holds(day) for one in parts)]
    in_order = sorted([*parts, *others], key=lambda part: part.first)
    return [breach for part in in_order for breach in breaches(books, part, period.last)]


def breaches_after(books: Books, position: int) -> list[Breach]:
    """The breaches in the bookings after a position, or that a reversal there has uncovered."""
    touched = debtors_making(books, markers.moves_booked_after(books.db, position), FOREVER)
    overpaid = {(OVERPAID, debtor.moves[-1].entry) for debtor in touched if debtor.owes < 0}
    days = [activity.posting_day for activity in activity_after(books.db, position)]
    posted = Period(min(days, default=FOREVER))
    found = [*_of_credit(books, touched, BEGINNING), *_of_front_money(books, posted, FOREVER)]
    return [one for one in found if one.position > position or (one.kind, one.entry) in overpaid]


def credit_limits(books: Books, day: str) -> Mapping[str, int]:
    """Each player's limit, by id_key. Two ids that were merged get the lower of their limits."""
    highest_first = sorted(books.house.casino_on(day).credit.items(), key=lambda limit: -limit[1])
    return {id_key(books.person(player)): cents for player, cents in highest_first}


def _of_credit(books: Books, players: Iterable[Debtor], since: str) -> Iterator[Breach]:
    limits_on = cache(partial(credit_limits, books))

    def limit_of(player: str, day: str) -> int | None:
        return limits_on(day).get(id_key(player))

    for debtor in players:
        yield from credit_breaches(debtor, partial(limit_of, debtor.player), since)


def _of_front_money(books: Books, period: Period, known_by: str) -> Iterator[Breach]:
    """The breaches by players whose front money moved in a period."""
    moved = {account for account, *_ in totals_of_place(books.db, FRONT_MONEY, period)}
    for person in sorted({books.person(split_account(account)[1]) for account in moved}):
        accounts = [f"{FRONT_MONEY}:{name}" for name in books.ids_of(person)]
        days = [leg.day for one in accounts for leg in legs_of(books.db, one, period)]
        first = min([period.first, *days])  # a late slip takes its place among older ones
        legs = [leg for one in accounts for leg in legs_of(books.db, one, Period(first, known_by))]
        older = sum(leg.cents for leg in legs if leg.day < first)
        if first > BEGINNING:
            before = up_to(add_days(first, -1))
            older += sum(account_change(books.db, one, before) for one in accounts)
        # The account falls as the house comes to owe more, so its sign is turned round.
        newer = (leg._replace(cents=-leg.cents) for leg in legs if leg.day >= first)
        yield from overdrafts(person, newer, held=-older)
