"""Worklists of jackpot wins: those that need a payout record, and those that need a W-2G."""

from domain.calendar import Period
from domain.money import dollars
from domain.rules.jackpots.awards import PlayerAward
from domain.rules.worklists import tax_to_withhold
from projections.books import Books
from projections.facts.worklists import controls_on, large_payouts, w2g_wins
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.cage.forms import FORM_COLUMNS, form_cells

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
)


def jackpot_payouts_report(books: Books, period: Period) -> Report:
    """List the jackpot payouts that need a signed record.

    Each amount stands at the period's end. Where the period restated or reversed an earlier award,
    the column was has the amount that any form was made out for. Wins from the tray are not listed,
    and an unrated winner needs a name.
    """
    least = controls_on(books, period.last).jackpot_record
    note = f"Each payout of {dollars(least):,} or more needs a signed record."
    rows = (
        (*_cells(award), *form_cells(form, award.cents, controls_on(books, form.day)))
        for award, form in large_payouts(books, period)
    )
    return tabulate(f"Large jackpot payouts, {period}", (*_COLUMNS, *FORM_COLUMNS), rows, [note])


def w2g_report(books: Books, period: Period) -> Report:
    """List the jackpot wins that need a W-2G.

    The wager is the player's jackpot bet, and the minimum is that of the calendar year of the
    payment. The column withhold has the tax to keep back from a large win. The rest is as in
    report jackpot-payouts.
    """
    controls = controls_on(books, period.last)
    first, *later = controls.w2g_minimums.items()
    minimums = "".join(f", or {dollars(cents):,} if paid from {year}" for year, cents in later)
    note = (
        f"Wins of at least {controls.w2g_multiple:,} times the jackpot bet, and of at least"
        f" {dollars(first[1]):,}{minimums}. A win that an earlier setting listed stays listed."
    )
    withholding = (
        f"Withhold {dollars(controls.withholding_percent).normalize():f}% of a win less its wager,"
        f" where that is more than {dollars(controls.withholding_minimum):,}."
    )
    rows = []
    for award, form in w2g_wins(books, period):
        of_day = controls_on(books, form.day)
        tax = tax_to_withhold(award.cents, award.wager, of_day)
        told = [f"withhold {dollars(tax):,} in tax"] if tax else []
        rows.append((*_cells(award), tax, *form_cells(form, award.cents, of_day, *told)))
    columns = (*_COLUMNS, money("withhold"), *FORM_COLUMNS)
    return tabulate(f"W-2G wins, {period}", columns, rows, [note, withholding])


def _cells(award: PlayerAward) -> tuple[Value, ...]:
    won = award.day, award.table, award.hand, award.player, award.cents, award.wager
    booked = award.dealer, award.paid_at, award.posting_day, award.entry
    return *won, award.status, award.was or None, *booked
