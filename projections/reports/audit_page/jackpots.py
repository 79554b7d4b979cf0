"""Each jackpot's growth and hits, in play order, thinned to what a chart can show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from domain.calendar import Calendar, Period
from domain.house.funds import Fund
from domain.house.house import Table
from domain.ids import DEALER
from domain.money import dollars
from domain.rules.jackpots.fund_steps import is_claim_order
from domain.steps import step as next_step
from domain.steps import words
from projections.books import Books
from projections.facts.revenue.signed import as_signed
from projections.models.jackpots import HandAward, balance_at, count_steps, hand_awards, meter_steps
from projections.report import Column, Report, money, tabulate

MOST_HITS_MARKED = 12  # on each chart
MOST_HITS_LISTED = 10
_STRETCHES = 110  # of each, only the lowest and highest balances are kept


class Level(NamedTuple):
    step: int  # hands, adjustments and closed counts since the period began
    balance: Decimal
    day: str
    time: str | None  # local; None for a count


class Hit(NamedTuple):
    step: int
    amount: Decimal  # what left the jackpot
    to_house: bool


@dataclass(frozen=True, slots=True)
class JackpotHistory:
    table: str
    levels: Sequence[Level]
    hits: int
    marked: Sequence[Hit]  # the largest, first


class _Point(NamedTuple):
    step: int
    balance: int
    order: str


def draw_jackpots(
    books: Books, period: Period, tables: Sequence[Table]
) -> tuple[list[JackpotHistory], Report]:
    """The history of each jackpot that moved, and the largest awards of all, as signed."""
    with as_signed(books, period) as signed:
        awards = hand_awards(signed.db, period)
        won: dict[str, list[HandAward]] = defaultdict(list)
        for award in awards:
            won[books.house.fund_terms(award.table, award.day).fund].append(award)
        histories = [
            _history(signed, period, fund, won[fund.name])
            for fund in books.house.all_funds()
            if fund.is_shared or books.house.table(fund.name) in tables
        ]
    largest = _largest(awards)
    later = list(_changes(awards, awards if signed is books else hand_awards(books.db, period)))
    return list(filter(None, histories)), replace(largest, notes=[*largest.notes, *later])


def _changes(signed: Sequence[HandAward], now: Sequence[HandAward]) -> Iterator[str]:
    was, stands = (
        {(award.day, award.table, award.hand, award.party): award.paid for award in awards}
        for awards in (signed, now)
    )
    changed = sorted(key for key in {*was, *stands} if was.get(key) != stands.get(key))
    for key in changed[:MOST_HITS_LISTED]:
        day, table, hand, _ = key
        yield (
            f"After the close, the award in hand {hand} at {table} on {day} went from"
            f" {dollars(was.get(key, 0)):,} to {dollars(stands.get(key, 0)):,}."
            " That is a prior-period item of a later day."
        )
    if more := changed[MOST_HITS_LISTED:]:
        yield words(
            f"So did {len(more):,} more. ", next_step("report exceptions"), " has them all."
        )


def _history(
    books: Books, period: Period, fund: Fund, awards: Sequence[HandAward]
) -> JackpotHistory | None:
    if not (count := count_steps(books.db, fund.name, period)):
        return None
    balance = balance_at(books.db, fund.name, period.first).meter
    largest = sorted(awards, key=lambda award: award.covered - award.paid)[:MOST_HITS_MARKED]
    step_of = dict.fromkeys((award.entry for award in largest), 0)
    won = _won_by_entry(awards)

    def walk(balance: int) -> Iterator[_Point]:
        rows = meter_steps(books.db, fund.name, period)
        for step, (order, entry, cents) in enumerate(rows, start=1):
            if step == 1:
                yield _Point(0, balance, order)
            balance += cents
            if entry in won and (not fund.is_shared or is_claim_order(order)):
                # The peak has this hand's own bets in it, and a fund's reseed has yet to come.
                peak = balance - cents if fund.is_shared else balance + won[entry]
                yield _Point(step, peak, order)
            if entry in step_of:
                step_of[entry] = step
            yield _Point(step, balance, order)

    calendar = books.house.casino.calendar
    levels = [_level(step, calendar) for step in _thinned(walk(balance), count)]
    marked = [
        Hit(step_of[award.entry], dollars(award.paid - award.covered), award.party == DEALER)
        for award in largest
    ]
    return JackpotHistory(fund.name, levels, len(won), marked)


def _won_by_entry(awards: Sequence[HandAward]) -> Mapping[str, int]:
    won: dict[str, int] = {}
    for award in awards:
        won[award.entry] = won.get(award.entry, 0) + award.paid - award.covered
    return won


def _thinned(steps: Iterator[_Point], count: int) -> Iterator[_Point]:
    """The first and last steps, and the lowest and highest of each stretch, in order."""
    for place, group in groupby(steps, key=lambda step: step.step * _STRETCHES // (count + 1)):
        stretch = list(group)
        balances = [step.balance for step in stretch]
        kept = {balances.index(min(balances)), balances.index(max(balances))}
        if place == 0:
            kept.add(0)
        if stretch[-1].step == count:
            kept.add(len(stretch) - 1)
        yield from (stretch[index] for index in sorted(kept))


def _level(step: _Point, calendar: Calendar) -> Level:
    day, *moment = step.order.removesuffix("~").split(" ")[:2]
    time = calendar.local_text(datetime.fromisoformat(moment[0])) if moment else None
    return Level(step.step, dollars(step.balance), day, time)


def _largest(awards: Sequence[HandAward]) -> Report:
    columns = (
        Column("day", "day"),
        Column("table"),
        Column("hand"),
        Column("paid_to"),
        money("amount", totalled=False),
        money("borne_by_tray", totalled=False),
    )
    title, notes = "Jackpots paid", []
    if len(awards) > MOST_HITS_LISTED:
        title = "The largest jackpots paid"
        notes.append(f"Shortened to the largest {MOST_HITS_LISTED} of {len(awards):,}.")
    rows = (
        (
            *award[:3],
            "the house" if award.party == DEALER else award.party,
            award.paid,
            award.covered,
        )
        for award in awards[:MOST_HITS_LISTED]
    )
    return tabulate(title, columns, rows, notes)
