"""Whether a dealer's overpayments favour one player."""

from math import comb
from random import Random

import pytest

from domain.rules.review.favouring import Overpayment, SeatCount, weigh_pairs

FOUR = ["P1", "P2", "P3", "P4"]


def pairs_in(hands):
    """Each hand is a game, its players, and the one who was overpaid, if anyone was."""
    seats = [
        SeatCount("d1", game, each, len(seated), 1) for game, seated, _ in hands for each in seated
    ]
    overpaid = [
        Overpayment(f"hand/{number}", "d1", game, player, 500)
        for number, (game, _, player) in enumerate(hands)
        if player
    ]
    return weigh_pairs(overpaid, seats).pairs


def test_a_favoured_player_is_flagged_with_the_exact_odds():
    [pair] = pairs_in([("dynamite", FOUR, paid) for paid in ["P2"] * 9 + ["P3"] + [None] * 10])
    four_pairs = 4 * sum(comb(10, k) * 0.25**k * 0.75 ** (10 - k) for k in (9, 10))
    assert (pair.player, pair.flagged, pair.p_value) == ("P2", True, pytest.approx(four_pairs))


INNOCENT = {
    "sloppy with everyone": [("dynamite", FOUR, each) for each in FOUR * 10],
    "unrated players": [("dynamite", ["anon", *FOUR], "anon:1")] * 20,
    "the only player": [("dynamite", ["P1"], "P1")] * 20,
    "a mistake in every other hand, some of them heads-up": [
        *[("dynamite", ["P9"], paid) for paid in ["P9", None] * 20],
        *[("dynamite", [*FOUR, "P5", "P6"], paid) for paid in [*FOUR, *[None] * 4] * 5],
    ],
    "sloppy at one game only": [("dynamite", ["P1"], "P1")] * 10
    + [("poker", ["P5", "P6"], None)] * 60,
}


@pytest.mark.parametrize("hands", INNOCENT.values(), ids=INNOCENT)
def test_what_chance_explains_is_not_flagged(hands):
    assert not [pair for pair in pairs_in(hands) if pair.flagged]


def test_honest_floors_are_flagged_no_more_often_than_the_stated_rate():
    random, flagged = Random(1), 0
    for _ in range(100):
        tables = [
            random.sample([*FOUR, "P5", "P6", "P7"], random.randint(1, 6)) for _ in range(150)
        ]
        hands = [
            ("dynamite", each, random.random() < 0.2 and random.choice(each)) for each in tables
        ]
        flagged += any(pair.flagged for pair in pairs_in(hands))
    assert flagged <= 2  # at a rate of 1%, more than this comes up in under 8% of trials
