"""The exact odds, held to plain enumeration and to hands ruled by the booking rules."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pytest

from domain.games.dynamite import odds as dynamite
from domain.games.dynamite.dealer_odds import Dealer
from domain.games.dynamite.draw_odds import OUTCOMES, starts
from domain.games.dynamite.odds import SAFE_DEALER_KEEPS, best_play, expectation, worth
from domain.games.dynamite.rules import PAYTABLE
from domain.games.dynamite.three_card_low import dealer_throws, low_of
from domain.games.odds import paytable_warning
from tests.domain.games.best_play import RANKS, USUAL, play

pytestmark = pytest.mark.slow


def varied(rules, **settings):
    return rules.stored(rules.model_dump() | settings)


GENEROUS = varied(USUAL, paytable={**PAYTABLE, "other": 1})


def deck_without(seen):
    return Counter(RANKS * 4) - Counter(seen)


@cache
def rank_sets(size):
    every = combinations_with_replacement(RANKS, size)
    return [("".join(picked), list(Counter(picked).items())) for picked in every]


@cache
def order_of(ranks):
    return low_of(ranks).order


def picks(deck, size):
    choices = {(rank, count): comb(deck[rank], count) for rank in RANKS for count in (1, 2, 3)}
    for picked, copies in rank_sets(size):
        if ways := prod(map(choices.__getitem__, copies)):
            yield picked, ways


def dealers_hands(deck, dealer_keeps):
    """The chance of each hand that the dealer ends on, by following every deal and draw."""
    ways = defaultdict(int)
    for dealt, deals in picks(deck, 3):
        thrown = dealer_throws(dealt, dealer_keeps)
        kept = "".join((Counter(dealt) - Counter(thrown)).elements())
        for drawn, draws in picks(deck - Counter(dealt), len(thrown)):
            ways[order_of(kept + drawn), len(drawn)] += deals * draws
    ends, cards = Counter(), deck.total()
    for (order, bought), count in ways.items():
        ends[order] += Fraction(count, comb(cards, 3) * comb(cards - 3, bought))
    return ends


@pytest.mark.parametrize(("seen", "dealer_keeps"), [("AAAA9K", 5), ("2377", 7), ("QKK", 12)])
def test_the_dealers_chances_match_following_every_deal(seen, dealer_keeps):
    deck = deck_without(seen)
    ends = dealers_hands(deck, dealer_keeps)
    dealer = Dealer([deck[rank] for rank in RANKS], dealer_keeps)
    for ranks in combinations_with_replacement(range(13), 3):
        order = low_of(RANKS[rank] for rank in ranks).order
        beats = sum(chance for end, chance in ends.items() if end < order)
        counted = dealer.beats_and_ties(*ranks)
        assert [Fraction(ways, dealer.deals) for ways in counted] == [beats, ends[order]]


def test_a_draws_chances_match_following_every_card():
    """A-2-K, throwing the king."""
    deck, wins, ties = deck_without("A2K"), Counter(), 0
    for card, ways in picks(deck, 1):
        chance = Fraction(ways, deck.total())
        low, ends = low_of(f"A2{card}"), dealers_hands(deck - Counter(card), 7)
        wins[low.tier] += chance * sum(each for end, each in ends.items() if end > low.order)
        ties += 0 if card in "A2" else chance * ends[low.order]
    [start] = [each for each in starts(7) if each.dealt == (0, 1, 12)]
    [draw] = [each for each in start.draws if each.kept == (0, 1)]
    assert {tier: Fraction(ways, OUTCOMES) for tier, ways in draw.wins.items()} == wins
    assert (Fraction(draw.ties, OUTCOMES), start.ways) == (ties, 4**3)
    subsets = {kept for size in range(4) for kept in combinations(start.dealt, size)}
    assert {each.kept for each in start.draws} == subsets


@pytest.mark.parametrize(
    "rules",
    [USUAL, varied(GENEROUS, ante=25_00, dealer_keeps=7, ties="lose", dealer_jackpot="carry-over")],
)
def test_the_odds_agree_with_hands_ruled_by_the_booking_rules(rules):
    measured = play(rules, hands=8000, seed=1)
    [figures] = worth(rules.model_dump()).rows
    exact = {
        each.name.removesuffix("_percent"): each.value for each in figures if each.kind == "percent"
    }
    assert measured.keys() == {name for name, value in exact.items() if value}
    for name, (mean, error) in measured.items():
        assert abs(mean - float(exact[name])) < 3.5 * error, name


def test_the_price_of_cards_changes_the_best_play():
    def advice(rules):
        return {start.dealt: draw and draw.kept for start, draw in best_play(rules)}

    usual, dear = advice(USUAL), advice(varied(USUAL, card_price=100_00))
    assert (usual[0, 1, 2], usual[0, 1, 12], usual[10, 11, 12]) == ((0, 1, 2), (0, 1), None)
    assert all(kept in (None, dealt) for dealt, kept in dear.items())


def test_lost_ties_are_worth_both_stakes():
    # Odds so high that nothing is folded either way, so only the ties' money can differ.
    rules = varied(USUAL, paytable=dict.fromkeys(PAYTABLE, 1000))
    push, lose = expectation(rules), expectation(varied(rules, ties="lose"))
    assert lose.house_edge - push.house_edge == 3 * push.tie > 0


@pytest.mark.parametrize("dealer_keeps", SAFE_DEALER_KEEPS)
def test_the_rules_taken_as_safe_win_even_with_free_cards(dealer_keeps):
    kindest = varied(USUAL, dealer_keeps=dealer_keeps, card_price=0, ties="push")
    assert expectation(kindest).house_edge > 0


def test_ordinary_rules_need_no_working_out(monkeypatch):
    monkeypatch.delattr(dynamite, "expectation")
    meaner = varied(USUAL, ante=50_00, dealer_keeps=6, paytable={**PAYTABLE, "dynamite": 4})
    assert paytable_warning("DY1", "dynamite", USUAL.model_dump()) is None
    assert paytable_warning("DY1", "dynamite", meaner.model_dump()) is None
    assert paytable_warning("CD1", "china-dragon", {"ante": 5_00, "fee": 0, "chip": 50}) is None


def test_only_a_paytable_that_loses_money_gets_a_warning():
    warning = paytable_warning("DY2", "dynamite", GENEROUS.model_dump())
    assert "DY2's rules lose the house 64." in warning  # simulation gave about 65%
    slightly_kinder = varied(USUAL, paytable={**PAYTABLE, "dynamite": 6})
    assert paytable_warning("DY2", "dynamite", slightly_kinder.model_dump()) is None
