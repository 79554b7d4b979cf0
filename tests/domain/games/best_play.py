"""Heads-up Dynamite from shuffled decks, played as the odds advise and ruled as imports are.

For a long run: python -m tests.domain.games.best_play 1000000
"""

import sys
from collections import Counter
from math import sqrt
from random import Random

from domain.entries.entries import Row
from domain.games.dynamite.odds import best_play
from domain.games.dynamite.rules import DynamiteRules
from domain.rules.intake.hands import rule_hand

USUAL = DynamiteRules.stored({"ante": 5_00})
RANKS = "A23456789TJQK"
DECK = [rank for rank in range(13) for _ in range(4)]
AT = "2026-01-01T20:00:00-08:00"


def _text(ranks):
    return " ".join(RANKS[rank] for rank in ranks)


def _draw(party, dealt, kept, cards, price):
    thrown = list((Counter(dealt) - Counter(kept)).elements())
    if not thrown:
        return []
    return [
        Row(AT, "discard", party, cards=_text(thrown)),
        Row(AT, "draw", party, price and price * len(thrown), _text(cards[: len(thrown)])),
    ]


def _rows(cards, advice, rules):
    mine, dealers = tuple(sorted(cards[:3])), cards[3:6]
    rows = [
        Row(AT, "jackpot-bet", "P1", rules.jackpot_bet),
        Row(AT, "ante", "P1", rules.ante),
        Row(AT, "deal", "P1", cards=_text(mine)),
        Row(AT, "deal", "dealer", cards=_text(dealers)),
    ]
    if advice[mine] is None:
        rows.append(Row(AT, "fold", "P1"))
    else:
        rows.append(Row(AT, "bet", "P1", 2 * rules.ante))
        rows += _draw("P1", mine, advice[mine].kept, cards[6:9], rules.card_price)
    kept = {rank for rank in dealers if rank < rules.dealer_keeps}
    return [*rows, *_draw("dealer", dealers, kept, cards[9:], None), Row(AT, "end")]


def play(rules, hands, seed):
    """Each of the odds' percentages as a mean over the hands, with its standard error."""
    advice = {start.dealt: draw for start, draw in best_play(rules)}
    rng, settings, seen = Random(seed), rules.model_dump(), Counter()
    for _ in range(hands):
        rows = _rows(rng.sample(DECK, 12), advice, rules)
        hand = rule_hand(rows, "dynamite", settings)
        assert not hand.ruling.findings
        seen.update(_figures(rows, hand, rules).items())
    sums, squares = Counter(), Counter()
    for (name, value), times in seen.items():
        sums[name] += 100 * value * times / hands
        squares[name] += (100 * value) ** 2 * times / hands
    return {name: (mean, sqrt((squares[name] - mean**2) / hands)) for name, mean in sums.items()}


def _figures(rows, hand, rules):
    staked = sum(row.amount for row in rows if row.action in ("ante", "bet"))
    to_jackpot = sum(row.amount or 0 for row in rows if row.action in ("jackpot-bet", "draw"))
    won, claim = staked - hand.ruling.verdicts[0].due, hand.ruling.claim
    _, _, worth, outcome, _ = hand.ruling.verdicts[0]
    tiers = {
        "Dynamite": "dynamite",
        "4-high": "four_high",
        "5-high": "five_high",
        "6-high": "six_high",
    }
    results = {"wins": f"wins_with_{tiers.get(worth, 'other')}", "folded": "folds"}
    word = outcome.partition(":")[0]
    if word == "ties" and worth.startswith(("pair", "three")):
        word = "loses"
    figures = {
        "house_edge": won / rules.ante,
        "player_total_cost": (won + to_jackpot) / rules.ante,
        results.get(word, word): 1,
    }
    if claim:
        figures["jackpot_to_house" if claim.winner == "dealer" else "jackpot_to_player"] = 1
    return figures


if __name__ == "__main__":
    for figure, (mean, error) in sorted(play(USUAL, int(sys.argv[1]), seed=1).items()):
        print(f"{figure:22}{mean:7.2f}% ± {1.96 * error:.2f}")
