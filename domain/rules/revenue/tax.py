"""The tax on a month's gross revenue.

A month is taxed by the brackets in force on its first day. New brackets cannot start in a month
that has ever been closed (see house_changes/settings.py), so a reopened month keeps its rates.
"""

from collections.abc import Iterable
from typing import NamedTuple

from domain.house.house import House
from domain.house.tax import PARTS, Brackets, Tax, bracket_parts
from domain.rules.credit import RETURNED_CHECK, Debt


def tax_settings_for(house: House, month: str) -> Tax:
    """`month` is written 2026-03."""
    return house.casino_on(f"{month}-01").tax


def brackets_for(house: House, month: str) -> Brackets:
    """Empty if the month has none, in which case its tax is unknown."""
    return tax_settings_for(house, month).brackets


def tax_on(gross: int, brackets: Brackets) -> int:
    """Each bracket's rate applies to the cents inside it. The sum is rounded half up, once."""
    exact = sum(cents * rate for cents, rate in bracket_parts(gross, brackets))
    return (exact + PARTS // 2) // PARTS


class Taxable(NamedTuple):
    """What one month is taxed on."""

    gross_revenue: int  # of the tables
    tournament_fees: int
    unpaid_markers: int  # the month's own markers, as far as they were unpaid at its end
    markers_collected: int  # paid in the month, on earlier markers whose tax had been put off
    is_credit_put_off: bool  # whether the month's unpaid markers are taxed only once they are paid

    @property
    def total(self) -> int:
        put_off = self.unpaid_markers if self.is_credit_put_off else 0
        return self.gross_revenue + self.tournament_fees - put_off + self.markers_collected


def taxable_in(
    house: House,
    month: str,
    gross: int,
    fees: int,
    at_start: Iterable[Debt],
    at_end: Iterable[Debt],
) -> Taxable:
    """`at_start` and `at_end` are the debts as the month began and as it ended.

    Each marker keeps the setting of the month that it was posted in. So a change of setting
    neither taxes a marker twice nor lets one go. A marker that is written off was never paid.
    """

    def is_put_off(posted: str) -> bool:
        return tax_settings_for(house, posted[:7]).markers == "collected"

    def unpaid(debts: Iterable[Debt]) -> Iterable[tuple[Debt, int]]:
        markers = (debt for debt in debts if debt.issue.kind != RETURNED_CHECK)
        return ((debt, debt.issue.cents - debt.paid) for debt in markers)

    own = 0
    collected = sum(cents for debt, cents in unpaid(at_start) if is_put_off(debt.issue.posting_day))
    for debt, cents in unpaid(at_end):
        is_new = debt.issue.posting_day[:7] == month
        if is_new and debt.issue.kind == "marker":
            own += cents
        elif is_put_off(debt.issue.posting_day):
            collected += debt.paid if is_new else -cents  # a new one is from before the ledger
    return Taxable(gross, fees, own, collected, is_put_off(month))


def months_taxed_with(house: House, month: str) -> list[str]:
    """The earlier months whose revenue has already used up the lower brackets."""
    is_by_year = tax_settings_for(house, month).basis == "year"
    return [f"{month[:4]}-{number:02}" for number in range(1, int(month[5:]))] if is_by_year else []


def tax_for_month(taxable: int, earlier: int, brackets: Brackets) -> int:
    """`earlier` is what those earlier months were taxed on."""
    return tax_on(earlier + taxable, brackets) - tax_on(earlier, brackets)
