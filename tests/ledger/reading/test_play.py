"""How rows gather into hands, and what a bad row takes with it."""

import pytest

from ledger.reading import Rejected
from tests.ledger.reading.helpers import buy_in, hand, log, row


def outline(entries):
    return [len(e.rows) if isinstance(e, Rejected) else (e.table, e.label) for e in entries]


def test_tables_interleave_and_ids_match_however_spelt(read):
    ante, end = hand("007")[0], hand(" 7.0", table="cd1")[1]
    assert outline(read.entries(log(ante, *hand("7", table="DY1"), end))) == [
        ("DY1", "7"),
        ("CD1", "007"),
    ]


def test_like_slips_are_counted_unless_they_have_a_ref(read):
    lines = buy_in(), buy_in("20", "p1", note="again"), buy_in("21"), *[buy_in(ref="B1")] * 2
    assert [slip.repeat for slip in read.entries(log(*lines))] == [1, 2, 1, 1, 1]


def test_one_run_reports_every_bad_row(read):
    bad_bet = row("bet", "P1", "x")
    text = log(hand()[0], bad_bet, bad_bet, hand()[1], buy_in("y"), *hand("2"))
    assert [problem.line for problem in read.problems(text)] == [3, 4, 6]


@pytest.mark.parametrize("typo", [{"table": "CD01"}, {"hand": ""}, {"time": "noon"}])
@pytest.mark.parametrize("places", [{0}, {1}, {2}, {0, 1}, {0, 1, 2}], ids=str)
def test_no_hand_is_booked_without_its_bad_rows(read, typo, places):
    steps = [("ante", "P1", "5"), ("bet", "P1", "5"), ("fold", "P1"), ("end",)]
    places = {3 if place == 2 else place for place in places}
    lines = [row(*step, **(typo if n in places else {})) for n, step in enumerate(steps)]
    entries = read.entries(log(*lines, *hand("2")))
    assert [item for item in outline(entries) if isinstance(item, tuple)] == [("CD1", "2")]
    assert sum(item for item in outline(entries) if isinstance(item, int)) == 4


def test_an_unknown_table_is_one_mistake_a_hand_and_spares_other_tables(read):
    theirs = [row(action, "P9", "5", table="CD9") for action in ("ante", "bet")]
    text = log(*theirs, *hand(), row("end", table="CD9"))
    assert outline(read.entries(text)) == [("CD1", "1"), 3]
    assert "unknown table CD9" in read.message(text)


def test_a_garbled_line_spoils_only_the_hands_open_around_it(read):
    ante, end = hand("2")
    entries = read.entries(log(*hand(), "###", ante, "###", end, *hand("3")))
    assert outline(entries) == [("CD1", "1"), 1, 3, ("CD1", "3")]


def test_a_bad_slip_spares_the_hand_around_it(read):
    ante, end = hand()
    assert outline(read.entries(log(ante, buy_in("x"), end))) == [1, ("CD1", "1")]
