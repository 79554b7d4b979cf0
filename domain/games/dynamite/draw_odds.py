"""What comes of every way to play every Dynamite hand heads-up, whatever the paytable."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, lcm, perm
from typing import NamedTuple

from domain.cards import RANKS, SUITS
from domain.games.dynamite.dealer_odds import Dealer
from domain.games.dynamite.three_card_low import low_of

Ranks = tuple[int, ...]  # sorted; 0 is the ace
FULL_DECK = (len(SUITS),) * len(RANKS)
DEALS = comb(sum(FULL_DECK), 3)
# A draw's chances are whole numbers out of this, however many cards it buys.
OUTCOMES = lcm(*(comb(49, drawn) * comb(49 - drawn, 3) * perm(46 - drawn, 3) for drawn in range(4)))


class Draw(NamedTuple):
    """One way to play a hand. Its chances are out of OUTCOMES, and the rest are losses."""

    kept: Ranks
    wins: dict[str, int]  # by the paytable's tier
    ties: int  # with three different ranks, for a tied pair or trips is a loss
    dynamite_ties: int  # those of them in which both hold A-2-3


class Start(NamedTuple):
    dealt: Ranks
    ways: int  # out of DEALS
    draws: list[Draw]


@cache
def starts(dealer_keeps: int) -> list[Start]:
    """Every three ranks that a player can be dealt. This is the slow part: a second or two."""
    dealers = _Dealers(dealer_keeps)
    return [
        Start(dealt, ways, [*_draws(dealt, dealers)]) for dealt, _, ways in _picks(FULL_DECK, 3)
    ]


class _Dealers(dict[int, Dealer]):
    """A dealer for each set of cards that the player may have seen, by its code."""

    def __init__(self, dealer_keeps: int) -> None:
        self._dealer_keeps = dealer_keeps

    def __missing__(self, seen: int) -> Dealer:
        dealer = self[seen] = Dealer(_deck_without(seen), self._dealer_keeps)
        return dealer


def _deck_without(code: int) -> list[int]:
    return [full - (code >> 3 * rank & 7) for rank, full in enumerate(FULL_DECK)]


@cache
def _rank_sets(size: int) -> dict[Ranks, int]:
    """Each with a code of three bits a rank, so that adding codes joins sets of cards."""
    every = combinations_with_replacement(range(len(RANKS)), size)
    return {ranks: sum(1 << 3 * rank for rank in ranks) for ranks in every}


@cache
def _hands() -> dict[int, tuple[Ranks, str]]:
    """Each hand's ranks and tier, by its code."""
    return {
        code: (ranks, low_of(RANKS[rank] for rank in ranks).tier)
        for ranks, code in _rank_sets(3).items()
    }


def _picks(deck: Sequence[int], size: int) -> Iterator[tuple[Ranks, int, int]]:
    """The ranks that can be taken from a deck, with their code and their number of ways."""
    for ranks, code in _rank_sets(size).items():
        ways, last, copies = 1, -1, 0
        for rank in ranks:
            copies = copies + 1 if rank == last else 1
            ways, last = ways * (deck[rank] - copies + 1) // copies, rank
        if ways:
            yield ranks, code, ways


def _draws(dealt: Ranks, dealers: _Dealers) -> Iterator[Draw]:
    hands, seen = _hands(), _rank_sets(3)[dealt]
    deck = _deck_without(seen)
    for bought in range(4):
        picks = [(code, ways, dealers[seen + code]) for _, code, ways in _picks(deck, bought)]
        deals = picks[0][2].deals
        scale = OUTCOMES // (comb(sum(deck), bought) * deals)
        for kept in dict.fromkeys(combinations(dealt, 3 - bought)):
            kept_code = _rank_sets(3 - bought)[kept]
            wins: dict[str, int] = {}
            ties = dynamite_ties = 0
            for code, ways, dealer in picks:
                ranks, tier = hands[kept_code + code]
                beaten, tied = dealer.beats_and_ties(*ranks)
                wins[tier] = wins.get(tier, 0) + ways * (deals - beaten - tied)
                ties += ways * tied if ranks[0] < ranks[1] < ranks[2] else 0
                if tier == "dynamite":
                    dynamite_ties += ways * tied
            scaled = {tier: ways * scale for tier, ways in wins.items()}
            yield Draw(kept, scaled, ties * scale, dynamite_ties * scale)
