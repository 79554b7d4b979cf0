from functools import partial

import pytest

from domain.problems import Refused
from tests.domain.games import table

play = partial(table.play, "dynamite")
ONE = "jackpot-bet P1 1; ante P1 5;"
TWO = f"{ONE} jackpot-bet P2 1; ante P2 5;"


def heads_up(player, dealer, then=""):
    return f"{ONE} deal P1 [{player}]; deal dealer [{dealer}]; bet P1 10; {then}; end"


@pytest.mark.parametrize(
    ("player", "dealer", "settings", "paid"),
    [
        ("2 3 4", "A 2 5", {}, 50),  # the inventors' two examples
        ("2 4 6", "2 3 6", {}, 0),
        ("A 2 5", "2 3 7", {}, 40),
        ("A 2 6", "2 3 7", {}, 30),
        ("A 2 7", "2 3 7", {}, 20),
        ("A 2 7", "2 3 7", {"paytable": {"other": 1}}, 30),
        ("2 3 4", "A 2 5", {"paytable": {"other": 1}}, 50),
        ("2 3 7", "7 3 2", {}, 15),
        ("2 3 7", "7 3 2", {"ties": "lose"}, 0),
        ("A A 2", "J Q K", {}, 0),
    ],
)
def test_showdown(player, dealer, settings, paid):
    played = play(heads_up(player, dealer), dealer_keeps=13, **settings)
    assert (played.won.get("P1", 0), played.findings) == (paid, [])
    assert played.net.get("tray", 0) == 15 - paid


def test_a_lower_pair_wins():
    script = heads_up("2 2 K", "3 8 9", "discard dealer [8 9]; draw dealer [3 A]")
    assert play(script).won == {"P1": 20}


@pytest.mark.parametrize(("ante", "price"), [(2, 100), (5, 100), (9, 100), (10, 200), (27, 500)])
def test_default_card_price(ante, price):
    assert table.rules("dynamite", ante=ante)["card_price"] == price


@pytest.mark.parametrize(
    ("script", "settings", "net"),
    [
        (
            heads_up("A 2 K", "2 3 4", "discard P1 [K]; draw P1 1 [3]"),
            {},
            {"P1": 155, "tray": -55, "jackpot": -100},
        ),
        (heads_up("A 2 3", "A 2 3"), {}, {"P1": -1, "jackpot": 1}),
        (heads_up("A 2 4", "A 2 3"), {}, {"P1": -16, "tray": 116, "jackpot": -100}),
        (
            heads_up("A 2 4", "A 2 3"),
            {"dealer_jackpot": "carry-over"},
            {"P1": -16, "tray": 15, "jackpot": 1},
        ),
        (
            f"{ONE} deal P1 [A 2 3]; deal dealer [A 2 3]; fold P1; end",
            {},
            {"P1": -6, "tray": 106, "jackpot": -100},
        ),
        (f"{ONE} deal P1 [A 2 3]; fold P1; end", {}, {"P1": -6, "tray": 5, "jackpot": 1}),
        (
            f"{ONE} bet P1 10; payout P1 70; jackpot-payout P1 101; end",
            {},
            {"P1": 155, "tray": -55, "jackpot": -100},
        ),
        ("jackpot-bet P1 1; void", {}, {}),
        (f"{ONE} draw P1 2; jackpot-payout P1 50; void", {}, {}),
    ],
)
def test_the_jackpot(script, settings, net):
    played = play(script, jackpot=100, **settings)
    assert (played.net, played.findings) == (net, [])


@pytest.mark.parametrize(
    ("paid", "jackpot", "tray"), [(90, -89, -55), (120, -100, -74), (0, 1, -55)]
)
def test_a_jackpot_paid_short_carries_over_and_the_tray_bears_an_excess(paid, jackpot, tray):
    then = "payout P1 70" + (f"; jackpot-payout P1 {paid}" if paid else "")
    played = play(heads_up("A 2 3", "2 3 4", then), jackpot=100)
    assert (played.net["jackpot"], played.net["tray"]) == (jackpot, tray)
    assert played.findings == [("wrong-jackpot-payout", "P1", "101.00", f"{paid}.00")]


@pytest.mark.parametrize(
    ("script", "findings"),
    [
        (
            "ante P1 4; jackpot-bet P2 2; ante P2 30; fold P1; fold P2; end",
            [
                ("wrong-ante", "P1", "5.00", "4.00"),
                ("wrong-jackpot-bet", "P1", "1.00", "0.00"),
                ("wrong-ante", "P2", "25.00", "30.00"),
                ("wrong-jackpot-bet", "P2", "1.00", "2.00"),
            ],
        ),
        (
            f"{TWO} bet P1 5; payout P1 0; end",
            [("wrong-bet", "P1", "10.00", "5.00"), ("wrong-bet", "P2", "10.00", "0.00")],
        ),
        (f"{ONE} bet P1 4; bet P1 6; payout P1 0; end", []),
        (
            heads_up("2 K Q", "A 2 4", "discard P1 [K Q]; draw P1 1 [7 8]"),
            [("wrong-card-price", "P1", "2.00", "1.00")],
        ),
        (
            f"{ONE} bet P1 10; draw P1 5; payout P1 0; end",
            [("wrong-card-price", "P1", "3.00", "5.00")],
        ),
        (f"{ONE} fold P1; payout P1 5; end", [("wrong-payout", "P1", "0.00", "5.00")]),
        (heads_up("7 8 9", "K 2 9"), [("wrong-dealer-draw", "dealer", "9 K", "")]),
        (
            heads_up("7 8 9", "A 2 4", "discard dealer [4]; draw dealer [5]"),
            [("wrong-dealer-draw", "dealer", "", "4")],
        ),
        (
            f"{TWO} bet P1 10; fold P2; payout P1 0; jackpot-payout P2 2; end",
            [("wrong-jackpot-payout", "P2", "0.00", "2.00")],
        ),
        (
            f"""{TWO} deal P1 [A 2 3]; deal P2 [7 8 9]; deal dealer [2 3 4]; bet P1 10; bet P2 10
            jackpot-payout P2 2; end""",
            [
                ("wrong-jackpot-payout", "P1", "2.00", "0.00"),
                ("wrong-jackpot-payout", "P2", "0.00", "2.00"),
            ],
        ),
        (
            heads_up(
                "7 8 K",
                "A 2 Q",
                "discard P1 [K]; discard dealer [Q]; draw dealer [4]; draw P1 1 [2]",
            ),
            [
                (
                    *("out-of-order", "P1"),
                    *("the draw before the dealer's draw", "the draw after the dealer's draw"),
                )
            ],
        ),
        (
            "".join(f"jackpot-bet P{n} 1; ante P{n} 5; fold P{n};" for n in range(7)) + "end",
            [("player-count", None, "6", "7")],
        ),
    ],
)
def test_findings(script, findings):
    assert play(script, max_ante=25).findings == findings


@pytest.mark.parametrize(
    ("player", "then", "fault"),
    [
        ("Ah 7 8", "", "Ah more than once"),
        ("4 4 4", "discard P1 [4]; draw P1 1 [4]", "5 of rank 4, and the deck has 4"),
        ("X 7 8", "", "a joker"),
        ("7 8", "", "P1 is dealt 2 cards"),
        ("7 8 9", "discard P1 [K]; draw P1 1 [5]", "P1 discards K without holding it"),
        ("7 8 9h", "discard P1 [9s]; draw P1 1 [5]", "P1 discards 9s without holding it"),
        ("7 8 9", "discard P1 [9]", "P1 holds 2 cards"),
    ],
)
def test_impossible_cards(player, then, fault):
    [(kind, _, _, actual)] = play(heads_up(player, "Ah 2 4", f"{then}; payout P1 0")).findings
    assert (kind, actual) == ("impossible-cards", fault)


def test_odds_apply_to_the_stakes_really_placed():
    script = f"{ONE} deal P1 [2 3 4]; deal dealer [A 2 5]; bet P1 7; end"
    assert play(script).won == {"P1": 5 + 5 + 7 + 21}


@pytest.mark.parametrize(
    "script",
    [
        f"{ONE} bet P1 10; end",
        f"{ONE} deal P1 [2 3 4]; bet P1 10; end",
        heads_up("2 3 K", "A 2 5", "discard P1 [K]; draw P1 1"),
    ],
)
def test_a_hand_with_no_way_to_settle_is_refused(script):
    with pytest.raises(Refused, match="do not settle P1"):
        play(script)


def test_a_tied_pair_loses():
    script = heads_up("3 3 9", "3 K Q", "discard dealer [K Q]; draw dealer [3 9]")
    assert play(script).net["tray"] == 15


def test_a_player_with_no_jackpot_bet_neither_wins_the_jackpot_nor_blocks_it():
    cards = "deal P1 [A 2 3]; deal P2 [A 2 3]; deal dealer [2 4 5]; bet P1 10; bet P2 10; end"
    assert play(f"{ONE} ante P2 5; {cards}", jackpot=100).won == {"P1": 171, "P2": 70}
    assert play(f"ante P1 5; ante P2 5; {cards}", jackpot=100).won == {"P1": 70, "P2": 70}


@pytest.mark.parametrize(
    ("cards", "paid", "nearest"),
    [
        *(("", earnable, None) for earnable in (0, 15, 20, 30, 40, 50, 70)),
        ("", 5000, "70.00"),
        ("", 58, "50.00"),
        ("deal P1 [2 5 K];", 70, "20.00"),
        ("deal P1 [2 2 K];", 15, "20.00"),
    ],
)
def test_a_payout_that_no_hand_could_earn(cards, paid, nearest):
    findings = play(f"{ONE} {cards} bet P1 10; payout P1 {paid}; end").findings
    assert findings == ([("wrong-payout", "P1", nearest, f"{paid}.00")] if nearest else [])
