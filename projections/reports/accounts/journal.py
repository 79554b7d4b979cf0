"""The general-ledger journal: a few balanced transactions for each posting day."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from domain.accounting.flows import FLOWS
from domain.accounting.general_ledger import Account, chart_account, debits
from domain.calendar import BEGINNING, FOREVER, Period
from projections.books import Books
from projections.models.days import first_open_day
from projections.models.totals import up_to
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.ledger_totals import ledger_totals, ledger_totals_by_day
from projections.reports.accounts.trial_balance import code_column, general_ledger
from projections.reports.daily import (
    Total,
    after_openings,
    before,
    last_day_of,
    totals_by_day,
    totals_over,
)

_OPENING, _PRIOR = "Opening balances", "Prior-period items"
_FIRST_RECORDED = "SELECT recorded_at FROM bookings WHERE position = 1"
_COLUMNS = (
    Column("day", "day"),
    Column("transaction", "count"),
    Column("description"),
    Column("account"),
    money("debit"),
    money("credit"),
    money("amount", minor=True),
    money("balance", totalled=False, minor=True),
)
_CLASS_COLUMNS = (Column("table"), Column("journal"), Column("recorded_at", "time", minor=True))


@dataclass(frozen=True, slots=True)
class Journal(Report):
    """The lines, and what a plain-text ledger must know to load them after an earlier period's."""

    first_day: str = BEGINNING
    new_accounts: Sequence[str] = ()  # those that no earlier period's journal has opened
    has_opening: bool = True  # if not, each balance counts on the earlier periods' journals
    names: Mapping[str, str] = field(default_factory=dict)  # the house's own, by ours


class _Transaction(NamedTuple):
    day: str
    reference: str  # the same in every export, and in no other transaction
    description: str
    totals: Sequence[Total]


def journal(
    books: Books,
    period: Period,
    *,
    summary: Annotated[bool, Option("One transaction, on the period's last day.")] = False,
    no_opening: Annotated[bool, Option("Leave out the balances before the period.")] = False,
    classes: Annotated[bool, Option("The house's own codes, with the table as a column.")] = False,
) -> Journal:
    """A row for each line of each transaction. Its balance is the account's after that line."""
    casino = books.house.casino
    opening, *transactions = _transactions(books, period, summary=summary)
    balances: Counter[Account] = Counter()
    if no_opening:
        balances.update(general_ledger(opening.totals, casino, classes=classes))
    else:
        transactions.insert(0, opening)
    rows: list[Sequence[Value]] = []
    number = 0
    for day, reference, description, totals in transactions:
        lines = general_ledger(totals, casino, classes=classes)
        number += bool(lines)
        recorded_at = _last_recorded(books, day) if classes else None
        for account, cents in lines.items():
            balances[account] += cents
            amounts = (max(cents, 0), max(-cents, 0), cents, balances[account])
            more = (account.table or None, reference, recorded_at) if classes else (account.code,)
            rows.append((day, number, description, account.name, *amounts, *more))
    columns = (*_COLUMNS, *(_CLASS_COLUMNS if classes else code_column(casino)))
    title = f"General ledger of {casino.name}, {period}"
    lines_report = tabulate(title, columns, (row[: len(columns)] for row in rows))
    accounts = _accounts_used(books, up_to(period.last))
    if no_opening and totals_over(books.db, after_openings(before(period))):
        accounts -= _accounts_used(books, before(period))
    notes = list(_notes(books, period))
    return Journal(
        title,
        columns,
        lines_report.rows,
        notes,
        first_day=opening.day,
        new_accounts=sorted(accounts),
        has_opening=not no_opening,
        names=casino.accounts,
    )


def _transactions(books: Books, period: Period, *, summary: bool) -> Iterator[_Transaction]:
    """The opening balances, then each day's movements by kind, or else all of them as one."""
    days = dict(ledger_totals_by_day(books, period))
    first = period.first if period.first != BEGINNING else next(iter(days), None)
    first = first or _day_without_play(books, period)
    yield _Transaction(
        first, _reference(first, "open"), _OPENING, ledger_totals(books, before(period))
    )
    if summary:
        last = last_day_of(books.db, period) or first
        everything = [total for totals in days.values() for total in totals]
        description = f"Table games, {Period(first, last)}"
        yield _Transaction(last, _reference(first, last), description, everything)
        return
    order = list(dict.fromkeys([_PRIOR, *(flow.journal for flow in FLOWS.values())]))
    for day, totals in days.items():
        grouped = defaultdict(list)
        for total in totals:
            grouped[_PRIOR if total.late else FLOWS[total.flow].journal].append(total)
        for number, description in enumerate(sorted(grouped, key=order.index), 1):
            yield _Transaction(day, _reference(day, str(number)), description, grouped[description])


def _reference(*parts: str) -> str:
    return "-".join(part.replace("-", "") for part in parts)


def _accounts_used(books: Books, period: Period) -> set[str]:
    """Even those that net to nothing, so that a longer period never has fewer."""
    names = books.house.casino.accounts
    return {
        chart_account(ours, table, names).name
        for total in ledger_totals(books, period)
        for ours, table, _ in debits(total.account, total.flow, total.cents)
    }


def _last_recorded(books: Books, day: str) -> str | None:
    """When the last booking was made of the latest posting day up to this one."""
    statement = (
        "SELECT recorded_at FROM bookings WHERE posting_day <= ?"
        " ORDER BY posting_day DESC, position DESC LIMIT 1"
    )
    recorded_at: str | None = books.db.value(statement, day)
    return recorded_at or books.db.value(_FIRST_RECORDED)


def _notes(books: Books, period: Period) -> Iterator[str]:
    first_open = max(first_open_day(books.db), period.first)
    if open_day := next(iter(totals_by_day(books.db, Period(first_open, period.last))), None):
        yield f"{open_day[0]} is not closed yet, so this journal may still change."


def _day_without_play(books: Books, period: Period) -> str:
    """A day for openings that no play follows: the period's last, or that of the set-up."""
    if period.last != FOREVER:
        return period.last
    calendar = books.house.casino.calendar
    recorded_at = books.db.value(_FIRST_RECORDED)
    return calendar.gaming_day(calendar.parse_time(recorded_at)) if recorded_at else BEGINNING
