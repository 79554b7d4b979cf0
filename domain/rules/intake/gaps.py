"""Gaps in the numbers of a table's hands on one gaming day."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from domain.findings import Finding

HAND_GAP = "hand-gap"


class NumberedHand(NamedTuple):
    number: int
    entry: str
    is_reversed: bool = False


def gaps_before(hands: Iterable[NumberedHand]) -> Iterator[tuple[NumberedHand, Finding | None]]:
    """Each hand that stands, in order, with the gap before it. A reversed hand leaves no gap."""
    previous: int | None = None
    reversed_numbers: set[int] = set()
    for hand in hands:
        if hand.is_reversed:
            reversed_numbers.add(hand.number)
            continue
        yield hand, None if previous is None else _gap(previous, hand.number, reversed_numbers)
        previous = hand.number


def _gap(previous: int, number: int, reversed_numbers: Collection[int]) -> Finding | None:
    missing = next((n for n in range(previous + 1, number) if n not in reversed_numbers), None)
    if missing is None:
        return None
    detail = f"hand {missing} is not in the log, and the next one is {number}"
    return Finding(HAND_GAP, None, str(missing), str(number), detail)
