"""A month's gross revenue, bridged from the books, and the tax on it."""

from collections.abc import Iterator

from domain.calendar import Period
from domain.house.tax import bracket_parts, percent_text
from domain.money import dollars
from domain.problems import refusal
from domain.rules.gross_revenue import GrossRevenue
from domain.rules.tax import brackets_for, tax_on
from domain.steps import parameter, words
from projections.books import Books
from projections.facts.earnings import gross_revenue_of
from projections.models.totals import Flows
from projections.report import Column, Report, money, tabulate
from projections.reports.takings.notes import gross_revenue_notes, named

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
        remedy = words("Give one, such as: ", parameter("month", "2026-03"))
        raise refusal("tax is worked out for one whole month", remedy)
    revenue = gross_revenue_of(books, period)
    book, gross = revenue.book_revenue, revenue.total
    brackets = brackets_for(books.house, period.first[:7])
    amounts = (
        book,
        revenue.count_differences,
        revenue.prior_period,
        gross,
        tax_on(gross, brackets) if brackets else None,
    )

    notes = [*_doubts(revenue), *gross_revenue_notes(revenue)]
    rows = [
        (line, cents, not revenue.is_final, _MEANINGS[line])
        for line, cents in zip(_MEANINGS, amounts, strict=True)
    ]
    flows = Flows(books.db, period)
    takings = (flows.takings(table.name) for table in books.house.tables.values())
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


def _doubts(revenue: GrossRevenue) -> Iterator[str]:
    if revenue.open_from:
        yield f"This is provisional: the month is open from {revenue.open_from}."
    if revenue.waiting:
        yield f"This is provisional: the books stand in for the count of {named(revenue.waiting)}."
