"""How often Dynamite's dealer beats or ties a hand, counted exactly for any remaining deck.

Ranks are 0 (ace) to 12. The ways for the dealer to end on three ranks do not depend on which ranks
they are: only on how many of each are left, and whether the dealer keeps them. So sums over whole
families of hands are shared between decks, which is what makes an exact answer quick.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, combinations
from math import comb, factorial, perm, prod

# A rank's stock is how many of it are left, plus _KEPT if the dealer keeps that rank.
_KEPT = 8
Stocks = tuple[int, ...]  # sorted, so that like sets of ranks are one


class Dealer:
    """The dealer, about to be dealt from a deck with these numbers of each rank."""

    __slots__ = ("_below", "_paired_below", "_stocks", "_tally", "deals")

    def __init__(self, deck: Sequence[int], dealer_keeps: int) -> None:
        stocks = [left + _KEPT for left in deck[:dealer_keeps]] + [*deck[dealer_keeps:]]
        tally = _tally(sum(deck), sum(deck[dealer_keeps:]))
        below = [tuple(sorted(stocks[:rank])) for rank in range(len(deck) + 1)]
        pairs = [tally.paired(stock, below[-1], True) for stock in stocks]
        self.deals = tally.deals  # what every count here is out of
        self._stocks, self._tally, self._below = stocks, tally, below
        self._paired_below = list(accumulate(pairs, initial=tally.unpaired((), below[-1])))

    def beats_and_ties(self, bottom: int, middle: int, top: int) -> tuple[int, int]:
        stocks, below, tally = self._stocks, self._below, self._tally
        if bottom < middle < top:
            first, second, unpaired = stocks[top], stocks[middle], tally.unpaired
            beats = (
                unpaired((), below[top])
                + unpaired((first,), below[middle])
                + unpaired((first, second), below[bottom])
            )
            return beats, unpaired((first, second, stocks[bottom]), ())
        third, pair = bottom if middle == top else top, stocks[middle]
        beats = self._paired_below[middle] + tally.paired(pair, below[third], middle < third)
        held = ((pair, 3),) if third == middle else ((pair, 2), (stocks[third], 1))
        return beats, tally.ending_on(held)


class _Tally:
    """Counts of deals, for all decks of one size with one number of cards that are never kept."""

    def __init__(self, cards: int, never_kept: int) -> None:
        self._cards = cards
        self._never_kept = never_kept
        self.deals = comb(cards, 3) * perm(cards - 3, 3)  # three dealt, and the next three in order
        self.unpaired = cache(self._unpaired)
        self.paired = cache(self._paired)
        self.ending_on = cache(self._ending_on)

    def _unpaired(self, chosen: tuple[int, ...], others: Stocks) -> int:
        """Hands of three ranks: those chosen, and the rest from among the others."""
        if len(chosen) == 3:
            return self.ending_on(tuple([(stock, 1) for stock in sorted(chosen)]))
        if not others:
            return 0
        rest = others[1:]
        return self.unpaired(chosen, rest) + self.unpaired((*chosen, others[0]), rest)

    def _paired(self, pair: int, thirds: Stocks, is_among_thirds: bool) -> int:
        """Hands with a pair of one rank, and a third card from among some ranks."""
        ways = sum([self.ending_on(((pair, 2), (third, 1))) for third in thirds])
        if is_among_thirds:
            ways += self.ending_on(((pair, 3),)) - self.ending_on(((pair, 2), (pair, 1)))
        return ways

    def _ending_on(self, held: tuple[tuple[int, int], ...]) -> int:
        """Deals that end on a hand, given as (stock, cards held) for each of its ranks."""
        keepable = [index for index, (stock, _) in enumerate(held) if stock >= _KEPT]
        return sum(
            self._keeping(held, kept)
            for size in range(len(keepable) + 1)
            for kept in combinations(keepable, size)
        )

    def _keeping(self, held: tuple[tuple[int, int], ...], kept: tuple[int, ...]) -> int:
        """Set the drawn cards aside first, then count the deals from which just `kept` stay."""
        drawn = [(stock, cards - (index in kept)) for index, (stock, cards) in enumerate(held)]
        draws = prod(comb(stock % _KEPT, cards) for stock, cards in drawn)
        if not draws:
            return 0
        junk = self._never_kept - sum(cards for stock, cards in drawn if stock < _KEPT)
        if junk < 0:  # only for the pair beside its own rank, which _paired takes out again
            return 0
        left = [drawn[index][0] - _KEPT - drawn[index][1] for index in kept]
        # Inclusion and exclusion: three cards from the junk and the kept ranks, with each of those.
        deals: int = sum(
            (-1) ** (len(left) - size) * comb(junk + sum(some), 3)
            for size in range(len(left) + 1)
            for some in combinations(left, size)
        )
        bought = 3 - len(kept)
        return deals * draws * factorial(bought) * perm(self._cards - 3 - bought, 3 - bought)


_tally = cache(_Tally)
