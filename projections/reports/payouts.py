"""Worklists of jackpot wins: those that need a payout record, and those that need a W-2G."""

from collections.abc import Sequence

from domain.calendar import Period
from domain.casino import Controls
from domain.money import dollars
from projections.books import Books
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.awards import PlayerAward, player_awards

_YEAR_OF_NEW_MINIMUM = 2026
_COLUMNS = (
    *(Column("day", "day"), Column("table"), Column("hand"), Column("player"), money("amount")),
    *(money("wager", totalled=False), Column("status"), money("was", minor=True)),
    *(Column("dealer", minor=True), Column("time", "time", minor=True)),
    *(Column("posting_day", "day", minor=True), Column("entry", minor=True)),
)


def jackpot_payouts_report(books: Books, period: Period) -> Report:
    """List the jackpot payouts that need a signed record."""
    least = books.house.casino.controls.jackpot_record
    rows = map(_row, player_awards(books, period, least))
    note = f"Each payout of {dollars(least):,} or more needs a signed record."
    return tabulate(f"Large jackpot payouts, {period}", _COLUMNS, rows, [note])


def w2g_report(books: Books, period: Period) -> Report:
    """List the jackpot wins that need a W-2G."""
    controls = books.house.casino.controls
    least = min(controls.w2g_minimum, controls.w2g_minimum_before_2026)
    awards = player_awards(books, period, least)
    rows = (_row(award) for award in awards if _needs_w2g(award, controls))
    note = (
        f"Wins of at least {controls.w2g_multiple:,} times the jackpot bet, and of at least"
        f" {dollars(controls.w2g_minimum):,} ({dollars(controls.w2g_minimum_before_2026):,}"
        f" if paid before {_YEAR_OF_NEW_MINIMUM})."
    )
    return tabulate(f"W-2G wins, {period}", _COLUMNS, rows, [note])


def _needs_w2g(award: PlayerAward, controls: Controls) -> bool:
    """A win that has shrunk below the figure is listed too, since its form must be corrected."""
    is_recent = int(award.paid_at[:4]) >= _YEAR_OF_NEW_MINIMUM  # the calendar's, not the day's
    minimum = controls.w2g_minimum if is_recent else controls.w2g_minimum_before_2026
    return max(award.cents, award.was) >= max(minimum, controls.w2g_multiple * award.wager)


def _row(it: PlayerAward) -> Sequence[Value]:
    return (
        *(it.day, it.table, it.hand, it.player, it.cents, it.wager, it.status, it.was or None),
        *(it.dealer, it.paid_at, it.posting_day, it.entry),
    )
