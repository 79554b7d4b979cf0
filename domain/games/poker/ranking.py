"""Each player's best five cards at a showdown, by the treys evaluator.

treys is pure Python, so it installs wherever pitledger does, and it ranks hands far faster than
an import books them. It is loaded only when a table names its variant.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

from domain.cards import RANKS, SUITS

_ACE_HIGH = RANKS[1:] + RANKS[0]


class Variant(NamedTuple):
    own_cards: range  # how many a player holds at the showdown
    board_cards: range
    must_play: int | None = None  # if exactly so many of a player's own cards must be used

    def fives(self, own: Sequence[str], board: Sequence[str]) -> Iterator[tuple[str, ...]]:
        if self.must_play is None:
            return combinations([*own, *board], 5)
        pairs = product(combinations(own, self.must_play), combinations(board, 5 - self.must_play))
        return (mine + shared for mine, shared in pairs)

    def is_showdown(self, own: Sequence[str], board: Sequence[str]) -> bool:
        is_dealt_out = len(own) + len(board) >= 7
        return is_dealt_out and len(own) in self.own_cards and len(board) in self.board_cards


VARIANTS = {
    "holdem": Variant(range(2, 3), range(5, 6)),
    "omaha": Variant(range(4, 7), range(5, 6), must_play=2),
    "stud": Variant(range(6, 8), range(2)),  # the last card is shared if the deck runs short
}


class Best(NamedTuple):
    strength: int  # the lower of two wins
    name: str
    five: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name} ({' '.join(self.five)})"


def best_five(variant: Variant, own: Sequence[str], board: Sequence[str]) -> Best:
    """The cards must all differ, and each must have its suit."""
    evaluator, codes = _evaluator()
    strength, five = min(
        (evaluator.evaluate([codes[card] for card in five], []), five)
        for five in variant.fives(own, board)
    )
    name = evaluator.class_to_string(evaluator.get_rank_class(strength)).lower()
    return Best(strength, name, _as_read_out(five))


def _as_read_out(five: Iterable[str]) -> tuple[str, ...]:
    """The matched ranks first, and then from the highest down."""
    ranks = [card[0] for card in five]
    order = RANKS if set(ranks) == set("A2345") else _ACE_HIGH
    return tuple(sorted(five, key=lambda card: (-ranks.count(card[0]), -order.index(card[0]))))


@cache
def _evaluator() -> tuple[Any, dict[str, int]]:
    from treys import Card, Evaluator

    return Evaluator(), {rank + suit: Card.new(rank + suit) for rank in RANKS for suit in SUITS}
