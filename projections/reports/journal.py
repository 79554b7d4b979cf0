"""The general-ledger journal: a few balanced transactions for each posting day."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from domain.calendar import BEGINNING, FOREVER, Period
from projections.books import Books
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.daily import Total, before, totals_by_day, totals_over
from projections.reports.trial_balance import general_ledger

_OPENING, _PRIOR, _PLAY = "Opening balances", "Prior-period items", "Play"
# The flows of each transaction balance among themselves. Any flow not named here is play.
_DESCRIPTIONS = {
    "opening": "New tables",
    "fill": "Fills",
    "buy-in": "Buy-ins",
    "ante": _PLAY,
    "tip": "Tips",
    "cash-out": "Cash-outs",
    "credit": "Credits",
    "seed": "Jackpot seed",
    "adjustment": "Adjustments",
    "over-short": "Over and short",
    "box-emptied": "Boxes to the cage",
}
_ORDER = (_PRIOR, *_DESCRIPTIONS.values())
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
            grouped[_PRIOR if total.late else _DESCRIPTIONS.get(total.flow, _PLAY)].append(total)
        yield from ((day, it, grouped[it]) for it in _ORDER if it in grouped)


def _day_without_play(books: Books, period: Period) -> str:
    """A day for openings that no play follows: the period's last, or that of the set-up."""
    if period.last != FOREVER:
        return period.last
    calendar = books.house.casino.calendar
    recorded_at = books.db.value("SELECT recorded_at FROM bookings WHERE position = 1")
    return calendar.gaming_day(calendar.parse_time(recorded_at)) if recorded_at else BEGINNING
