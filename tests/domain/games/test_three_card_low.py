from collections import Counter
from itertools import combinations, permutations

import pytest

from domain.games.dynamite.three_card_low import dealer_throws, low_of

RANKS = "A23456789TJQK"
EVERY_HAND = list(combinations([rank + suit for rank in RANKS for suit in "cdhs"], 3))


def best_to_worst():
    """Every set of ranks, written out in winning order with no comparison of hands."""
    for top, high in enumerate(RANKS):
        for middle in range(top):
            yield from (high + RANKS[middle] + low for low in RANKS[:middle])
    yield from (matched * 2 + third for matched in RANKS for third in RANKS)


def test_every_hand_has_its_place():
    place = {"".join(sorted(ranks)): n for n, ranks in enumerate(best_to_worst())}
    assert (len(EVERY_HAND), len(place)) == (22_100, 455)
    pairs = {
        (low_of(order).order, place["".join(sorted(card[0] for card in cards))])
        for cards in EVERY_HAND
        for order in permutations(cards)
    }
    assert [n for _, n in sorted(pairs)] == list(range(455))


def test_each_paying_tier_has_its_share_of_the_deck():
    # 64 ways to suit three ranks, times the ways to pick the two ranks under the top one.
    assert Counter(low_of(cards).tier for cards in EVERY_HAND) == {
        "dynamite": 64,
        "four_high": 3 * 64,
        "five_high": 6 * 64,
        "six_high": 10 * 64,
        "other": 22_100 - 20 * 64,
    }


@pytest.mark.parametrize(
    ("better", "worse"),
    [("234", "A25"), ("236", "246"), ("KQJ", "AA2"), ("22K", "33A"), ("22A", "222")],
)
def test_known_comparisons(better, worse):
    assert low_of(better).order < low_of(worse).order


@pytest.mark.parametrize(
    ("cards", "keeps", "thrown"),
    [("A25", 5, ""), ("236", 5, "6"), ("236", 6, ""), ("448", 5, "48"), ("333", 5, "33")],
)
def test_dealer_throws(cards, keeps, thrown):
    assert "".join(dealer_throws(cards, keeps)) == thrown
