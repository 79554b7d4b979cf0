"""Loads each cage's days, and has the rules in domain/rules/cage.py roll them forward."""

from collections.abc import Iterable, Iterator

from domain.accounting.accounts import places
from domain.accounting.holdings import OPENED_BY_COUNT, SORTED_WHEN_READ, holdings_of
from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.house.cages import Cage
from domain.house.shifts import Shift
from domain.rules.cage import (
    CageDay,
    CageShift,
    Held,
    Holding,
    Moved,
    closed_run,
    opening_holdings,
    roll_forward,
)
from projections.books import Books
from projections.facts.counts.day_book import DayBook
from projections.models.days import active_days
from projections.models.queries.cages import (
    last_signed_checks,
    late_counts_since,
    latest_counts,
    shifts_not_counted,
    was_counted,
)
from projections.models.queries.counts import last_counts_before
from projections.models.queries.daily_totals import totals_over
from projections.models.totals import account_change, up_to

_FIRST_OPENINGS = up_to(BEGINNING[:8] + "31")  # a whole month, which the totals hold as one span
_MOST_DAYS_ROLLED = 3  # one by one, where the days are closed and only their sum is wanted


def holdings_on(book: DayBook) -> Iterator[Holding]:
    """The day's holdings of every cage that has opened."""
    for cage in book.books.house.cages.values():
        if book.day >= cage.first_day:
            yield from holdings_at(book, cage)


def holdings_at(book: DayBook, cage: Cage) -> Iterator[Holding]:
    held = held_before(book.books, cage, book.day, book.posted_by)
    return roll_forward(cage, held, _cage_day(book, cage))


def holdings_in(
    books: Books, cage: Cage, period: Period, held: Held, posted_by: str | None = None
) -> Iterator[Holding]:
    """Through each day on which anything happened, starting from what is `held`."""
    held = dict(held)
    for day in active_days(books.db, period) if period.first <= period.last else ():
        for holding in roll_forward(cage, held, _cage_day(DayBook(books, day, posted_by), cage)):
            held[holding.name] = holding.closing
            yield holding


def holdings_in_brief(
    books: Books, cage: Cage, period: Period, held: Held
) -> tuple[list[Holding], list[Shift]]:
    """Like `holdings_in`, but a long run of closed days is one step, from the monthly totals.

    Also gives the shifts in which the cage did business, and was not wholly counted.
    """
    run = _long_closed_run(books, cage, period)
    if run is None:
        holdings = list(holdings_in(books, cage, period, held))
        return holdings, _not_counted(holdings)
    head = list(holdings_in(books, cage, Period(period.first, add_days(run.first, -1)), held))
    after = Period(add_days(run.last, 1), period.last)
    opening = {**held, **{holding.name: holding.closing for holding in head}}
    closing = held_before(books, cage, after.first)
    counted = {
        name: closing[name] for name in closing if was_counted(books.db, cage.name, name, run)
    }
    whole = closed_run(books.house.whole_day(run.first), totals_over(books.db, run), counted)
    tail = list(holdings_in(books, cage, after, closing))
    missed = shifts_not_counted(books.db, cage.name, run)
    in_run = (books.house.shift(day, shift or None) for day, shift in missed)
    return (
        [*head, *roll_forward(cage, opening, whole), *tail],
        [*_not_counted(head), *in_run, *_not_counted(tail)],
    )


def _long_closed_run(books: Books, cage: Cage, period: Period) -> Period | None:
    """It leaves out the cage's opening day, and its last signed day, whose count is reported."""
    end = min(period.last, add_days(FOREVER, -1))
    signed = last_signed_checks(books.db, cage.name, period.first, add_days(end, 1))
    first = max(period.first, add_days(cage.first_day, 1))
    if not signed or signed[0].day < add_days(first, _MOST_DAYS_ROLLED):
        return None
    return Period(first, add_days(signed[0].day, -1))


def _not_counted(holdings: Iterable[Holding]) -> list[Shift]:
    return [*dict.fromkeys(one.shift for one in holdings if one.is_due and one.counted is None)]


def held_before(books: Books, cage: Cage, day: str, posted_by: str | None = None) -> Held:
    """What a cage should hold as a day begins, going by its last counts."""
    if day == cage.first_day:
        return _opening(books, cage)
    # A restated day needs a true count behind it, since what was signed lacks the late entries.
    last_signed = None if posted_by else _last_signed(books, cage, day)
    first, held = last_signed or (cage.first_day, _opening(books, cage))
    first, held = _last_full_count(books, cage, first, day) or (first, held)
    if first >= day:
        return held
    since = holdings_in(books, cage, Period(first, add_days(day, -1)), held, posted_by)
    return {**held, **{holding.name: holding.closing for holding in since}}


def counted_late(books: Books, cage: Cage, day: str) -> Iterator[tuple[str, Shift, int, int]]:
    """Each holding whose last count before the first open `day` came after its own day's close.

    Gives its account, that count's shift, and what it holds as `day` begins: by that count, and
    by the books.
    """
    if not late_counts_since(books.db, cage.name, cage.first_day):
        return
    by_count = held_before(books, cage, day, FOREVER)
    for holding in list(holdings_at(DayBook(books, day), cage))[: len(by_count)]:
        counts = last_counts_before(books.db, cage.name, holding.name, day, FOREVER)
        taken = [(books.house.shift(row.day, row.shift or None), row) for row in counts]
        if taken:
            shift, last = max(taken, key=lambda count: count[0].ends)
            if last.posting_day != last.day:
                yield holding.account, shift, by_count[holding.name], holding.before_play


def _opening(books: Books, cage: Cage) -> Held:
    earlier = up_to(add_days(cage.opens_on, -1)) if cage.opens_on else _FIRST_OPENINGS
    carried = {
        name: account_change(books.db, account, earlier)
        for name, account in holdings_of(cage.name).items()
        if cage.is_main and account not in OPENED_BY_COUNT
    }
    return opening_holdings(cage, carried)


def _last_signed(books: Books, cage: Cage, day: str) -> tuple[str, Held] | None:
    """The day after the last close that took the cage in, and what that close left in the cage."""
    if not (rows := last_signed_checks(books.db, cage.name, cage.first_day, day)):
        return None
    held = {row.check_name: row.expected if row.counted is None else row.counted for row in rows}
    return add_days(rows[0].day, 1), held


def _last_full_count(books: Books, cage: Cage, first: str, day: str) -> tuple[str, Held] | None:
    """The day after the last one that ended with every holding counted, and that count."""
    house = books.house
    for counted_on, shift, cells in latest_counts(books.db, cage.name, first, day):
        ends_day = house.shift(counted_on, shift).ends == house.whole_day(counted_on).ends
        if ends_day and cells.keys() >= holdings_of(cage.name).keys():
            return add_days(counted_on, 1), cells
    return None


def _cage_day(book: DayBook, cage: Cage) -> CageDay:
    accounts = (*holdings_of(cage.name).values(), *(SORTED_WHEN_READ if cage.is_main else ()))
    shifts = [
        CageShift(
            shift,
            [Moved(one, *moved) for one in accounts for moved in book.flows(one, shift).items()],
            book.counted(cage.name, shift),
        )
        for shift in book.shifts_at(cage.name)
    ]
    totals = () if book.posted_by else book.totals  # a restated day has late entries in its shifts
    late = [Moved(account, flow, cents) for account, flow, is_late, cents in totals if is_late]
    drop, fees = _boxes(book) if cage.is_main else (0, 0)
    return CageDay(shifts, drop, fees, late)


def _boxes(book: DayBook) -> tuple[int, int]:
    """All the tables' drop and fees. A box that was not counted goes to the cage as booked."""
    drop = fees = 0
    for table in book.books.house.tables.values():
        at = places(table.name)
        for shift in book.shifts_at(table.name):
            counted = book.counted(table.name, shift)
            drop += counted.get("drop", book.moved(at.drop_box, shift))
            fees += counted.get("fees", book.moved(at.fee_box, shift))
    return drop, fees
