"""The shapes in which a game gives its odds."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from domain.settings import Settings


class OddsFigure(NamedTuple):
    name: str
    kind: Literal["count", "money", "percent"]
    value: int | Decimal | None  # money is in cents


class Worth(NamedTuple):
    rows: Sequence[Sequence[OddsFigure]]  # each with the same names
    notes: Sequence[str]


class GameOdds(NamedTuple):
    worth: Callable[[Settings], Worth]
    # The percentage of the ante that the house loses a hand, if it does. Quick for usual rules.
    house_loss: Callable[[Settings], Decimal | None] = lambda rules: None


def percentage(share: Fraction) -> Decimal:
    return Decimal(round(share * 100_00)).scaleb(-2)
