"""Loads what a month is taxed on."""

from domain.accounting.holdings import TOURNAMENT_FEES
from domain.calendar import Period, shift_day
from domain.rules.credit import Debt
from domain.rules.tax import Taxable, taxable_in
from projections.books import Books
from projections.facts.credit import debtors
from projections.models.cages import totals_of_place


def taxable_of(books: Books, month: Period, gross_revenue: int) -> Taxable:
    def debts_on(day: str) -> list[Debt]:
        return [debt for debtor in debtors(books.db, day, settled=True) for debt in debtor.debts]

    fees = -sum(cents for *_, cents in totals_of_place(books.db, TOURNAMENT_FEES, month))
    at_start, at_end = debts_on(shift_day(month.first, -1)), debts_on(month.last)
    return taxable_in(books.house, month.first[:7], gross_revenue, fees, at_start, at_end)
