"""Loads what the checks of a shared jackpot fund depend on."""

from collections.abc import Iterator

from domain.accounting.accounts import meter_of, reserve_of
from domain.house.funds import Fund
from domain.rules.counts import Check, PlaceShift
from domain.rules.jackpots.funds import FundFacts, FundPlace, fund_checks
from domain.rules.jackpots.paying import Pending
from projections.facts.counts.day_book import DayBook
from projections.facts.counts.pending_awards import PendingAwards, pending_awards
from projections.facts.counts.table_days import table_days
from projections.models.days import first_open_day


def checks_of_funds(book: DayBook) -> Iterator[Check]:
    for fund in book.books.house.funds.values():
        yield from fund_checks(fund_facts(book, fund))


def fund_facts(book: DayBook, fund: Fund) -> FundFacts:
    house, name = book.books.house, fund.name
    accounts = {"jackpot": meter_of(name), "reserve": reserve_of(name)}
    in_play = [
        line.shift for line in table_days(book, list(map(house.table, fund.tables_on(book.day))))
    ]
    shifts = [
        shift
        for shift in book.shifts_at(name)
        if book.counted(name, shift).keys() & accounts
        or any(book.moved(account, shift) for account in accounts.values())
        # A table that is counted whole does not say in which shifts it was open.
        or any(not shift.name or played.name == shift.name for played in in_play)
    ]
    standing = {
        cell: book.standing(accounts[cell], name, [cell], opening)
        for cell, opening in (("jackpot", fund.opening), ("reserve", fund.opening_reserve))
    }
    since = min(last.counted_at for last in standing.values())
    pending = PendingAwards([*pending_awards(book, name, since), *_still_to_bring(book, fund)])
    meter, reserve = (
        FundPlace(
            standing[cell].cents + pending.between(account, standing[cell].counted_at, book.day),
            [
                PlaceShift(
                    shift.name,
                    book.moved(account, shift) + pending.during(account, shift),
                    book.counted(name, shift).get(cell),
                )
                for shift in shifts
            ],
        )
        for cell, account in accounts.items()
    )
    has_reserve = bool(fund.rules_on(book.day).percent)
    return FundFacts(name, meter, reserve, has_reserve, house.is_fed_by_counts(fund, book.day))


def _still_to_bring(book: DayBook, fund: Fund) -> Iterator[Pending]:
    """A table brings what its last count found. The books follow once that count's day closes."""
    for name, day in fund.tables.items():
        if day <= book.day and fund.opened_on < day and first_open_day(book.books.db) < day:
            first, account = DayBook(book.books, day), meter_of(name)
            own = first.standing(
                account, name, ["jackpot"], book.books.house.table(name).opening_jackpot
            )
            pending = PendingAwards(pending_awards(first, name, own.counted_at))
            left = own.cents + pending.between(account, own.counted_at, day)
            left += first.moved(account, first.whole)
            starts = (first.shifts or [first.whole])[0].start_order
            yield Pending(meter_of(fund.name), f"{starts} ", left)
