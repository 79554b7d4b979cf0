from functools import partial

import pytest

from domain.games.china_dragon.rules import points
from domain.games.seats import split_pot
from domain.problems import Refused
from tests.domain.games import table

play = partial(table.play, "china-dragon")
SEATED = "ante P1 5; fee P1 0.50; ante P2 5; fee P2 0.50;"
BETS = "bet P1 5; bet P2 5; bet P1 5; bet P2 5; bet P1 10; bet P2 10;"


def showdown(first, second, fury, then=""):
    return f"""{SEATED} deal P1 [{first[:5]}]; deal P2 [{second[:5]}]; bet P1 5; bet P2 5
        fury [{fury}]; bet P1 5; bet P2 5; deal P1 [{first[6:]}]; deal P2 [{second[6:]}]
        bet P1 10; bet P2 10; {then}; end"""


@pytest.mark.parametrize(
    ("cards", "fury", "total"),
    [
        ("3 3 3", "3", 0),  # the inventors' own example
        ("A 2 3 X X", "X", 10),
        ("A 2 3 X X", "2", 8),
        ("A A A 2 3", "A", 5),
        ("3 3 3 3 3", "2", 15),
    ],
)
def test_points(cards, fury, total):
    assert points(cards.split(), fury) == total


@pytest.mark.parametrize(
    ("pot", "winners", "chip", "shares"),
    [
        (80_00, 3, 50, [27_00, 26_50, 26_50]),
        (85_00, 3, 50, [28_50, 28_50, 28_00]),
        (50_30, 2, 1_00, [25_30, 25_00]),
        (55_00, 3, 25_00, [30_00, 25_00, 0]),
    ],
)
def test_split(pot, winners, chip, shares):
    assert split_pot(pot, winners, chip) == shares


@pytest.mark.parametrize(("ante", "fee"), [(5, 50), ("9.99", 50), (10, 100), (25, 100)])
def test_default_fee(ante, fee):
    assert table.rules("china-dragon", ante=ante)["fee"] == fee


@pytest.mark.parametrize(
    ("script", "won"),
    [
        (showdown("3 3 3 3 3", "A A A A 2", "3"), {"P2": 50}),
        (showdown("3 3 2 A A", "X X 2 2 2", "X"), {"P1": 25, "P2": 25}),
        (showdown("A A A 3 3", "2 2 2 A A", "A"), {"P1": 25, "P2": 25}),
        (f"{SEATED} bet P1 5; fold P2; end", {"P1": 15}),
        (f"{SEATED} fold P2; fold P1; end", {"P1": 10}),
        (f"{SEATED} {BETS} payout P2 50; end", {"P2": 50}),
    ],
)
def test_honest_hands(script, won):
    played = play(script)
    assert (played.won, played.findings) == (won, [])
    assert played.net["fee-box"] == 1
    assert not {"pot", "tray"} & played.net.keys()


@pytest.mark.parametrize(
    ("script", "findings"),
    [
        (
            "ante P1 5; ante P1 5; fee P1 0.50; ante P2 5; fold P2; end",
            [("wrong-ante", "P1", "5.00", "10.00"), ("wrong-fee", "P2", "0.50", "0.00")],
        ),
        (
            f"{SEATED} bet P1 5; bet P1 6; bet P1 10; bet P1 10; bet P2 5; payout P1 46; end",
            [
                ("wrong-bet", "P1", "5.00", "6.00"),
                ("wrong-bet", "P1", "0.00", "10.00"),
                ("wrong-bet", "P2", "5.00", "0.00"),
                ("wrong-bet", "P2", "10.00", "0.00"),
            ],
        ),
        (
            showdown("3 3 3 3 3", "A A A A 2", "X", "payout P2 50"),
            [("wrong-payout", "P1", "50.00", "0.00"), ("wrong-payout", "P2", "0.00", "50.00")],
        ),
        (f"{SEATED} {BETS} payout P1 45; end", [("wrong-payout", None, "50.00", "45.00")]),
        ("ante P1 5; fee P1 0.50; end", [("player-count", None, "2", "1")]),
        (
            f"{SEATED} fold P2; bet P2 5; bet P2 5; end",
            [("out-of-order", "P2", "nothing after folding", "bet after folding")],
        ),
        (
            f"{SEATED} bet P2 5; fury [A]; bet P1 5; fold P2; end",
            [("out-of-order", "P1", "bet 1 before the Fury", "bet 1 after the Fury")],
        ),
        (
            f"{SEATED} bet P1 5; bet P1 5; bet P2 5; fury [A]; fold P2; end",
            [("out-of-order", "P1", "the Fury before bet 2", "the Fury after bet 2")],
        ),
    ],
)
def test_findings(script, findings):
    assert play(script).findings == findings


@pytest.mark.parametrize(
    ("first", "fury", "fault"),
    [
        ("X X X 2 2", "X", "4 of rank X, and the deck has 3"),
        ("3 3 3 3", "A", "P1 holds 4 cards"),
        ("3 3 3 3 K", "A", "1 of rank K, and the deck has none"),
        ("3 3 3 3 3", "A A", "2 Fury cards"),
    ],
)
def test_impossible_cards(first, fury, fault):
    [(kind, player, _, actual)] = play(showdown(first, "A A A A 2", fury, "payout P1 50")).findings
    assert (kind, player, actual) == ("impossible-cards", None, fault)


@pytest.mark.parametrize(("paid", "tray"), [(55, -5), (45, 5)])
def test_the_tray_bears_or_keeps_a_wrong_payout(paid, tray):
    assert play(f"{SEATED} {BETS} payout P1 {paid}; end").net["tray"] == tray


def test_a_void_gives_everything_back_and_finds_nothing():
    assert play("ante P1 7; fee P1 3; bet P1 1; payout P1 2; void") == ({}, {}, [], None)


@pytest.mark.parametrize(
    ("script", "line", "cause"),
    [
        (f"{SEATED} {BETS} end", 11, "its cards do not settle P1, P2"),
        (showdown("3 3 3 3", "A A A A 2", "A"), 16, "(P1 holds 4 cards)"),
        (f"{SEATED} bet P3 5; fold P1; end", 5, "P3 has no ante"),
        (f"{SEATED} draw P1 1; fold P1; end", 5, "China Dragon has no action 'draw'"),
        (f"{SEATED} deal dealer [A A A]; fold P1; end", 5, "the dealer has no 'deal'"),
        ("end", 1, "nobody anted"),
    ],
)
def test_hands_that_cannot_be_booked(script, line, cause):
    with pytest.raises(Refused) as refused:
        play(script)
    [problem] = refused.value.problems
    assert problem.line == line
    assert cause in problem.cause


@pytest.mark.parametrize(("burn", "is_possible"), [("", True), ("[3]", True), ("[X]", False)])
def test_a_burnt_card_counts_against_the_deck(burn, is_possible):
    script = showdown("X X X 3 3", "A A A A 2", "2").replace("fury", f"burn {burn}; fury")
    kinds = [kind for kind, *_ in play(script).findings]
    assert kinds == ([] if is_possible else ["impossible-cards"])
