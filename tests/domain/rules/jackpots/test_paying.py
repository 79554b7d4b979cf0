"""Settling and restating claims on a jackpot fund. Amounts are in cents."""

import pytest

from domain import events as ev
from domain.accounting.accounts import net_by_account
from domain.games.ruling import Claim
from domain.house.funds import FundTerms
from domain.play_order import moment_order, play_order
from domain.rules.intake.gaps import NumberedHand, gaps_before
from domain.rules.jackpots.fund_steps import claim_order
from domain.rules.jackpots.paying import (
    Award,
    Balance,
    BookedClaim,
    OpenCount,
    Pending,
    feeding,
    pending_changes,
    restate,
    settle_claim,
    settle_jackpot,
)

OWN = FundTerms("DY1")
BIG = FundTerms("Big", is_shared=True, reserve_percent=20_00, reseed=500)
DERIVED = Claim("Ana", None)


def at(clock):
    return f"2026-03-01T{clock}+00:00"


def paid(cents, winner="Ana"):
    return Claim(winner, {"Ana": cents})


def wrong(settlement):
    return [(finding.player, finding.expected, finding.actual) for finding in settlement.findings]


def booked(claim, held, terms=BIG):
    ended_at = at("20:00:00") if terms.is_shared else None
    return BookedClaim("DY1", "b", ended_at, claim, settle_claim(claim, held, terms), terms)


@pytest.mark.parametrize(
    ("claim", "award", "findings", "left"),
    [
        (DERIVED, Award(1000), [], 0),
        (paid(1000), Award(1000), [], 0),
        (paid(600), Award(600), [("Ana", 1000, 600)], 400),
        (paid(1300), Award(1300, covered=300), [("Ana", 1000, 1300)], 0),
        (paid(600, winner=None), Award(600), [("Ana", 0, 600)], 400),
        (Claim(None, {"Ana": 100}, is_partial=True), Award(100), [], 900),
        (Claim(None, {"Ana": 1100}, is_partial=True), Award(1100, 100), [("Ana", 1000, 1100)], 0),
        (Claim(None, {"Ana": 100}, True, undue=("Ana",)), Award(100), [("Ana", 0, 100)], 900),
    ],
)
def test_a_claim_on_a_meter_of_1000(claim, award, findings, left):
    settled = settle_claim(claim, Balance(1000), OWN)
    assert (settled.awards["Ana"], wrong(settled)) == (award, findings)
    assert 1000 + settled.change.meter == left


@pytest.mark.parametrize(
    ("claim", "reserve", "reseeded"),
    [
        (DERIVED, 800, 500),
        (DERIVED, 120, 120),
        (Claim("dealer", None), 800, 500),
        (paid(990), 800, 500),  # underpaid, and still the winner of the whole meter
        (Claim("Ana", {}), 800, 0),  # the win went unnoticed
        (Claim(None, {"Ana": 999}, is_partial=True), 800, 0),
        (Claim(None, {"Ana": 1000}, is_partial=True), 800, 500),
        (paid(10, winner=None), 800, 0),
    ],
)
def test_the_reserve_reseeds_a_meter_that_was_won_whole(claim, reserve, reseeded):
    assert settle_claim(claim, Balance(1000, reserve), BIG).reseeded == reseeded


def test_with_counted_tables_a_winner_may_be_paid_more_than_the_books_know_but_not_less():
    terms = BIG._replace(has_counted_tables=True)
    more, less = (settle_claim(paid(cents), Balance(1000), terms) for cents in (1300, 900))
    assert (more.awards["Ana"], wrong(more)) == (Award(1300), [])
    assert wrong(less) == [("Ana", 1000, 900)]


def test_each_contribution_gives_the_reserve_its_share_rounded_down():
    bets = [ev.JackpotBetPlaced(at=at("20:00:00"), player=name, amount=104) for name in "AB"]
    draw = ev.JackpotBetPlaced(at=at("20:00:40"), player="A", amount=4)
    ante = ev.AntePlaced(at=at("20:00:00"), player="A", amount=500)
    [fed] = feeding("DY1", [*bets, ante, draw], at("20:01:00"), BIG)
    assert fed.contributions == ((at("20:00:00"), 208, 40), (at("20:00:40"), 4, 0))


@pytest.mark.parametrize(("claim", "balance"), [(None, 1000), (DERIVED, 300), (paid(600), 700)])
def test_whatever_goes_on_to_the_next_hand_is_an_event(claim, balance):
    events, _ = settle_jackpot(claim, at("20:00:00"), BIG, Balance(1000, 300))
    assert events[-1] == ev.JackpotCarriedOver(balance=balance)


def test_a_late_hand_raises_a_derived_award_and_its_reseed():
    was = booked(DERIVED, Balance(1000, 100))  # which left 100 on the meter
    events, _ = restate(was, Balance(100 + 80, 20))
    assert net_by_account(ev.transfers_of(events, "DY1")) == {
        "jackpot:DY1": 0,
        "player:Ana": 80,
        "jackpot:Big": -80 + 20,
        "reserve:Big": -20,
    }


def test_a_late_hand_gives_the_tray_back_what_it_bore_of_a_logged_payout():
    was = booked(paid(1100), Balance(1000), OWN)
    events, now = restate(was, Balance(100))
    assert events == [ev.JackpotRestated(player="Ana", amount=0, covered=-100, balance=1100)]
    assert wrong(now) == []


def test_a_claim_whose_fund_is_unchanged_needs_no_event():
    assert restate(booked(DERIVED, Balance(1000, 700)), Balance(500, 200))[0] == []


def test_a_meter_counted_short_and_then_won_is_not_short_again():
    award = booked(paid(950), Balance(1000), OWN)  # the books kept 50 that was not there
    history = [(Balance(), OpenCount("a", 950)), (Balance(-950), award)]
    assert list(pending_changes(Balance(1000), history)) == []
    history[1] = Balance(-1000), booked(Claim("dealer", None), Balance(1000), OWN)
    assert list(pending_changes(Balance(1000), history)) == [
        Pending("jackpot:DY1", "b", 50),
        Pending("tray:DY1", "b", -50),
    ]


def test_a_bet_in_the_second_that_a_win_ends_counts_only_if_its_hand_began_first():
    def began(entry, clock):
        return play_order(entry, "2026-03-01", at(clock))

    win = claim_order(began("hand/dy2/1", "20:00:00"), at("20:01:00"))
    own, earlier, later = (
        moment_order(began(entry, clock), at("20:01:00"))
        for entry, clock in (
            ("hand/dy2/1", "20:00:00"),
            ("hand/dy3/1", "19:59:00"),
            ("hand/dy2/2", "20:01:00"),
        )
    )
    assert earlier < own < win < later


def test_a_reversed_hand_leaves_no_gap_in_the_numbers():
    hands = [NumberedHand(number, str(number), number == 2) for number in (1, 2, 3, 6)]
    gaps = {hand.number: gap and (gap.expected, gap.actual) for hand, gap in gaps_before(hands)}
    assert gaps == {1: None, 3: None, 6: ("4", "6")}
