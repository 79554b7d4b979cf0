"""The [tax] section of the house file. domain/rules/revenue/tax.py works the tax out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from domain.money import parse_cents
from domain.problems import Refused
from domain.settings import LOOSER_EITHER_WAY, Looser, Read, Wrong, choice

_EXAMPLE = "Write each as [from this amount, percent], such as: brackets = [[0, 3.5], [50000, 4.5]]"
_BEYOND_ANY_MONTH_CENTS = 10**24
PARTS = 100_0000  # a rate is stored in millionths, so that 6.875% is exact
Brackets = Sequence[Sequence[int]]  # each is the cents at which it starts, and its rate


def _read_rate(value: Any) -> int:
    is_number = isinstance(value, int | Decimal | str) and not isinstance(value, bool)
    with suppress(ArithmeticError, ValueError):
        if is_number and 0 <= (rate := Decimal(value) * PARTS / 100) <= PARTS and rate == int(rate):
            return int(rate)
    raise Wrong(f"cannot have a percent of {value}", "Give 0 to 100, with up to four decimals.")


def _read_brackets(value: Any) -> list[list[int]]:
    if not isinstance(value, list) or not all(
        isinstance(pair, list) and len(pair) == 2 for pair in value
    ):
        raise Wrong("is not a list of pairs", _EXAMPLE)
    try:
        brackets = [[parse_cents(start), _read_rate(rate)] for start, rate in value]
    except Refused as error:
        raise Wrong(f"is wrong: {error.problems[0].cause}", _EXAMPLE) from None
    if any(lower >= upper for (lower, _), (upper, _) in pairwise(brackets)):
        raise Wrong("is out of order", "List the brackets from the lowest amount up, each once.")
    return brackets


def percent_text(rate: int) -> str:
    return f"{(Decimal(100 * rate) / PARTS).normalize():f}%"


def bracket_parts(gross: int, brackets: Brackets) -> list[tuple[int, int]]:
    """The cents of a month that fall in each bracket, with its rate."""
    ends = [*(start for start, _ in brackets), gross][1:]
    parts = (
        (min(gross, end) - start, rate) for (start, rate), end in zip(brackets, ends, strict=True)
    )
    return [(cents, rate) for cents, rate in parts if cents > 0]


def _takes_less(was: Brackets | None, now: Brackets | None) -> bool:
    """Whether the new brackets take less than the old from some gross revenue, however large."""
    old, new = was or [], now or []
    # Between these amounts the difference runs in a straight line.
    amounts = [*(start for start, _ in (*old, *new)), _BEYOND_ANY_MONTH_CENTS]
    return any(_unrounded(gross, new) < _unrounded(gross, old) for gross in amounts)


def _unrounded(gross: int, brackets: Brackets) -> int:
    return sum(cents * rate for cents, rate in bracket_parts(gross, brackets))


@dataclass(frozen=True)
class Tax:
    """The brackets, and what they run on."""

    brackets: Annotated[list[list[int]], Read(_read_brackets), Looser(_takes_less)] = field(
        default_factory=list
    )
    # Whether the brackets run on each month alone, or on the calendar year to date.
    basis: Annotated[str, choice("month", "year"), LOOSER_EITHER_WAY] = "month"
    # Whether play on credit is taxed when its marker is issued, or only once that is paid.
    markers: Annotated[str, choice("issued", "collected"), LOOSER_EITHER_WAY] = "issued"
