"""The general-ledger journal: a few balanced transactions for each posting day."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from domain.calendar import BEGINNING, FOREVER, Period
from domain.flows import FLOWS
from projections.books import Books
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.daily import Total, before, totals_by_day, totals_over
from projections.reports.trial_balance import general_ledger

_OPENING, _PRIOR = "Opening balances", "Prior-period items"
_COLUMNS = (
    *(Column("day", "day"), Column("transaction", "count"), Column("description")),
    *(Column("account"), money("debit"), money("credit")),
    *(money("amount", minor=True), money("balance", totalled=False, minor=True)),
)
_Transaction = tuple[str, str, Sequence[Total]]  # day, description and totals


def journal(books: Books, period: Period) -> Report:
    """A row for each line of each transaction. Its balance is the account's after that line."""
    rows: list[Sequence[Value]] = []
    balances: Counter[str] = Counter()
    number = 0
    for day, description, totals in _transactions(books, period):
        lines = general_ledger(totals, books.house.casino)
        number += bool(lines)
        for account, cents in lines.items():
            balances[account] += cents
            amounts = (max(cents, 0), max(-cents, 0), cents, balances[account])
            rows.append((day, number, description, account, *amounts))
    return tabulate(f"General ledger of {books.house.casino.name}, {period}", _COLUMNS, rows)


def _transactions(books: Books, period: Period) -> Iterator[_Transaction]:
    days = dict(totals_by_day(books.db, period))
    opening_day = period.first if period.first != BEGINNING else next(iter(days), None)
    yield (
        opening_day or _day_without_play(books, period),
        _OPENING,
        totals_over(books.db, before(period)),
    )
    for day, totals in days.items():
        grouped = defaultdict(list)
        for total in totals:
            grouped[_PRIOR if total.late else FLOWS[total.flow].journal].append(total)
        order = dict.fromkeys([_PRIOR, *(flow.journal for flow in FLOWS.values())])
        yield from ((day, name, grouped[name]) for name in order if name in grouped)


def _day_without_play(books: Books, period: Period) -> str:
    """A day for openings that no play follows: the period's last, or that of the set-up."""
    if period.last != FOREVER:
        return period.last
    calendar = books.house.casino.calendar
    recorded_at = books.db.value("SELECT recorded_at FROM bookings WHERE position = 1")
    return calendar.gaming_day(calendar.parse_time(recorded_at)) if recorded_at else BEGINNING
