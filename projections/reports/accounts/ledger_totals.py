"""The account totals as the general ledger takes them: the cage whole, then by holding.

On the day that the cage opens, its count replaces whatever the books had carried for it. The
late entries of that day were all played before the count, so they are among what is replaced.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from domain.accounting.accounts import Transfers, net_by_account
from domain.accounting.holdings import as_kept, replaced_by_opening
from domain.calendar import BEGINNING, Period, add_days
from projections.books import Books
from projections.models.queries.daily_totals import Total, totals_by_day, totals_over
from projections.models.totals import up_to


def ledger_totals(books: Books, period: Period) -> list[Total]:
    cage = books.house.main_cage
    if cage is None or period.last < cage.first_day:
        return _uncounted(totals_over(books.db, period))
    day = cage.first_day
    if day == BEGINNING or day < period.first:
        return _by_holding(totals_over(books.db, period))
    totals = _opening_day(books, day, totals_over(books.db, Period(day, day)))
    if period.first < day:
        totals += _uncounted(totals_over(books.db, Period(period.first, add_days(day, -1))))
    if day < period.last:
        totals += _by_holding(totals_over(books.db, Period(add_days(day, 1), period.last)))
    return totals


def ledger_totals_by_day(books: Books, period: Period) -> Iterator[tuple[str, list[Total]]]:
    cage = books.house.main_cage
    days = dict(totals_by_day(books.db, period))
    if cage and cage.opens_on and period.first <= cage.opens_on <= period.last:
        days.setdefault(cage.opens_on, [])  # even an empty cage replaces what was carried
    for day, totals in sorted(days.items()):
        if cage is None or day < cage.first_day:
            yield day, _uncounted(totals)
        else:
            is_first = day == cage.first_day
            yield day, _opening_day(books, day, totals) if is_first else _by_holding(totals)


def replaced_on(books: Books, opens_on: str) -> Transfers:
    """What the books held for the main cage until its opening count, going to opening equity."""
    earlier = totals_over(books.db, up_to(add_days(opens_on, -1)))
    late = (total for total in totals_over(books.db, Period(opens_on, opens_on)) if total.late)
    carried = Counter[str]()
    for total in _uncounted([*earlier, *late]):
        carried[total.account] += total.cents
    return replaced_by_opening(carried)


def _opening_day(books: Books, day: str, totals: list[Total]) -> list[Total]:
    replaced = net_by_account(replaced_on(books, day))
    return [
        *_uncounted(total for total in totals if total.late),
        *(Total(account, "cage-opening", 0, cents) for account, cents in replaced.items()),
        *_by_holding(total for total in totals if not total.late),
    ]


def _uncounted(totals: Iterable[Total]) -> list[Total]:
    return _by_holding(totals, is_open=False)


def _by_holding(totals: Iterable[Total], *, is_open: bool = True) -> list[Total]:
    return [
        Total(holding, flow, late, cents)
        for account, flow, late, moved in totals
        for holding, cents in as_kept(account, flow, moved, is_open=is_open)
    ]
