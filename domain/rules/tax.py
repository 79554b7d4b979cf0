"""The tax on a month's gross revenue.

A month is taxed by the brackets in force on its first day. New brackets cannot start in a month
that has ever been closed (see house_changes/settings.py), so a reopened month keeps its rates.
"""

from domain.house.house import House
from domain.house.tax import PARTS, Brackets, Tax, bracket_parts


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
