"""The trial balance: every general-ledger account at a period's start and end."""

from collections import Counter
from collections.abc import Iterable, Mapping

from domain.accounting.general_ledger import (
    Account,
    carried_forward,
    chart_account,
    chart_order,
    debits,
    is_journal_name,
)
from domain.calendar import Period
from domain.house.casino import Casino
from projections.books import Books
from projections.models.queries.daily_totals import Total, before
from projections.models.totals import up_to
from projections.report import Column, Report, money, tabulate
from projections.reports.accounts.ledger_totals import ledger_totals

TRIAL_BALANCE_COLUMNS = (
    Column("account"),
    money("debit"),
    money("credit"),
    money("opening", minor=2),
    money("change", minor=1),
    money("balance", minor=3),
)


def general_ledger(
    totals: Iterable[Total],
    names: Mapping[str, str],
    *,
    classes: bool = False,
    as_opening: bool = False,
) -> dict[Account, int]:
    """The net debit that the totals give each account, in the chart's order, without zeros.

    `names` are the house's names for our accounts. As an opening, the earnings are in equity.
    """
    net: Counter[Account] = Counter()
    for place, flow, _, cents in totals:
        for ours, table, debit in debits(place, flow, cents):
            where = carried_forward(ours, table) if as_opening else (ours, table)
            net[chart_account(*where, names, classes=classes)] += debit
    return {account: net[account] for account in sorted(net, key=chart_order) if net[account]}


def code_column(casino: Casino) -> list[Column]:
    """A `code` column, if the house calls any account by a name that a journal cannot use."""
    return [] if all(map(is_journal_name, casino.accounts.values())) else [Column("code")]


def trial_balance(books: Books, period: Period) -> Report:
    """Show the general ledger's debits and credits.

    Debit and credit are as at the period's end. Opening, change and balance are signed, with debits
    positive.
    """
    casino = books.house.casino_on(period.last)
    opening, closing = (
        general_ledger(ledger_totals(books, span), casino.accounts)
        for span in (before(period), up_to(period.last))
    )
    columns = [*TRIAL_BALANCE_COLUMNS, *code_column(casino)]
    rows = []
    for account in sorted(opening.keys() | closing.keys(), key=chart_order):
        start, end = opening.get(account, 0), closing.get(account, 0)
        row = (account.name, max(end, 0), max(-end, 0), start, end - start, end, account.code)
        rows.append(row[: len(columns)])
    return tabulate(f"Trial balance, {period}", columns, rows)
