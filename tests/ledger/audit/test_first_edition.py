"""Hands that releases 1 and 2 booked stay as they were ruled, and are checked by those rules."""

from domain.games import GAMES
from ledger.audit import reruling
from tests.support import hand

HOUSE = """
[casino]
timezone = "UTC"
[tables.DY1]
game = "dynamite"
ante = 5
dealer_keeps = 13
opening_jackpot = 500
[tables.PK1]
game = "poker"
rake_percent = 10
jackpot_drop = 1
opening_jackpot = 500
"""
STAKES = "jackpot-bet A 1; ante A 5;"
HANDS = [
    ("DY1", f"{STAKES} deal A [3 3 9]; deal dealer [3 3 9]; bet A 10; payout A 15; end"),
    ("DY1", "ante A 5; deal A [A 2 3]; deal dealer [2 4 5]; bet A 10; end"),
    ("DY1", f"{STAKES} bet A 10; payout A 5000; end"),
    ("PK1", "blind A 1; blind B 2; fold A; payout A 3; jackpot-payout A 50; end"),
]


def book_as_release_2_did(room, monkeypatch):
    with monkeypatch.context() as patch:
        for name in ("dynamite", "poker"):
            patch.setitem(GAMES, name, GAMES[name]._replace(rules=GAMES[name].first_edition))
        for number, (table, script) in enumerate(HANDS, 1):
            room.book(hand(table, number, f"2026-03-01 20:0{number}", script))


def test_they_are_not_called_wrong(set_up, monkeypatch):
    monkeypatch.setattr(reruling, "is_by_release_3", lambda booking: False)
    room = set_up(HOUSE)
    book_as_release_2_did(room, monkeypatch)
    assert "wrong-payout" not in {row["kind"] for row in room.findings()}
    verified = room.verify(rerule=True)
    assert verified.differences.rows == []
    assert verified.notices[-1].startswith("4 of the hands were held to the rules of the release")


def test_a_hand_booked_since_is_held_to_todays_rules(set_up, monkeypatch):
    room = set_up(HOUSE)
    book_as_release_2_did(room, monkeypatch)
    assert len({row["entry"] for row in room.verify(rerule=True).differences}) == len(HANDS)


def test_the_story_says_why_an_a_2_3_with_no_jackpot_bet_wins_no_jackpot(set_up):
    room = set_up(HOUSE)
    room.book(hand("DY1", 1, "2026-03-01 20:00", HANDS[1][1]))
    [ruled] = (row for row in room.events() if "The dealer has" in (row["detail"] or ""))
    assert "A made no jackpot bet" in ruled["detail"]
