"""Exact tail probabilities. These floats are chances, never money."""

from collections.abc import Iterable, Sequence
from math import exp, lgamma, log, log1p

_NEGLIGIBLE = 1e-18  # of a sum so far: a float cannot hold less


def chance_of_at_least(hits: int, groups: Iterable[tuple[int, float]]) -> float:
    """The chance of this many hits or more from groups of independent (tries, chance of each)."""
    # Each list holds the chances of 0, 1, 2… hits, and its last place is "that many or more".
    # The tail is added up, not taken from 1, so that a very small one keeps its digits.
    total = [1.0] + [0.0] * hits
    for tries, chance in groups:
        total = _sum_of(total, _binomial(tries, chance, hits))
    return min(total[hits], 1.0)


def _binomial(tries: int, chance: float, most: int) -> list[float]:
    chances = [0.0] * (most + 1)
    if not 0 < chance < 1:
        chances[min(tries, most) if chance > 0 else 0] = 1.0
        return chances
    for hits in range(tries + 1):
        ways = lgamma(tries + 1) - lgamma(hits + 1) - lgamma(tries - hits + 1)
        term = exp(ways + hits * log(chance) + (tries - hits) * log1p(-chance))
        chances[min(hits, most)] += term
        if hits > max(most, tries * chance) and term <= chances[most] * _NEGLIGIBLE:
            break
    return chances


def _sum_of(first: Sequence[float], second: Sequence[float]) -> list[float]:
    most = len(first) - 1
    chances = [0.0] * (most + 1)
    for hits, chance in enumerate(first):
        if chance:
            for more, other in enumerate(second):
                chances[min(hits + more, most)] += chance * other
    return chances
