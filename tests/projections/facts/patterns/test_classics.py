"""The classic schemes, each at its smallest. None of them puts a count out."""

import pytest

from tests.projections.facts.patterns.conftest import cash_outs
from tests.projections.reports.casino import walkover
from tests.projections.status.month import overpaid_hand
from tests.support import ON_BOTH, SIGNED, as_json, hand, sign_off

FIELDS = "pattern subject first last amount"
BASE = "base_hold = { blackjack = 20 }"
CAGE = "[cage]\nopening_cash = 1000\nopening_chips = 1000"


@pytest.fixture
def room(young):
    return young


def test_seven_cash_outs_of_9900(room):
    room.set_up().slips(*cash_outs(range(1, 8)))
    assert room.patterns(FIELDS) == ["structuring P1 2026-03-01 2026-03-07 69300.00"]
    [detail] = room.patterns("detail")
    assert "on 7 of their 7 days" in detail
    assert "less than 1 time in a million" in detail
    assert room.patterns("entries")[0].count("cash-out/") == 7


@pytest.mark.parametrize("issued_as", ["marker", "opening-marker"])
def test_a_marker_of_100_days_paid_with_chips_and_issued_again(room, issued_as):
    room.set_up().slips(
        f"2025-11-21 20:00,{issued_as},P1,5000,,M1",
        "2026-03-01 20:00,marker-payment,P1,5000,chips,R1",
        "2026-03-01 20:05,marker,P1,5000,,M2",
    )
    assert room.patterns("pattern subject amount day") == ["rolled-marker P1 5000.00 2026-03-01"]
    assert "100 days old" in room.patterns("detail")[0]


@pytest.mark.parametrize("written_off_on", ["2026-03-02", "2026-03-03", None])
def test_a_new_marker_to_a_patron_just_written_off(room, written_off_on):
    room.set_up().slips("2026-03-01 20:00,marker,P1,3000,,M1")
    room.ledger.write_off("M1", day=written_off_on, **SIGNED)
    assert room.patterns() == []
    room.slips("2026-03-03 20:00,marker,P1,20000,,M2")
    assert room.patterns("pattern subject amount") == ["credit-after-loss P1 20000.00"]


def test_a_marker_that_is_dated_before_the_write_off_is_not_said_to_follow_it(room):
    room.set_up().slips("2026-03-01 20:00,marker,P1,3000,,M1")
    room.ledger.write_off("M1", day="2026-03-09", **SIGNED)
    room.slips("2026-03-03 20:00,marker,P1,20000,,M2")
    assert "dated 2026-03-03, which was booked only after" in room.patterns("detail")[0]


def test_one_dealer_short_on_ten_shifts_of_ten(room):
    room.set_up()
    for day in range(1, 11):
        rows = walkover(1, f"2026-03-{day:02} 20:00")
        room.ledger.book(row | {"dealer": "Dee"} for row in rows)
    room.counts(
        *(f"2026-03-{day:02},CD1,{2020 - 20 * day},{2000 - 20 * day},0,1" for day in range(1, 11))
    )
    assert room.patterns(FIELDS) == ["short-streak Dee 2026-03-01 2026-03-10 -200.00"]
    assert "about 1 time in 1,000" in room.patterns("detail")[0]
    assert "variance" not in {row["kind"] for row in room.ledger.status()}


def test_eight_jackpots_of_599_to_one_player(room):
    room.set_up().slips(
        *(f"2026-03-0{day} 20:00,jackpot-payout,P1,599,,,DY1" for day in range(1, 9))
    )
    assert room.patterns(FIELDS) == ["repeat-winner P1 2026-03-01 2026-03-08 4792.00"]


def test_eight_jackpots_of_599_in_logged_hands(young):
    young.set_up(more='[tables.DY2]\ngame = "dynamite"\nante = 5\nopening_jackpot = 598')
    script = "jackpot-bet P1 1; ante P1 5; payout P1 5; jackpot-payout P1 599; end"
    for number in range(1, 9):
        young.ledger.book(hand("DY2", number, f"2026-03-01 1{number}:00", script))
    assert young.patterns("pattern subject amount") == ["repeat-winner P1 4792.00"]


@ON_BOTH
def test_a_false_fill_with_one_person_signing_counting_and_verifying(room):
    room.set_up(BASE).slips("2026-03-01 20:00,fill,,5000,,F1,BJ1,,Max")
    room.counts("2026-03-01,BJ1,20000,12000,10000,,Max,max")
    assert room.patterns("pattern subject amount") == [
        "odd-count BJ1 -5000.00",
        "same-signer Max None",
    ]
    assert "a hold of -30% where 20% is usual" in room.patterns("detail")[0]
    assert room.patterns("entries")[0] == "count/bj1/2026-03-01, fill/f1"


@ON_BOTH
def test_a_false_fill_is_found_in_its_shift_while_a_high_roller_plays_in_another(room):
    def sheet(day, shift, drop):
        return f"2026-03-0{day},BJ1,{shift},20000,20000,{drop}"

    room.set_up(BASE, casino='shifts = { day = "06:00", night = "18:00" }')
    room.slips(
        *(f"2026-03-0{day} {hour}:00,fill,,4000,,,BJ1" for day in range(1, 9) for hour in (12, 20)),
        "2026-03-08 13:00,buy-in,P1,20000,,,BJ1",
        "2026-03-08 13:05,fill,,16000,,,BJ1",
        "2026-03-08 21:00,fill,,5000,,,BJ1",
    )
    room.file(
        "day,table,shift,opener,closer,drop",
        *(sheet(day, "day", 25000 if day == 8 else 5000) for day in range(1, 9)),
        *(sheet(day, "night", 5000) for day in range(1, 9)),
    )
    assert room.patterns("pattern day amount") == ["odd-count 2026-03-08 -5000.00"]
    assert "win in the night shift was -4,000.00" in room.patterns("detail")[0]
    room.slips("2026-03-08 23:00,cash-out,P2,4000")  # P2 bought no chips there
    room.slips("2026-03-08 23:00,cash-out,P1,22000")
    assert room.patterns() == ["odd-count BJ1"]
    room.slips("2026-03-08 23:30,cash-out,P1,500")  # P1 has now won half of the loss
    assert room.patterns() == []


@pytest.mark.parametrize(("controls", "days_before"), [("", 0), (BASE, 0), ("", 1), ("", 9)])
def test_a_drop_keyed_with_a_zero_too_many(young, controls, days_before):
    def count(day, drop):
        return f"2026-03-{day + 1:02},BJ1,{20000 - 1600 * day},{18400 - 1600 * day},{drop}"

    young.set_up(controls).counts(*(count(day, 2000) for day in range(days_before)))
    young.counts(count(days_before, 20000))
    assert young.patterns("pattern subject day") == [f"odd-count BJ1 2026-03-{days_before + 1:02}"]


@ON_BOTH
def test_a_high_win_is_odd_until_chips_from_the_cage_explain_it(room):
    room.set_up(BASE).counts("2026-03-01,BJ1,20000,22000,10000")
    room.slips("2026-03-01 19:00,buy-in,P1,4000", "2026-03-01 19:00,buy-in,P2,1000,,,BJ1")
    room.slips("2026-03-01 19:30,buy-in,P3,4000")
    assert room.patterns() == ["odd-count BJ1"]
    room.slips("2026-03-01 20:00,marker,P1,5000,,M1")
    assert room.patterns() == []


def test_cash_split_across_the_end_of_the_gaming_day(room):
    room.set_up().slips("2026-03-02 05:50,cash-out,P1,6000", "2026-03-02 06:10,cash-out,P1,6000")
    assert room.patterns(FIELDS) == ["structuring P1 2026-03-01 2026-03-02 12000.00"]


def test_cash_in_and_a_check_out(room):
    room.set_up().slips(
        "2026-03-01 20:00,buy-in,P1,7000", "2026-03-01 21:00,cash-out,P1,7000,check"
    )
    assert room.patterns("pattern subject amount") == ["minimal-play P1 7000.00"]


@ON_BOTH
def test_chips_that_walk_until_their_cash_out_turns_up(room):
    room.set_up().slips("2026-03-30 20:00,buy-in,P1,7000")
    assert room.patterns("pattern amount day") == ["chip-walking 7000.00 2026-04-01"]
    room.slips("2026-04-05 20:00,cash-out,P1,7000")
    assert room.patterns() == []


@ON_BOTH
def test_a_counted_tables_win_explains_the_chips_only_of_a_patron_who_is_known_there(room):
    bought = (f"2026-03-30 20:00,buy-in,{player},7000" for player in ("P1", "P2"))
    room.set_up().slips("2026-03-25 20:00,buy-in,P1,100,,,BJ1", *bought)
    assert sorted(room.patterns()) == ["chip-walking P1", "chip-walking P2"]
    # The table wins 4,000 every day, so its win on the 30th is no more than its drop explains.
    room.counts(*(f"2026-03-{day},BJ1,20000,20000,4000" for day in range(20, 31)))
    assert room.patterns() == ["chip-walking P2"]


def test_credit_while_a_returned_check_is_unpaid_is_one_row(young):
    young.set_up().slips(
        "2026-03-01 20:00,returned-check,P1,900,,C1", "2026-03-02 20:00,marker,P1,400,,M1"
    )
    assert young.patterns("pattern amount") == ["credit-after-loss 400.00"]
    assert "impossible-balance" not in {row["kind"] for row in young.ledger.status()}


def test_a_cashier_s_streak_runs_on_through_closed_days(room):
    def count(day):
        return f"2026-03-{day:02},{1000 - 5 * day},1000,0,0,{'Kim' if day % 2 else 'KIM'}"

    header = "day,cash,chips,checks,markers,counted_by"
    room.set_up(more=CAGE).file(header, *map(count, range(1, 8)))
    sign_off(room.ledger, "2026-03-07")
    assert room.patterns() == []
    room.file(header, count(8), "2026-03-09,962,1000,0,0,Bo", "2026-03-10,962,1000,0,0")
    assert room.patterns("pattern subject amount day") == ["short-streak Kim -40.00 2026-03-08"]
    assert [list(row.values()) for row in as_json(room.ledger.report("cashiers"))] == [
        ["Bo", 1, 1, 0, "2.00", "0.00", "2.00"],
        ["Kim", 8, 0, 8, "0.00", "40.00", "-40.00"],
        [None, 1, 0, 0, "0.00", "0.00", "0.00"],
    ]


@ON_BOTH
def test_promotions_too_frequent_for_chance(room):
    room.set_up().slips(*(f"2026-03-0{day} 20:00,promotion,P1,100" for day in range(1, 9)))
    assert room.patterns("pattern subject amount") == ["repeat-winner P1 800.00"]


def test_a_favoured_player_is_the_pair_that_the_dealers_report_flags(room):
    room.set_up()
    for number in range(1, 10):
        room.ledger.book(overpaid_hand(number, f"2026-03-01 1{number}:00"))
    assert [row["favours"] for row in room.ledger.dealers()] == ["P3"]
    assert room.patterns("pattern subject amount") == ["favoured-player Dee 90.00"]


def test_a_month_s_hold_adrift_belongs_to_its_last_day(young):
    def count(day):
        return f"2026-04-{day:02},BJ1,{20900 - 900 * day},{20000 - 900 * day},1000"

    young.set_up(BASE).slips("2026-04-01 20:00,fill,,1,,F0,DY1")
    young.counts(*map(count, range(1, 22)))  # a hold of 10%, day after day
    assert young.patterns() == []
    young.slips("2026-05-01 20:00,cash-out,P1,5")
    assert young.patterns("pattern subject amount day") == ["odd-count BJ1 -2100.00 2026-04-30"]
