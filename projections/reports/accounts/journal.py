"""The general-ledger journal: a few balanced transactions for each posting day."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from domain.accounting.flows import FLOWS
from domain.accounting.general_ledger import Account, chart_account, debits
from domain.calendar import BEGINNING, FOREVER, Period
from domain.problems import refusal
from domain.steps import parameter, words
from projections.books import Books
from projections.models.days import closes_in, first_open_day
from projections.models.queries.daily_totals import (
    Total,
    after_openings,
    before,
    last_day_of,
    totals_by_day,
    totals_over,
)
from projections.models.register import first_recorded_at, last_recorded_at
from projections.models.totals import up_to
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.ledger_totals import ledger_totals, ledger_totals_by_day
from projections.reports.accounts.trial_balance import code_column, general_ledger

_OPENING, _PRIOR = "Opening balances", "Prior-period items"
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
class JournalReport(Report):
    """The journal's lines, and what the writer of each format needs to know beside them."""

    casino: str = ""
    first_day: str = BEGINNING
    new_accounts: Sequence[str] = ()  # the accounts that no earlier period's journal has opened
    has_opening: bool = True  # if not, each balance relies on the earlier periods' journals
    repeats_history: bool = False  # whether the opening sums up earlier periods' journals
    names: Mapping[str, str] = field(default_factory=dict)  # the house's name for each of ours


class _Transaction(NamedTuple):
    day: str
    reference: str  # the same in every export, and used by no other transaction
    description: str
    totals: Sequence[Total]


def journal(
    books: Books,
    period: Period,
    *,
    summary: Annotated[bool, Option("One transaction, on the period's last day.")] = False,
    opening: Annotated[bool, Option("Start with the balances before the period.")] = False,
    no_opening: Annotated[bool, Option("Leave out the balances before the period.")] = False,
    classes: Annotated[bool, Option("For an accounting package: the table is a column.")] = False,
    no_numbers: Annotated[bool, Option("Call no account by a bare number.")] = False,
) -> JournalReport:
    """A row for each line of each transaction, with the account's balance after that line.

    A journal stands alone, and so starts with the opening balances. An accounting package
    remembers what it was given, so it gets them in the ledger's first period only.
    """
    if opening and no_opening:
        cause = words(parameter("opening"), " and ", parameter("no_opening"), " are opposites")
        raise refusal(cause, "Give only one of them.")
    casino = books.house.casino_on(period.last)
    names = {
        ours: theirs
        for ours, theirs in casino.accounts.items()
        if not no_numbers or any(map(str.isalpha, theirs))
    }
    has_opening = opening or not (no_opening or (classes and not _is_first_period(books, period)))
    start, *transactions = _transactions(books, period, summary=summary)
    balances: Counter[Account] = Counter()
    if has_opening:
        transactions.insert(0, start)
    else:
        balances.update(general_ledger(start.totals, names, classes=classes))
    rows: list[Sequence[Value]] = []
    number = 0
    for transaction in transactions:
        day, reference, description, totals = transaction
        lines = general_ledger(totals, names, classes=classes, as_opening=transaction is start)
        number += bool(lines)
        recorded_at = _recorded_at(books, day) if classes else None
        for account, cents in lines.items():
            balances[account] += cents
            amounts = (max(cents, 0), max(-cents, 0), cents, balances[account])
            more = (account.table or None, reference, recorded_at) if classes else (account.code,)
            rows.append((day, number, description, account.name, *amounts, *more))
    columns = (*_COLUMNS, *(_CLASS_COLUMNS if classes else code_column(casino)))
    title = f"General ledger of {casino.name}, {period}"
    has_history = _has_postings(books, before(period))
    accounts = _accounts_used(books, up_to(period.last), names)
    if has_opening:
        accounts |= {each.name for each in general_ledger(start.totals, names, as_opening=True)}
    elif has_history:
        accounts -= _accounts_used(books, before(period), names)
    return JournalReport(
        title,
        columns,
        tabulate(title, columns, (row[: len(columns)] for row in rows)).rows,
        list(_notes(books, period)),
        casino=casino.name,
        first_day=start.day,
        new_accounts=sorted(accounts),
        has_opening=has_opening,
        repeats_history=has_opening and has_history,
        names=names,
    )


def _is_first_period(books: Books, period: Period) -> bool:
    """Whether the period holds the first day with a posting or a close.

    However time is cut into periods, only one of them does. A ledger with no such day yet has its
    opening balances in a period with no end.
    """
    if _has_begun(books, before(period)):
        return False
    return period.last == FOREVER or _has_begun(books, period)


def _has_begun(books: Books, period: Period) -> bool:
    return _has_postings(books, period) or bool(closes_in(books.db, period))


def _has_postings(books: Books, period: Period) -> bool:
    return bool(totals_over(books.db, after_openings(period)))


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


def _accounts_used(books: Books, period: Period, names: Mapping[str, str]) -> set[str]:
    """Accounts that net to nothing are included, so a longer period never has fewer accounts."""
    return {
        chart_account(ours, table, names).name
        for total in ledger_totals(books, period)
        for ours, table, _ in debits(total.account, total.flow, total.cents)
    }


def _recorded_at(books: Books, day: str) -> str | None:
    return last_recorded_at(books.db, day) or first_recorded_at(books.db)


def _notes(books: Books, period: Period) -> Iterator[str]:
    first_open = max(first_open_day(books.db), period.first)
    if open_day := next(iter(totals_by_day(books.db, Period(first_open, period.last))), None):
        yield f"{open_day[0]} is not closed yet, so this journal may still change."
    elif first_open <= period.last < FOREVER:
        yield f"{period.last} is not closed yet, so this journal may still change."


def _day_without_play(books: Books, period: Period) -> str:
    """The date of opening balances that no play follows: the period's end, or the set-up day."""
    if period.last != FOREVER:
        return period.last
    calendar = books.house.casino.calendar
    recorded_at = first_recorded_at(books.db)
    return calendar.gaming_day(calendar.parse_time(recorded_at)) if recorded_at else BEGINNING
