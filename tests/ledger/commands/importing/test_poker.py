"""Poker, from its rows to the books. Every expected amount is worked out from the rules."""

import pytest

from ledger import Refused
from tests.ledger.formats.page.helpers import page_text
from tests.ledger.simulation.helpers import Run
from tests.support import ON_BOTH, SIGNED, as_json, figures, hand, refused

HOUSE = """
[casino]
timezone = "America/Los_Angeles"
[tables.PK1]
game = "poker"
rake_percent = 5
rake_cap = 3
jackpot_drop = 0.50
opening_jackpot = 100
[tables.PK2]
game = "poker"
rake_percent = 4.5
[tables.CD1]
game = "china-dragon"
ante = 5
"""
DAY = "2026-03-01"


@pytest.fixture
def room(set_up):
    return set_up(HOUSE)


def play(room, script, table="PK1", number=1):
    """Book a hand, in whose script `-` is no player, and give the open findings."""
    rows = hand(table, number, f"{DAY} 20:{number:02d}", script)
    room.book([row | {"player": row["player"].strip("-")} for row in rows])
    found = as_json(room.findings(statuses="open"))
    return [(row["kind"], row["expected"], row["actual"]) for row in found]


def jackpot(room):
    return figures(room.balances("jackpots"), "contributed", "paid", "balance")


@ON_BOTH
def test_side_pots_a_split_and_an_uncalled_bet(room):
    script = """
        ante Ana 0.25; blind Ana 0.50; blind Bo 1; straddle Cy 2; blind Di 0.50
        deal Ana [As Ks Qd Jd]; deal Ed [2c 7d 9h 9s]; fold Di; fold Flo
        bet Ana 9.50; bet Bo 29; bet Cy 48; deal [Ah 7c 2d]; deal dealer [Td]; deal [3s]
        rake - 2; rake - 1; jackpot-drop - 0.50
        payout Cy 20; payout Ana 27.25; payout Bo 20; payout Cy 20; end
    """
    assert play(room, script) == []
    assert figures(room.balances("players"), "hands", "wagered", "fees", "won", "balance") == {
        "Ana": "1 10.25 0.00 27.25 17.00",
        "Bo": "1 30.00 0.00 20.00 -10.00",
        "Cy": "1 50.00 0.00 40.00 -10.00",
        "Di": "1 0.50 0.00 0.00 -0.50",
        "Ed": "1 0.00 0.00 0.00 0.00",
        "Flo": "1 0.00 0.00 0.00 0.00",
    }
    assert figures(room.balances("tables"), "hands", "win", "fees")["PK1"] == "1 0.00 3.00"
    assert jackpot(room) == {"PK1": "0.50 0.00 100.50"}
    board = [step.cards for step in room.hand("PK1", 1, DAY).play.steps if not step.player]
    assert [cards for cards in board if cards] == ["Ah 7c 2d", "3s"]
    assert play(room, script) == []  # and is a duplicate
    assert room.verify(rerule=True).differences.rows == []
    room.reverse_hand("PK1", 1, DAY, **SIGNED)
    assert set(figures(room.balances("players"), "hands", "balance").values()) <= {"0 0.00"}
    assert jackpot(room) == {"PK1": "0.00 0.00 100.00"}


@pytest.mark.parametrize(
    ("table", "each", "rake", "most"),
    [
        ("PK1", 35, 3, None),
        ("PK1", 35, 4, None),
        ("PK1", 35, 5, "0.04"),
        ("PK1", 10_00, 0, None),
        ("PK1", 10_00, 1_01, "1.00"),
        ("PK1", 100_00, 3_00, None),
        ("PK1", 100_00, 3_01, "3.00"),
        ("PK2", 100_00, 9_00, None),
        ("PK2", 100_00, 9_01, "9.00"),
    ],
)
def test_the_most_rake(room, table, each, rake, most):
    bet, raked, paid = (f"{cents / 100:.2f}" for cents in (each, rake, 2 * each - rake))
    script = f"blind Ana {bet}; bet Bo {bet}; rake - {raked}; payout Bo {paid}; end"
    assert play(room, script, table) == ([("wrong-rake", most, raked)] if most else [])


@pytest.mark.parametrize(
    ("table", "ending", "findings", "tray"),
    [
        ("PK1", "fold Ana; payout Bo 3; end", [], "0.00"),
        ("PK1", "rake - 0.15; jackpot-drop - 0.50; void", [], "0.00"),
        ("PK1", "rake - 0.10; payout Bo 3; end", [("wrong-payout", "2.90", "3.00")], "-0.10"),
        ("PK1", "fold Ana; end", [("wrong-payout", "3.00", "0.00")], "3.00"),
        (
            "PK1",
            "jackpot-drop - 1; payout Bo 2; end",
            [("wrong-jackpot-drop", "0.50", "1.00")],
            "0.00",
        ),
        (
            "PK2",
            "jackpot-drop - 1; payout Bo 2; end",
            [("wrong-jackpot-drop", "0.00", "1.00")],
            "1.00",
        ),
        (
            "PK2",
            "payout Bo 3; jackpot-payout Bo 9; end",
            [("wrong-jackpot-payout", "0.00", "9.00")],
            "-9.00",
        ),
    ],
)
def test_the_tray_bears_what_does_not_add_up(room, table, ending, findings, tray):
    assert play(room, f"blind Ana 1; blind Bo 2; {ending}", table) == findings
    assert figures(room.balances("tables"), "win")[table] == tray
    assert room.verify(rerule=True).differences.rows == []
    room.reverse_hand(table, 1, DAY, **SIGNED)
    assert figures(room.balances("tables"), "win")[table] == "0.00"


def test_the_audit_page_tells_findings_that_are_of_no_seat(room):
    play(room, "blind Ana 10; blind Bo 10; rake - 2; jackpot-drop - 1; payout Bo 18; end")
    text = page_text(room, day=DAY)
    for row in ("Rake1.002.00", "Jackpot drop0.501.00", "Payouts, in all17.0018.00"):
        assert row in text


@ON_BOTH
def test_awards_are_parts_of_the_jackpot_and_follow_a_late_hand(room):
    blinds = "blind Ana 2; blind Bo 2; jackpot-drop - 0.50; payout Bo 3.50"
    assert play(room, f"{blinds}; jackpot-payout Ana 50; jackpot-payout Bo 25; end", number=2) == []
    assert jackpot(room) == {"PK1": "0.50 75.00 25.50"}
    beyond = [("wrong-jackpot-payout", "26.00", "26.50")]
    assert play(room, f"{blinds}; jackpot-payout Ana 26.50; end", number=3) == beyond
    assert play(room, f"{blinds}; end", number=1) == []
    assert jackpot(room) == {"PK1": "1.50 101.50 0.00"}
    assert figures(room.balances("tables"), "win")["PK1"] == "0.00"


def test_two_to_ten_play(room):
    folds = "".join(f"fold P{seat};" for seat in range(10))
    assert play(room, f"blind Bo 2; {folds} payout Bo 2; end") == [("player-count", "10", "11")]


@pytest.mark.parametrize(
    ("table", "script", "cause"),
    [
        ("PK1", "blind Ana 1; rake Ana 1; end", "rake cannot have a player"),
        ("PK1", "blind Ana 1; fee Ana 1; end", "poker has no action 'fee'"),
        ("PK1", "deal [2c 3c 4c]; end", "nobody played"),
        ("CD1", "ante Ana 5; rake - 1; end", "China Dragon has no action 'rake'"),
        ("CD1", "ante Ana 5; deal [A 2 3]; end", "deal needs a player"),
    ],
)
def test_rows_that_cannot_be_booked(room, table, script, cause):
    with refused(room, cause):
        play(room, script, table)


@pytest.mark.parametrize("percent", ["101", "4.555", "-1"])
def test_a_rake_is_a_percentage(set_up, percent):
    with pytest.raises(Refused, match="rake_percent cannot be"):
        set_up(HOUSE.replace("4.5", percent))


@pytest.mark.parametrize(
    ("style", "variant"),
    [("full", "holdem"), ("full", "stud"), ("cards", "omaha"), ("money", "holdem")],
)
def test_a_simulation_s_mistakes_are_all_found_and_no_more(set_up, tmp_path, style, variant):
    house = HOUSE.partition("[tables.CD1]")[0]
    room = set_up(house.replace("rake_cap", f'variant = "{variant}"\nrake_cap'))
    run = Run(room, tmp_path, hands=200, days=2, style=style, mistakes=0.15, variances=0.5)
    assert run.found == run.planted
    kinds = {row["kind"] for row in run.mistakes}
    assert kinds >= {"wrong-rake", "wrong-jackpot-drop", "wrong-payout", "player-count"}
