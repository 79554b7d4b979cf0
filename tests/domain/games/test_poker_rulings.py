"""Who may be paid what from a poker pot, with no database."""

from collections import Counter

import pytest

from tests.domain.games import table
from tests.model.poker import CHIP, Dealt

ALL_IN = "blind Cy 1; blind Di 2; bet Ed 100; bet Cy 19; bet Di 98; rake - 5;"
CARDS = "deal Cy [Ah Ad]; deal Di [Kh Kd]; deal Ed [Qh Jc]; deal [As Ks 7c 4d 2h];"
THREE_TIE = "blind A 7; blind B 7; bet C 7; deal A [2c 3c]; deal B [2d 3d]; deal C [2h 3h];"
THREE_TIE += "deal [As Ks Qs Js Ts];"


def play(script, **settings):
    return table.play("poker", script, jackpot=100, **{"rake_percent": 100} | settings)


@pytest.mark.parametrize(
    ("script", "findings"),
    [
        (f"{ALL_IN} payout Cy 60; payout Ed 155", []),
        (f"{ALL_IN} payout Cy 215", [("wrong-payout", "Cy", "60.00", "215.00")]),
        ("blind A 1; blind B 2; fold A; payout A 3", [("wrong-payout", "A", "0.00", "3.00")]),
        (
            "blind A 1; blind B 2; fold A; payout B 3; payout A 4",
            [("wrong-payout", "A", "0.00", "4.00")],
        ),
        ("blind A 2; blind B 2; bet A 50; fold A; payout A 50; payout B 4", []),
        ("blind B 2; blind C 1; bet A 4; bet B 2; bet C 4; payout A 13", []),
        ("blind A 2; blind B 2; fold A; fold B; payout B 4", []),
        ("ante B 6; blind A 1; blind B 2; bet C 9; bet B 7; payout A 9; payout C 16", []),
        ("blind A 1; blind B 2; blind C 3; bet C 7; bet B 7; payout A 4; payout C 16", []),
    ],
)
def test_with_no_cards_nobody_is_paid_more_than_their_stake_could_win(script, findings):
    assert play(f"{script}; end").findings == findings


def test_an_uncalled_bet_is_not_raked():
    script = "blind A 10; blind B 10; bet A 100; fold B; rake - 5; payout A 115; end"
    findings = play(script, rake_percent=10, rake_cap=5).findings
    assert findings == [("wrong-rake", None, "2.00", "5.00")]


@pytest.mark.parametrize(
    ("table_share", "findings"),
    [(False, [("wrong-jackpot-payout", "A", "0.00", "10.00")]), (True, [])],
)
def test_a_player_who_folded_has_no_part_in_the_jackpot(table_share, findings):
    script = "blind A 2; blind B 2; fold A; payout B 4; jackpot-payout B 50; jackpot-payout A 10"
    assert play(f"{script}; end", jackpot_drop=1, table_share=table_share).findings == findings


@pytest.mark.parametrize(
    ("script", "wrong"),
    [
        (f"{ALL_IN}{CARDS} payout Cy 55; payout Di 160", {}),
        (f"{ALL_IN}{CARDS} payout Cy 58; payout Di 157", {}),
        (f"{ALL_IN}{CARDS} payout Cy 60; payout Ed 155", {"Di": "155.00", "Ed": "0.00"}),
        (f"{ALL_IN}{CARDS} payout Cy 55; payout Di 170", {"Di": "160.00"}),
        (f"{THREE_TIE} rake - 1; payout A 6; payout B 6; payout C 8", {}),
        (f"{THREE_TIE} payout A 8; payout B 7; payout C 6", {"A": "7.00", "C": "7.00"}),
    ],
)
def test_with_cards_each_player_is_paid_their_share(script, wrong):
    findings = play(f"{script}; end", variant="holdem").findings
    assert {player: due for _, player, due, _ in findings} == wrong


def test_the_story_names_each_pots_winning_five():
    assert play(f"{ALL_IN}{CARDS} payout Cy 55; payout Di 160; end", variant="holdem").why == (
        "Cy wins the main pot of 60.00 with three of a kind (Ah Ad As Ks 7c)."
        " Di wins a side pot of 160.00 with three of a kind (Kh Kd Ks As 7c)."
        " The pot was 220.00, with 5.00 raked."
    )


@pytest.mark.parametrize(
    ("cards", "variant", "why", "kinds"),
    [
        (CARDS, None, "name no variant", []),
        (CARDS, "omaha", "are not one showdown", []),
        (CARDS.replace("deal Ed [Qh Jc];", ""), "holdem", "logged for Ed", []),
        (CARDS.replace("Qh", "Q"), "holdem", "no suit", []),
        (CARDS.replace("Qh", "Ah"), "holdem", "cannot be right", ["impossible-cards"]),
    ],
)
def test_a_hand_that_was_not_ranked_says_why(cards, variant, why, kinds):
    played = play(
        f"{ALL_IN}{cards} payout Ed 215; end", **({"variant": variant} if variant else {})
    )
    assert why in played.why.partition("The cards were not ranked: ")[2]
    assert [kind for kind, *_ in played.findings] == kinds


@pytest.fixture(scope="module")
def hands():
    return [Dealt(seed) for seed in range(300)]


def test_honest_hands_raise_nothing(hands):
    for hand in hands:
        for with_cards in (True, False):
            script = hand.script(with_cards=with_cards)
            assert play(script, variant=hand.variant).findings == [], script


def test_every_pot_pushed_to_a_loser_is_found(hands):
    planted = 0
    for hand in hands:
        for loser in set(hand.players) - hand.winners:
            winner, paid = min(hand.winners), Counter(hand.paid)
            won = paid[winner] - hand.pots()[1][winner]
            paid.update({winner: -won, loser: won})
            findings = play(hand.script(paid), variant=hand.variant).findings
            assert {winner, loser} <= {player for _, player, *_ in findings}, hand.script(paid)
            planted += 1
    assert planted > 500


def test_every_side_pot_paid_to_a_short_stack_is_found_without_cards(hands):
    planted = 0
    for hand in hands:
        pots, back = hand.pots()
        short = min(hand.stayers, key=hand.live.get)
        if sum(cents for players, cents in pots.items() if short not in players) > 9 * CHIP:
            paid = back + Counter({short: pots.total() - hand.rake})
            findings = play(hand.script(paid, with_cards=False)).findings
            assert [player for _, player, *_ in findings] == [short], hand.script(paid)
            planted += 1
    assert planted > 100
