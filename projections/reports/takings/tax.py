"""A month's gross revenue, bridged from the books, and the tax on it."""

from collections.abc import Iterator

from domain.calendar import Period
from domain.house.tax import bracket_parts, percent_text
from domain.money import dollars
from domain.problems import refusal
from domain.rules.revenue.gross_revenue import GrossRevenue
from domain.rules.revenue.tax import brackets_for, months_taxed_with, tax_for_month
from domain.steps import parameter, words
from projections.books import Books
from projections.facts.revenue.earnings import gross_revenue_of
from projections.facts.revenue.tax import taxable_of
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
    "tournament-fees": "the house's fees for tournaments, which no table's revenue holds",
    "unpaid-markers": "this month's markers, as far as they were unpaid at its end",
    "markers-collected": "paid this month, on earlier markers that had not been taxed",
    "taxable": "gross revenue, with tournament fees and any markers collected",
    "earlier-this-year": "taxed in earlier months, and so already counted in the brackets",
    "tax": "by the house file's brackets",
}


def tax_report(books: Books, period: Period) -> Report:
    """Show a month's gross revenue, and the tax on it.

    It starts from the revenue in the books, and shows what the counts and late slips add.
    Tournament fees are taxed too. Under [tax], basis and markers say how the tax is worked out.
    """
    if period.first[:7] != period.last[:7] or period != Period.of(month=period.last[:7]):
        remedy = words("Give one, such as: ", parameter("month", "2026-03"))
        raise refusal("tax is worked out for one whole month", remedy)
    revenue = gross_revenue_of(books, period)
    book, gross = revenue.book_revenue, revenue.total
    brackets = brackets_for(books.house, period.first[:7])
    taxable = taxable_of(books, period, gross)
    months = [Period.of(month=one) for one in months_taxed_with(books.house, period.first[:7])]
    earlier = sum(
        taxable_of(books, one, gross_revenue_of(books, one).total).total for one in months
    )
    amounts = {
        "book-revenue": book,
        "count-differences": revenue.count_differences,
        "prior-period": revenue.prior_period,
        "gross-revenue": gross,
        "tournament-fees": taxable.tournament_fees,
        "unpaid-markers": taxable.unpaid_markers,
        "markers-collected": taxable.markers_collected,
        "taxable": taxable.total,
        "earlier-this-year": earlier,
        "tax": tax_for_month(taxable.total, earlier, brackets) if brackets else None,
    }
    unused = [] if months else ["earlier-this-year"]
    unused += (
        [] if taxable.is_credit_put_off or taxable.markers_collected else ["markers-collected"]
    )
    less = ", less unpaid markers" if taxable.is_credit_put_off else "; unpaid markers are taxed"
    meanings = _MEANINGS | {"taxable": _MEANINGS["taxable"] + less}

    notes = [*_doubts(revenue), *gross_revenue_notes(revenue)]
    rows = [
        (line, cents, not revenue.is_final, meanings[line])
        for line, cents in amounts.items()
        if line not in unused
    ]
    flows = Flows(books.db, period)
    takings = (flows.takings(table.name) for table in books.house.tables.values())
    if late := sum(took.win + took.fees for took in takings) - book:
        notes.append(
            f"The trial balance has {dollars(book + late):,} of revenue:"
            f" book-revenue, and {dollars(late):,} from closed days' entries."
            + (" Tournament fees are apart from that." if taxable.tournament_fees else "")
        )
    parts = [
        f"{percent_text(rate)} of {dollars(cents):,}"
        for cents, rate in bracket_parts(earlier + taxable.total, brackets)
    ]
    if not brackets:
        notes.append("The tax is unknown until the house file has brackets under [tax].")
    elif parts and months:
        notes.append(
            f"The year's tax so far is {' and '.join(parts)}, less what the earlier months bore."
        )
    elif parts:
        notes.append(f"The tax is {' and '.join(parts)}.")
    return tabulate(f"Gross revenue and tax, {period.first[:7]}", _COLUMNS, rows, notes)


def _doubts(revenue: GrossRevenue) -> Iterator[str]:
    if revenue.open_from:
        yield f"This is provisional: the month is open from {revenue.open_from}."
    if revenue.waiting:
        yield f"This is provisional: the books stand in for the count of {named(revenue.waiting)}."
