"""Loads what a month is taxed on."""

from domain.accounting.holdings import TOURNAMENT_FEES
from domain.calendar import Period, add_days
from domain.rules.credit import Debt
from domain.rules.revenue.tax import Taxable, taxable_in
from projections.books import Books
from projections.facts.credit import debtors_making
from projections.models.markers import moves_posted_in
from projections.models.queries.cages import totals_of_place
from projections.models.totals import up_to


def taxable_of(books: Books, month: Period, gross_revenue: int) -> Taxable:
    # What other players owe is the same at both ends of the month, so it changes nothing.
    moves = moves_posted_in(books.db, month)

    def debts_on(day: str) -> list[Debt]:
        return [debt for debtor in debtors_making(books, moves, day) for debt in debtor.debts]

    fees = -sum(cents for *_, cents in totals_of_place(books.db, TOURNAMENT_FEES, month))
    casinos = books.house.casinos_in(up_to(month.last))
    is_ever_put_off = any(casino.tax.markers == "collected" for casino in casinos)
    at_start = debts_on(add_days(month.first, -1)) if is_ever_put_off else []
    at_end = debts_on(month.last)
    return taxable_in(books.house, month.first[:7], gross_revenue, fees, at_start, at_end)
