"""Worklists of jackpot wins: those that need a payout record, and those that need a W-2G."""

from domain.calendar import Period
from domain.money import dollars
from projections.books import Books
from projections.facts.filing import FILING_COLUMNS
from projections.facts.worklists import ListedAwards, large_payouts, w2g_wins
from projections.report import Column, Report, money, tabulate

_COLUMNS = (
    Column("day", "day"),
    Column("table"),
    Column("hand", minor=1),
    Column("player"),
    money("amount"),
    money("wager", totalled=False, minor=2),
    Column("status"),
    money("was", minor=1),
    Column("dealer", minor=2),
    Column("time", "time", minor=3),
    Column("posting_day", "day", minor=3),
    Column("entry", minor=3),
    *FILING_COLUMNS,
)


def jackpot_payouts_report(books: Books, period: Period) -> Report:
    """List the jackpot payouts that need a signed record.

    Each amount stands at the period's end. Where the period restated or reversed an earlier award,
    the column was has the amount that any form was made out for. Wins from the tray are not listed,
    and an unrated winner needs a name.
    """
    least = books.house.casino.controls.jackpot_record
    note = f"Each payout of {dollars(least):,} or more needs a signed record."
    return _report(f"Large jackpot payouts, {period}", large_payouts(books, period), note)


def w2g_report(books: Books, period: Period) -> Report:
    """List the jackpot wins that need a W-2G.

    The wager is the player's jackpot bet, and the minimum is that of the calendar year of the
    payment. The rest is as in report jackpot-payouts.
    """
    controls = books.house.casino.controls
    first, *later = controls.w2g_minimums.items()
    minimums = "".join(f", or {dollars(cents):,} if paid from {year}" for year, cents in later)
    note = (
        f"Wins of at least {controls.w2g_multiple:,} times the jackpot bet, and of at least"
        f" {dollars(first[1]):,}{minimums}. A win that an earlier setting listed stays listed."
    )
    return _report(f"W-2G wins, {period}", w2g_wins(books, period), note)


def _report(title: str, listed: ListedAwards, note: str) -> Report:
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
