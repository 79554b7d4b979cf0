"""What one patron may be shown of a hand that others played too."""

import pytest

from domain import events as ev
from domain.rules.review.disclosure import patrons_in, shown_to

AT = "2026-03-01T20:00:00-08:00"


def shown_to_ann(event):
    return shown_to(event, ["Ann", "A. Lee"], ["Jane Roe", "P1"])


def test_the_patrons_are_everyone_with_a_row_but_the_dealer():
    dealt = [ev.CardsDealt(at=AT, player=name, cards="A") for name in ("Bo", "dealer", "Al", "Bo")]
    assert patrons_in([*dealt, ev.HandEnded(at=AT)]) == ["Bo", "Al"]


@pytest.mark.parametrize(
    "event",
    [
        ev.AntePlaced(at=AT, player="Ann", amount=500),
        ev.AntePlaced(at=AT, player="A. Lee", amount=500, note="P10 sat out"),
        ev.CardsDealt(at=AT, player="dealer", cards="A 2 3"),
        ev.BoardDealt(at=AT, cards="As Kd 2c"),
        ev.PostingReversed(flow="ante", source="player:Ann", target="pot:CD1", amount=500),
    ],
)
def test_her_own_events_and_what_the_whole_table_saw_are_shown_whole(event):
    assert shown_to_ann(event) == event


@pytest.mark.parametrize(
    "event",
    [
        ev.AntePlaced(at=AT, player="Jane Roe", amount=500),
        ev.PostingReversed(flow="ante", source="player:P1", target="pot:CD1", amount=500),
        ev.HandReversed(players=("Ann", "P1")),
        ev.JackpotClaimed(winner="P1", derived=True),
        ev.PotCleared(amount=500),
        ev.JackpotCarriedOver(balance=25_100),
    ],
)
def test_other_patrons_events_and_sums_that_reveal_them_are_withheld(event):
    assert shown_to_ann(event) is None


def test_a_ruling_keeps_only_her_verdict_and_the_dealers():
    verdicts = [ev.Verdict(name, "A 2 3", None, "wins", 0) for name in ("P1", "Ann", "dealer")]
    ruling = ev.HandRuled(why="P1 has the best hand.", verdicts=tuple(verdicts))
    assert shown_to_ann(ruling) == ev.HandRuled(why="", verdicts=tuple(verdicts[1:]))


def test_free_text_that_names_another_patron_is_left_out():
    fold = ev.PlayerFolded(at=AT, player="Ann", note="saw JANE ROE's cards", ref="p1_complaint")
    assert (shown_to_ann(fold).note, shown_to_ann(fold).ref) == ("(left out)", "(left out)")
