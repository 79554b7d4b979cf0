"""Each jackpot fund's balance, and how it got there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from domain.accounting import flows as fl
from domain.accounting.accounts import FUND_PLACES, meter_of, reserve_of, split_account
from domain.booking import as_posted
from domain.calendar import BEGINNING, Period
from domain.house.funds import Fund
from domain.money import dollars
from domain.rules.jackpots import roll_forward as rules
from domain.rules.jackpots.paying import Balance
from projections.books import Books
from projections.facts.jackpots.funds import seed_on
from projections.facts.review.authors import Authors
from projections.models.days import closes_in
from projections.models.jackpots import entries_moving_funds, entries_with_awards, play_postings
from projections.models.queries.daily_totals import before, totals_by_day
from projections.models.totals import Flows, up_to
from projections.report import Column, Report, Value, money, tabulate

_BEFORE_THE_BALANCE = fl.CONTRIBUTED, fl.JACKPOT_PAID, fl.HOUSE_WON
_OF_THE_RESERVE = fl.TO_RESERVE, fl.RESEEDED
_CORRECTIONS = fl.JACKPOT_ADJUSTMENTS, fl.JACKPOT_OVER_SHORT, fl.JOINED
_RESERVE_CORRECTIONS = fl.RESERVE_ADJUSTMENTS, fl.RESERVE_OVER_SHORT
FUND_FIGURES = (*_BEFORE_THE_BALANCE, *_OF_THE_RESERVE, *_CORRECTIONS, *_RESERVE_CORRECTIONS)


def jackpot_balances(books: Books, period: Period) -> Report:
    """One row for each fund. Its `balance` is the meter."""
    flows = Flows(books.db, period)
    standing = flows if period.first == BEGINNING else Flows(books.db, up_to(period.last))
    rows: list[Sequence[Value]] = []
    funds = _funds_in(books, period, flows)
    for fund in funds:
        held = fund_balance(standing, fund)
        opening = held.less(fund_balance(flows, fund)).plus(fund_balance(flows, fund, "opening"))
        played, reserved, corrected, reserve_corrected = (
            [flows.figure(fund.name, figure) for figure in figures]
            for figures in (
                _BEFORE_THE_BALANCE,
                _OF_THE_RESERVE,
                _CORRECTIONS,
                _RESERVE_CORRECTIONS,
            )
        )
        meter = (opening.meter, *played, *reserved, *corrected, held.meter)
        rows.append((fund.name, *meter, opening.reserve, *reserve_corrected, held.reserve))
    columns = balance_columns(has_shared_fund=any(fund.is_shared for fund in funds))
    notes = [note for fund in funds for note in _told_by_table(flows, fund, period)]
    return tabulate(f"Jackpots, {period}", columns, rows, notes)


def balance_columns(*, has_shared_fund: bool) -> list[Column]:
    return [
        Column("table"),
        money("opening"),
        *(money(figure.name) for figure in _BEFORE_THE_BALANCE),
        *(money(figure.name, minor=True) for figure in _OF_THE_RESERVE),
        *(money(figure.name, minor=2) for figure in _CORRECTIONS),
        money("balance"),
        money("opening_reserve", minor=3),
        *(money(figure.name, minor=2) for figure in _RESERVE_CORRECTIONS),
        money("reserve", minor=not has_shared_fund),
    ]


def tables_parts(books: Books, period: Period) -> Report:
    """What each table gave to its shared fund, and won from it."""
    flows = Flows(books.db, period)
    rows = [
        (fund.name, table, *_part_of(flows, fund, table))
        for fund in books.house.funds.values()
        for table in _parts(flows, fund, period)
    ]
    figures = (money(figure.name) for figure in _BEFORE_THE_BALANCE)
    return tabulate("Each table's part", [Column("fund"), Column("table"), *figures], rows)


def _funds_in(books: Books, period: Period, flows: Flows) -> list[Fund]:
    """A table's own jackpot is listed for as long as it had anything to show."""

    def is_listed(fund: Fund) -> bool:
        joined = books.house.fund_joined_by(fund.name)
        if joined is None or joined.tables[fund.name] > period.last:
            return True
        own = (*_BEFORE_THE_BALANCE, *_CORRECTIONS)
        return any(flows.figure(fund.name, figure) for figure in own)

    return [
        fund
        for fund in books.house.all_funds()
        if fund.opened_on <= period.last and is_listed(fund)
    ]


def fund_balance(flows: Flows, fund: Fund, *only: str) -> Balance:
    return Balance(flows.into(meter_of(fund.name), *only), flows.into(reserve_of(fund.name), *only))


def _parts(flows: Flows, fund: Fund, period: Period) -> list[str]:
    """A fund's own name stands for its counted tables, when the count cannot tell them apart."""
    counted = [fund.name] if flows.into(meter_of(fund.name), "counted-jackpot") else []
    return [*fund.tables_on(period.last), *counted] if fund.is_shared else []


def _part_of(flows: Flows, fund: Fund, table: str) -> tuple[int, int, int]:
    account = meter_of(table)
    if table == fund.name:
        return flows.into(account, "counted-jackpot"), 0, 0
    given = -flows.into(account, "fund-fed")
    return given, flows.into(account, "fund-award"), flows.into(account, "fund-to-house")


def _told_by_table(flows: Flows, fund: Fund, period: Period) -> Iterator[str]:
    for table in _parts(flows, fund, period):
        given, paid, house_won = (f"{dollars(cents):,}" for cents in _part_of(flows, fund, table))
        if table == fund.name:
            yield f"The tables with no hand log gave {fund.name} {given}, going by its counts."
        else:
            to_house = "" if house_won == "0.00" else f", and the house {house_won}"
            yield f"{table} gave {fund.name} {given}. Its players won {paid}{to_house}."


def roll_forward(books: Books, period: Period) -> Report:
    """Roll each jackpot forward, explaining every decrease.

    The balance is the meter. In a shared fund, each contribution and award names its table. The
    notes give each table's part, and the house's seed to date.
    """
    house, lines = books.house, defaultdict(list)
    for line in chain(
        rules.totalled_lines(house, _day_totals(books, period)), _itemised(books, period)
    ):
        lines[line.fund].append(line)
    flows, opening = Flows(books.db, period), Flows(books.db, before(period))
    funds = _funds_in(books, period, flows)
    first = None if period.first == BEGINNING else period.first
    rows: list[Sequence[Value]] = []
    authors = Authors(books.db)
    notes: list[str] = []
    for fund in funds:
        held = fund_balance(opening, fund)
        rows.append(
            (
                fund.name,
                fund.name,
                first,
                "opening",
                None,
                held.meter,
                None,
                held.reserve,
                *[None] * 5,
            )
        )
        accounts = meter_of(fund.name), reserve_of(fund.name)
        played = (
            posting for account in accounts for posting in play_postings(books.db, account, period)
        )
        own = [*lines[fund.name], *(rules.contribution(house, posting) for posting in played)]
        for entry in rules.hands_astride_wins(own) if fund.is_shared else ():
            own += rules.timed_contributions(as_posted(books.history(entry)))
        rows += (
            (
                *(line.fund, line.table, line.day, line.movement),
                *(line.change.meter, left.meter, line.change.reserve or None, left.reserve),
                *(line.reason, line.player, line.approved_by),
                *(authors.approval(line.position, line.approved_by), line.entry),
            )
            for line, left in rules.rolled_forward(house, held, own)
        )
        notes += _told_by_table(flows, fund, period)
        if seeded := seed_on(books.db, fund, period.last):
            notes.append(f"House seed put into {fund.name} to date: {dollars(seeded):,}.")
    columns = (
        Column("fund", minor=2),
        Column("table"),
        Column("day", "day"),
        Column("movement"),
        money("amount", totalled=False),
        money("balance", totalled=False),
        money("reserve_amount", totalled=False, minor=3),
        money("reserve", totalled=False, minor=1),
        Column("reason"),
        *(Column(name, minor=True) for name in ("player", "approved_by", "approval", "entry")),
    )
    return tabulate(f"Jackpot roll-forward, {period}", columns, rows, notes)


def _day_totals(books: Books, period: Period) -> Iterator[rules.DayTotal]:
    closes = closes_in(books.db, period)
    for day, totals in totals_by_day(books.db, period):
        close = closes.get(day)
        signed = (close.reason, close.approved_by, close.position) if close else (None, None, 0)
        for account, flow, late, cents in totals:
            if split_account(account)[0] in FUND_PLACES:
                yield rules.DayTotal(day, account, flow, bool(late), cents, *signed)


def _itemised(books: Books, period: Period) -> Iterator[rules.RollForwardLine]:
    for entry in (*entries_with_awards(books.db, period), *entries_moving_funds(books.db, period)):
        history = as_posted(books.history(entry))
        yield from rules.entry_lines(books.house, history, period, books.person)
