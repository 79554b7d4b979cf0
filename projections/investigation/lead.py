"""One mistake that may have been made."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from domain.steps import NextStep
from projections.investigation.scene import Effects


class Odds(IntEnum):
    """How much it means when a lead fits. A mistake that could be of any amount fits anything."""

    AGAINST = 0  # no slip number is missing, so a slip probably is not either
    ANY_AMOUNT = 1
    MANY_AMOUNTS = 2
    NO_PAPER = 3
    FEW_AMOUNTS = 4
    ONE_AMOUNT = 5
    A_GAP = 6
    AMOUNT_AND_PAPER = 7


class Lead(NamedTuple):
    cause: str
    entry: str | None  # the entry that would be wrong; None if something was never booked
    effects: Effects  # the variances that the mistake would have caused
    odds: Odds
    story: str  # what may have happened
    remedy: str  # how to put it right, once the paper agrees
    paper: str = ""  # evidence besides the counts, such as a number that is missing
    caveat: str = ""  # why even a full fit does not settle it
    is_a_slips_amount: bool = False  # whether the variance equals the amount of one slip
    first_step: NextStep | None = None  # where it is not to import or reverse something


def slips_of_the_finger(cents: int) -> Iterator[tuple[int, str]]:
    """The true amounts that are often mistyped as this one, each with how that happens."""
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
