"""Three-card low, the hand ranking that Dynamite is played for. Ace is low; suits mean nothing."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from domain.cards import RANK_VALUES, RANKS

_SPOKEN = [rank.replace("T", "10") for rank in RANKS]
_TIERS = {3: "dynamite", 4: "four_high", 5: "five_high", 6: "six_high"}


class Low(NamedTuple):
    order: tuple[int, ...]  # the lower of two wins
    tier: str  # its line in the paytable
    name: str

    @property
    def is_paired(self) -> bool:
        """Whether it is a pair or trips."""
        return self.order[0] == 1


def low_of(cards: Iterable[str]) -> Low:
    first, second, third = cards
    return _low(first[0] + second[0] + third[0])


@lru_cache(maxsize=len(RANKS) ** 3)
def _low(ranks: str) -> Low:
    bottom, middle, top = sorted(RANK_VALUES[rank] for rank in ranks)
    if bottom < middle < top:
        name = "Dynamite" if top == 3 else f"{_SPOKEN[top - 1]}-high"
        return Low((0, top, middle, bottom), _TIERS.get(top, "other"), name)
    third = bottom if middle == top else top
    name = f"{'three' if bottom == top else 'pair of'} {_SPOKEN[middle - 1]}s"
    return Low((1, middle, third), "other", name)


def dealer_throws(cards: Sequence[str], dealer_keeps: int) -> list[str]:
    """The cards that the dealer must replace: all but one of each rank up to `dealer_keeps`."""
    kept: set[str] = set()
    thrown = []
    for card in cards:
        if card[0] in kept or RANK_VALUES[card[0]] > dealer_keeps:
            thrown.append(card)
        kept.add(card[0])
    return thrown
