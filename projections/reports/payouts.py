"""Worklists of jackpot wins: those that need a payout record, and those that need a W-2G."""

from collections.abc import Callable, Iterator

from domain.calendar import Period
from domain.casino import Controls
from domain.money import dollars
from projections.books import Books
from projections.filing import FILING_COLUMNS, Item, filings_in, item_id
from projections.models.house import controls_by_position
from projections.report import Column, Report, money, tabulate
from projections.reports.awards import PlayerAward, player_awards

_Listed = Iterator[tuple[PlayerAward, Item]]
_COLUMNS = (
    Column("day", "day"),
    Column("table"),
    Column("hand"),
    Column("player"),
    money("amount"),
    money("wager", totalled=False, minor=1),
    Column("status"),
    money("was", minor=1),
    Column("dealer", minor=2),
    Column("time", "time", minor=3),
    Column("posting_day", "day", minor=3),
    Column("entry", minor=3),
    *FILING_COLUMNS,
)


def jackpot_payouts_report(books: Books, period: Period) -> Report:
    """List the jackpot payouts that need a signed record."""
    least = books.house.casino.controls.jackpot_record
    note = f"Each payout of {dollars(least):,} or more needs a signed record."
    return _report(f"Large jackpot payouts, {period}", large_payouts(books, period), note)


def w2g_report(books: Books, period: Period) -> Report:
    """List the jackpot wins that need a W-2G."""
    controls = books.house.casino.controls
    first, *later = controls.w2g_minimums.items()
    minimums = "".join(f", or {dollars(cents):,} if paid from {year}" for year, cents in later)
    note = (
        f"Wins of at least {controls.w2g_multiple:,} times the jackpot bet, and of at least"
        f" {dollars(first[1]):,}{minimums}. A win that an earlier setting listed stays listed."
    )
    return _report(f"W-2G wins, {period}", w2g_wins(books, period), note)


def large_payouts(books: Books, period: Period) -> _Listed:
    least = books.house.casino.controls.jackpot_record
    return _listed(books, period, "jackpot-payouts", least, lambda award: award.most >= least)


def w2g_wins(books: Books, period: Period) -> _Listed:
    versions = controls_by_position(books.db)

    def is_due(award: PlayerAward) -> bool:
        """Under any setting since its hand was booked, so that no change takes a win off."""
        first = max(position for position in versions if position < award.position)
        return any(_needs_w2g(award, versions[since]) for since in versions if since >= first)

    minimums = (cents for each in versions.values() for cents in each.w2g_minimums.values())
    return _listed(books, period, "w2g", min(minimums, default=0), is_due)


def _needs_w2g(award: PlayerAward, controls: Controls) -> bool:
    minimum = controls.w2g_minimum_in(int(award.paid_at[:4]))  # the calendar's year, not the day's
    return award.most >= max(minimum, controls.w2g_multiple * award.wager)


def _listed(
    books: Books, period: Period, worklist: str, least: int, is_due: Callable[[PlayerAward], bool]
) -> _Listed:
    """One that was filed stays, however it has shrunk, since its form must be put right."""
    filings = filings_in(books.db, worklist, Period(last=period.last))
    filed = {(filing.about, filing.player) for filing in filings.values()}
    for award in player_awards(books, period, least, filed):
        name = item_id(worklist, award.day, award.player, award.entry)
        if name in filings or (award.most and is_due(award)):
            about = award.player, award.entry, award.now, filings.get(name)
            yield award, Item(name, worklist, award.day, award.table, *about)


def _report(title: str, listed: _Listed, note: str) -> Report:
    rows = (
        (
            award.day,
            award.table,
            award.hand,
            award.player,
            award.cents,
            award.wager,
            award.status,
            award.was or None,
            award.dealer,
            award.paid_at,
            award.posting_day,
            award.entry,
            *item.cells(),
        )
        for award, item in listed
    )
    return tabulate(title, _COLUMNS, rows, [note])
