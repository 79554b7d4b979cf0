"""Balances that no real tray or jackpot could have."""

from typing import NamedTuple

from domain.ids import id_key
from domain.money import dollars
from domain.rules.status.rows import StatusRow, row_id


class PlaceBalance(NamedTuple):
    owner: str  # a table, or a shared jackpot fund
    place: str  # tray, jackpot or reserve
    cents: int  # what the books say that it holds now
    retired_on: str | None = None

    @property
    def account(self) -> str:
        return f"{self.place}:{self.owner}"

    @property
    def is_impossible(self) -> bool:
        """Nothing holds less than nothing, and a retired table holds nothing at all."""
        return self.cents < 0 or bool(self.cents and self.retired_on)


def impossible_balance(balance: PlaceBalance, day: str) -> StatusRow:
    """The row for an impossible balance, on the day that the place last changed."""
    owner, place, cents, _ = balance
    name = row_id("B", day, id_key(balance.account), None, cents)
    if cents < 0:
        return below_zero(name, day, owner, place, cents)
    detail = f"the table is retired, and its {place} holds {dollars(cents):,}"
    advice = "reverse its retirement, and record where the chips went"
    return StatusRow(name, day, owner, cents, detail, advice)


def below_zero(name: str, day: str, table: str, place: str, cents: int) -> StatusRow:
    detail = f"the books leave the {place} at {dollars(cents):,}"
    advice = "look for a missing fill or seed, or a mistyped amount"
    return StatusRow(name, day, table, cents, detail, advice)
