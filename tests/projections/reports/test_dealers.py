"""`report dealers`: whose mistakes are whose, and who is flagged."""

from math import comb

from tests.ledger.formats.page.helpers import all_fold, book, dealt
from tests.projections.reports.false_alarms import (
    flagged_on_model_floor,
    flagged_on_simulated_floor,
)
from tests.support import ON_BOTH, SIGNED, as_json, sign_off

FOUR = ["P1", "P2", "P3", "P4"]


def by_dealer(ledger, *columns, **scope):
    rows = as_json(ledger.dealers(**scope))
    return {row["dealer"]: tuple(row[column] for column in columns) for row in rows}


def shift(scripts, dealer="D1", first=1, **where):
    return [row for n, each in enumerate(scripts, first) for row in dealt(n, dealer, each, **where)]


def test_the_example_has_one_overpayment(example, cli):
    ran = cli("report", "dealers", "--format", "json")
    quiet = {"underpaid": "0.00", "uncollected": "0.00", "flagged": False, "favours": None}
    quiet |= {"later_hands": 0, "later_mistakes": 0, "later_cost": "0.00"}
    assert ran.code == 0
    assert ran.json == [
        {"dealer": "D7", "hands": 3, "voids": 1, "mistakes": 0, "mistake_percent": "0.00"}
        | {"overpaid": "0.00", "over_short": "-0.50", "shifts_short": 1, **quiet},
        {"dealer": "D9", "hands": 6, "voids": 0, "mistakes": 1, "mistake_percent": "16.67"}
        | {"overpaid": "10.00", "over_short": "0.00", "shifts_short": 0, **quiet},
    ]
    told = " ".join(cli("report", "dealers").out.split())
    assert "exact one-sided binomial test" in told
    assert "at most 1% of reports flag anyone. No pair is flagged." in told


def test_costs_are_kept_apart_and_a_gap_is_nobodys_mistake(ledger, tmp_path):
    seated = "ante P1 5; fee P1 0.50; ante P2 5; fee P2 {}; fold P2; {}; end"
    rows = [
        *dealt(1, "Kim", seated.format("0.50", "payout P2 10"), "CD1"),  # to the wrong player
        *dealt(2, " KIM ", seated.format("0.20", "payout P1 13"), "CD1"),
        *dealt(5, "Raj", seated.format("0.50", "payout P1 10"), "CD1"),
        *dealt(6, "", seated.format("0.50", "payout P1 9"), "CD1"),
    ]
    book(ledger, tmp_path, rows)
    assert len(ledger.findings(kind="hand-gap")) == 1
    assert by_dealer(ledger, "hands", "mistakes", "overpaid", "underpaid", "uncollected") == {
        "Kim": (2, 4, "13.00", "10.00", "0.30"),
        "Raj": (1, 0, "0.00", "0.00", "0.00"),
        None: (1, 1, "0.00", "1.00", "0.00"),
    }


@ON_BOTH
def test_a_resolved_mistake_counts_and_a_reversed_one_does_not(example):
    example.resolve([row["id"] for row in example.findings()], reason="repaid", approved_by="Lee")
    before = example.position
    assert by_dealer(example, "hands", "overpaid")["D9"] == (6, "10.00")
    example.reverse("hand/dy1/2026-03-01/3", **SIGNED)
    assert by_dealer(example, "hands", "mistakes", "overpaid")["D9"] == (5, 0, "0.00")
    assert by_dealer(example, "hands", "overpaid", as_of=before)["D9"] == (6, "10.00")
    assert by_dealer(example, "hands", day="2026-03-02") == {"D9": (2,)}


@ON_BOTH
def test_a_favoured_player_is_flagged_with_the_exact_odds(ledger, tmp_path):
    paid = ["P2"] * 9 + ["P3"] + [None] * 10
    book(ledger, tmp_path, shift(all_fold(FOUR, each) for each in paid))
    four_pairs = 4 * sum(comb(10, k) * 0.25**k * 0.75 ** (10 - k) for k in (9, 10))
    assert as_json(ledger.dealers(pairs=True)) == [
        {"dealer": "D1", "player": "P2", "hands": 20, "times": 9, "out_of": 10}
        | {"by_chance": "2.50", "overpaid": "45.00"}
        | {"p_value": f"{four_pairs:.2g}", "flagged": True}
    ]
    assert by_dealer(ledger, "flagged", "favours") == {"D1": (True, "P2")}
    assert "9 of D1's 10 overpayments went to P2" in ledger.dealers().notes[0]


@ON_BOTH
def test_hands_that_came_after_their_day_closed_are_tested_on_that_day(ledger, tmp_path):
    book(ledger, tmp_path, shift([all_fold(FOUR)]))
    sign_off(ledger, "2026-03-01")
    book(ledger, tmp_path, shift([all_fold(FOUR, "P2")] * 6, first=2))
    [pair] = ledger.dealers(pairs=True, day="2026-03-01")
    assert (pair["hands"], pair["times"], pair["flagged"]) == (7, 6, True)
    assert ledger.dealers(day="2026-03-01").notes[-1].endswith("and P2 are flagged.")


def test_a_simulated_cheat_is_flagged_alone(tmp_path):
    pairs, planted = flagged_on_simulated_floor(tmp_path, 1, mistakes=0.05, collusion=0.3)
    assert pairs == [planted]


def test_an_honest_floor_is_not_flagged(tmp_path):
    assert flagged_on_model_floor(tmp_path, 0) == []
