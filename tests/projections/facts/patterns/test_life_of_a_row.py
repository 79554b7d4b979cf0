"""Which day a pattern holds open, what brings it back, and who may see it."""

import re

import pytest

from ledger.frontend import page_bytes
from tests.projections.facts.patterns.conftest import cash_outs
from tests.projections.status.month import overpaid_hand
from tests.support import ON_BOTH, SIGNED, answer_status, as_json, refused, sign_off


@pytest.fixture
def room(young):
    return young.set_up()


def accept_patterns(room):
    room.ledger.accept([row["id"] for row in room.rows()], **SIGNED)


def accept_the_rest(room):
    rows = room.ledger.status()
    room.ledger.accept([row["id"] for row in rows if row["kind"] != "pattern"], **SIGNED)


def test_one_row_holds_the_first_day_on_which_it_could_be_seen(room):
    room.slips(*cash_outs(range(1, 8)))
    [row] = room.rows()
    assert row["day"] == "2026-03-03"
    assert room.rows(day="2026-03-03") == room.rows(day="2026-03-06") == [row]
    assert room.rows(last="2026-03-02") == room.rows(first="2026-03-08") == []
    accept_the_rest(room)
    room.ledger.close_day("2026-03-02", through=True, **SIGNED)
    with refused(room.ledger, "cannot be closed with 1 pattern"):
        room.ledger.close_day("2026-03-03", accept_variances=True, **SIGNED)
    assert room.rows() == [row]
    room.ledger.close_day("2026-03-03", accept=[row["id"]], **SIGNED)
    assert room.rows() == []


def test_it_takes_a_second_person(room):
    room.slips(*cash_outs(range(1, 4)))
    with refused(room.ledger, "a second person"):
        room.ledger.accept(room.rows()[0]["id"], reason="known to us")


@ON_BOTH
def test_it_comes_back_only_on_new_evidence(young):
    room = young.set_up()
    room.slips(*cash_outs(range(2, 8)))
    accept_patterns(room)
    [accepted] = room.patterns("state amount entries")
    room.slips("2026-03-08 20:00,cash-out,P1,50")
    room.ledger.reverse(accepted.split()[-1], **SIGNED)
    assert room.rows() == []
    room.slips(*cash_outs([1]))  # from before all the rest
    assert room.patterns("state amount") == ["open 59400.00", "accepted 59400.00"]
    accept_patterns(room)
    sign_off(room.ledger, "2026-03-08")
    room.slips(*cash_outs([9]))
    assert [row["day"] for row in room.rows()] == ["2026-03-09"]
    assert room.ledger.verify().position == room.ledger.position


def test_reversing_the_acceptance_brings_it_back(room):
    room.slips(*cash_outs(range(1, 4)))
    [row] = room.rows()
    accept_patterns(room)
    room.ledger.reverse(f"acceptance/{row['id'].lower()}", **SIGNED)
    assert room.rows() == [row]
    accept_patterns(room)
    assert room.patterns("state") == ["accepted"]


def test_a_late_slip_holds_the_day_that_it_is_posted_on(room):
    room.slips(*cash_outs([1, 2]))
    sign_off(room.ledger, "2026-03-09")
    room.slips(*cash_outs([3]))
    assert room.patterns("last day") == ["2026-03-03 2026-03-10"]
    assert room.patterns(last="2026-03-09") == []


def test_a_late_count_with_a_zero_too_many(room):
    room.counts("2026-03-01,BJ1,20000,18400,2000")
    sign_off(room.ledger, "2026-03-09")
    room.counts("2026-03-02,BJ1,18400,16800,20000,,Max,Max")
    assert room.patterns("pattern day") == ["odd-count 2026-03-10", "same-signer 2026-03-10"]


def test_a_closed_day_s_patterns_never_change(room):
    room.slips(*cash_outs(range(1, 5)))
    sign_off(room.ledger, "2026-03-04")
    signed = as_json(room.ledger.report("patterns", last="2026-03-04"))
    room.ledger.reverse(signed[0]["entries"].split()[-1], **SIGNED)
    room.ledger.merge_players("P1", "P9", is_new=True, **SIGNED)
    room.slips(*cash_outs([5]))
    assert as_json(room.ledger.report("patterns", last="2026-03-04")) == signed
    assert room.rows(last="2026-03-04") == []


@pytest.mark.parametrize(("closed", "day"), [(False, "2026-03-03"), (True, "2026-03-05")])
@ON_BOTH
def test_merged_players_count_as_one(young, closed, day):
    room = young.set_up()
    room.slips(*cash_outs([1, 2]), *cash_outs([3, 4], "P2"))
    if closed:
        sign_off(room.ledger, "2026-03-04")
    assert room.patterns() == []
    room.ledger.merge_players("P2", "P1", **SIGNED)
    assert room.patterns("subject amount day") == [f"P1 39600.00 {day}"]
    sign_off(room.ledger, "2026-03-06")
    assert room.patterns("state") == ["accepted"]


@ON_BOTH
def test_a_past_moment_shows_what_could_be_seen_then(young):
    room = young.set_up()
    room.slips(*cash_outs(range(1, 4)))
    then, before = room.ledger.position, room.patterns("id amount state")
    room.slips(*cash_outs([4]))
    accept_patterns(room)
    assert room.patterns("id amount state", as_of=then) == before


def test_days_that_an_earlier_release_closed_are_in_the_report_and_not_in_status(room, monkeypatch):
    room.slips(*cash_outs(range(1, 8)))
    accept_the_rest(room)
    with monkeypatch.context() as earlier:
        # A close that has no list of rows to accept is one that release 2 asked for.
        from ledger.commands.days import closing

        wanted = closing.CloseWanted
        earlier.setattr(
            closing, "CloseWanted", lambda *given, **_: wanted(*given, is_from_release_2=True)
        )
        room.ledger.close_day("2026-03-07", through=True, **SIGNED)
    assert room.patterns("pattern amount state") == ["structuring 69300.00 unseen"]
    room.slips(*cash_outs([8]))
    assert [(row["day"], row["amount"]) for row in room.rows()] == [("2026-03-08", "79200.00")]


def page_of(room):
    return page_bytes(room.ledger.audit_page()).decode()


def test_the_page_does_not_say_that_a_dealer_favours_a_player(room):
    for number in range(1, 10):
        room.ledger.book(overpaid_hand(number, f"2026-03-01 1{number}:00"))
    assert room.patterns() == ["favoured-player Dee"]
    page = page_of(room).lower()
    [dealers] = re.findall('<section id="dealers">.*?</section>', page, re.DOTALL)
    assert "dee" in dealers
    assert "p3" not in dealers
    assert not re.findall("favour|flagged|worth a look|chance", page)


def test_the_page_hides_a_patron_s_pattern_and_does_not_say_that_all_is_well(room):
    room.slips(*cash_outs(range(1, 8), "Zelda"))
    room.counts("2026-03-01,BJ1,20000,18400,2000,,Max,Max")
    [house, patron] = room.rows()
    assert "1 pattern." in room.ledger.audit_page().verdict.headline
    assert "Max both counted and verified" in page_of(room)
    assert "--day 2026-03-01</code> <code>pitledger accept" in page_of(room)  # and no stray stop
    accept_the_rest(room)
    room.ledger.accept(house["id"], **SIGNED)
    waiting = page_of(room)
    assert "Needs a person: something that is not shown here." in waiting
    assert "Nothing in this period" not in waiting
    room.ledger.accept(patron["id"], reason="told compliance", approved_by="Lee")
    answer_status(room.ledger, "2026-03-31")
    for secret in ("Zelda", "structuring", patron["id"], "told compliance"):
        assert secret not in waiting + page_of(room)
    assert "Nothing needs a person." in page_of(room)
