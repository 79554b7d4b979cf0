"""Loads what a month is taxed on."""

from domain.accounting.holdings import TOURNAMENT_FEES
from domain.calendar import Period, shift_day
from domain.rules.credit import Debt, debtors_of
from domain.rules.tax import Taxable, taxable_in
from projections.books import Books
from projections.facts.credit import debtors
from projections.models.cages import totals_of_place
from projections.models.markers import moves_of_those_posted_in
from projections.models.totals import up_to


def taxable_of(books: Books, month: Period, gross_revenue: int) -> Taxable:
    def debts_on(day: str) -> list[Debt]:
        return [debt for debtor in debtors(books.db, day, settled=True) for debt in debtor.debts]

    fees = -sum(cents for *_, cents in totals_of_place(books.db, TOURNAMENT_FEES, month))
    casinos = books.house.casinos_in(up_to(month.last))
    if any(casino.tax.markers == "collected" for casino in casinos):
        at_start, at_end = debts_on(shift_day(month.first, -1)), debts_on(month.last)
    else:  # only the month's own markers matter, so other players' histories are not read
        active = debtors_of(moves_of_those_posted_in(books.db, month, month.last))
        at_start, at_end = [], [debt for debtor in active for debt in debtor.debts]
    return taxable_in(books.house, month.first[:7], gross_revenue, fees, at_start, at_end)
