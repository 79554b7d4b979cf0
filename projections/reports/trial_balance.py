"""The trial balance: every general-ledger account at a period's start and end."""

from collections import Counter
from collections.abc import Iterable

from domain.calendar import Period
from domain.casino import Casino
from domain.general_ledger import account_name, chart_order, debits
from projections.books import Books
from projections.models.totals import up_to
from projections.report import Column, Report, money, tabulate
from projections.reports.daily import Total, before, totals_over


def general_ledger(totals: Iterable[Total], casino: Casino) -> dict[str, int]:
    """The net debit that some totals give each account, in the chart's order, without zeros."""
    net: Counter[str] = Counter()
    for account, flow, _, cents in totals:
        for ours, table, debit in debits(account, flow, cents):
            net[account_name(ours, table, casino.accounts)] += debit
    return {name: net[name] for name in sorted(net, key=chart_order) if net[name]}


def trial_balance(books: Books, period: Period) -> Report:
    """Show the general ledger's debits and credits."""
    opening, closing = (
        general_ledger(totals_over(books.db, span), books.house.casino)
        for span in (before(period), up_to(period.last))
    )
    rows = []
    for name in sorted(opening.keys() | closing.keys(), key=chart_order):
        start, end = opening.get(name, 0), closing.get(name, 0)
        rows.append((name, max(end, 0), max(-end, 0), start, end - start, end))
    columns = (
        *(Column("account"), money("debit"), money("credit")),
        *(money(name, minor=True) for name in ("opening", "change", "balance")),
    )
    return tabulate(f"Trial balance, {period}", columns, rows)
