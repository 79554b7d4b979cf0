"""A month's gross revenue, bridged from the books, and the tax on it."""

from collections.abc import Iterator, Sequence

from domain.calendar import FOREVER, Period
from domain.money import dollars
from domain.problems import refusal
from domain.rules.takings import TableDay
from domain.tax import bracket_parts, percent_text, tax_on
from projections.books import Books
from projections.facts.day_book import DayBook
from projections.facts.table_days import prior_changes, still_uncounted, table_days
from projections.models.days import active_days, first_open_day
from projections.models.house import casino_on
from projections.models.totals import Flows
from projections.report import Column, Report, money, tabulate

_COLUMNS = (
    Column("line"),
    money("amount", totalled=False),
    Column("provisional", "flag", minor=2),
    Column("meaning", below=True),
)
_MEANINGS = {
    "book-revenue": "win and fees of these days' own entries",
    "count-differences": "what the counts show beyond the books",
    "prior-period": "late slips and counts of closed days",
    "gross-revenue": "the sum of those three",
    "tax": "by the house file's brackets",
}


def tax_report(books: Books, period: Period) -> Report:
    """Show a month's gross revenue, and the tax on it.

    It starts from the revenue in the books, and shows what the counts and late slips add.
    """
    if period.first[:7] != period.last[:7] or period != Period.of(month=period.last[:7]):
        raise refusal("tax is worked out for one whole month", "Give one, such as: --month 2026-03")
    tables, days = list(books.house.tables.values()), active_days(books.db, period)
    lines = [line for day in days for line in table_days(DayBook(books, day), tables)]
    book = sum(line.revenue for line in lines)
    prior = sum(prior_changes(books, period, tables).values())
    gross = sum(line.taxable for line in lines) + prior
    signed_under = casino_on(books.db, books.house, period.last)
    brackets = signed_under.tax.brackets or books.house.casino.tax.brackets
    amounts = (
        book,
        gross - prior - book,
        prior,
        gross,
        tax_on(gross, brackets) if brackets else None,
    )

    notes = list(_doubts(books, period, lines))
    rows = [
        (line, cents, bool(notes), _MEANINGS[line])
        for line, cents in zip(_MEANINGS, amounts, strict=True)
    ]
    flows = Flows(books.db, period)
    takings = (flows.takings(table.name) for table in tables)
    if late := sum(took.win + took.fees for took in takings) - book:
        notes.append(
            f"The trial balance has {dollars(book + late):,} of revenue:"
            f" book-revenue, and {dollars(late):,} from closed days' entries."
        )
    parts = [
        f"{percent_text(rate)} of {dollars(cents):,}"
        for cents, rate in bracket_parts(gross, brackets)
    ]
    if not brackets:
        notes.append("The tax is unknown until the house file has brackets under [tax].")
    elif parts:
        notes.append(f"The tax is {' and '.join(parts)}.")
    return tabulate(f"Gross revenue and tax, {period.first[:7]}", _COLUMNS, rows, notes)


def _doubts(books: Books, period: Period, lines: Sequence[TableDay]) -> Iterator[str]:
    if (first_open := max(first_open_day(books.db), period.first)) <= period.last:
        yield f"This is provisional: the month is open from {first_open}."
    if waiting := still_uncounted(books, lines, FOREVER):
        more = f", and {len(waiting) - 1:,} more" if waiting[1:] else ""
        yield f"This is provisional: the books stand in for the count of {waiting[0]}{more}."
