"""One mistake that may have been made."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from projections.investigation.scene import Effects


class Odds(IntEnum):
    """How much a fit says for a lead. A mistake that could be of any amount says little."""

    AGAINST = 0  # the slips' own numbers say otherwise
    ANY_AMOUNT = 1
    MANY_AMOUNTS = 2
    NO_PAPER = 3
    FEW_AMOUNTS = 4
    ONE_AMOUNT = 5
    A_GAP = 6
    AMOUNT_AND_PAPER = 7


class Lead(NamedTuple):
    cause: str
    entry: str | None
    effects: Effects
    odds: Odds
    story: str  # what may have happened
    remedy: str  # how to put it right, once the paper agrees
    paper: str = ""  # evidence besides the counts, such as a number that is missing
    caveat: str = ""  # why even a full fit does not settle it
    is_a_slips_amount: bool = False  # it is out by just what one slip says


def slips_of_the_finger(cents: int) -> Iterator[tuple[int, str]]:
    """The amounts for which this one is a well-known mistyping, and how."""
    digits = str(cents)
    for place in range(len(digits) - 1 - 2 * (cents % 100 == 0)):
        left, right = digits[place], digits[place + 1]
        swapped = f"{digits[:place]}{right}{left}{digits[place + 2 :]}"
        if left != right and not swapped.startswith("0"):
            yield int(swapped), "two digits swapped"
    if cents:
        yield cents * 10, "a zero too few"
        if cents % 10_00 == 0:
            yield cents // 10, "a zero too many"
        if cents % 100:
            yield cents * 100, "a stray decimal point"
        elif cents >= 100_00:
            yield cents // 100, "the decimal point left out"


def differs_in_one_digit(some: int, other: int) -> bool:
    ours, theirs = str(some), str(other)
    return len(ours) == len(theirs) and sum(map(str.__ne__, ours, theirs)) == 1
