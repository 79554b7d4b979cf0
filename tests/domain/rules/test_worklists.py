"""Which cash and which wins need a form."""

import pytest

from domain.entries.actions import ACTIONS
from domain.house.casino import Controls
from domain.rules import worklists
from domain.rules.worklists import CashTotal, Filing

DAY, USUAL = "2026-03-01", Controls()


def worklist(*totals, filings=()):
    return worklists.cash_worklist(totals, {one.item: one for one in filings}, lambda _: USUAL)


@pytest.mark.parametrize(
    ("cents", "needs"),
    [(2_999_99, []), (3_000_00, ["log"]), (10_000_00, ["log"]), (10_000_01, ["currency-report"])],
)
def test_cash_thresholds(cents, needs):
    listed = worklist(CashTotal(DAY, "Ana", "in", cents)).listed
    assert [total.needs(USUAL) for total, _ in listed] == needs


def test_a_filed_form_stays_listed_when_its_cash_falls_or_goes():
    was = CashTotal(DAY, "Ana", "in", 12_000_00)
    filing = Filing(was.form_id, "Ana", "in", was.cents, "CTR-1")
    for now, is_filed in (([was], True), ([was._replace(cents=5)], False), ([], False)):
        [(_, form)] = worklist(*now, filings=[filing]).listed
        assert (form.item, form.is_filed) == (was.form_id, is_filed)


def test_ids_that_look_alike_are_added_together():
    ids = {"00417": 9_000_00, "417": 1_000_01, "4170": 9_000_00}
    [group] = worklist(*(CashTotal(DAY, name, "in", ids[name]) for name in ids)).look_alikes
    assert (group.players, group.cents) == (("417", "00417"), 10_000_01)


def test_a_form_is_due_in_fifteen_days():
    assert worklists.due_day("2026-02-20", USUAL) == "2026-03-07"


@pytest.mark.parametrize(
    ("won", "wager", "year", "is_needed"),
    [
        (599_99, 1_00, 2025, False),
        (600_00, 1_00, 2025, True),
        (1_999_99, 1_00, 2026, False),
        (2_000_00, 1_00, 2026, True),
        (2_999_99, 10_00, 2026, False),
        (3_000_00, 10_00, 2026, True),
    ],
)
def test_w2g_minimums_and_multiple(won, wager, year, is_needed):
    assert worklists.needs_w2g(won, wager, year, USUAL) == is_needed


@pytest.mark.parametrize(
    ("won", "wager", "tax"),
    [
        (5_001_00, 1_00, 0),
        (5_001_01, 1_00, 1_200_00),
        (6_001_03, 1_00, 1_440_01),
        (7_499_99, 25_00, 0),
    ],
)
def test_tax_is_withheld_from_a_win_of_more_than_5000_at_300_times_the_wager(won, wager, tax):
    assert worklists.tax_to_withhold(won, wager, USUAL) == tax


@pytest.mark.parametrize(
    ("action", "tender", "way"),
    [
        ("buy-in", "check", "in"),
        ("check-cashed", "cash", "in"),
        ("cash-out", "check", "out"),
        ("paid-out", "check", "out"),
        ("cash-out", "wire", None),
        ("marker", "check", None),
        ("bank-deposit", "check", None),
        ("transfer", "check", None),
        ("returned-check", "check", None),
    ],
)
def test_which_slips_go_in_the_log_of_checks(action, tender, way):
    assert worklists.check_direction(ACTIONS[action], tender) == way


@pytest.mark.parametrize(
    ("change", "asks_more"),
    [
        ({"w2g_minimum": 1_999_99}, True),
        ({"w2g_minimum_before_2026": 599_99}, True),
        ({"w2g_minimum_from": {"2020": 599_99}}, True),
        ({"w2g_multiple": 299}, True),
        ({"w2g_minimum_from": {"2027": 2_100_00}, "w2g_multiple": 301, "cash_log": 0}, False),
    ],
)
def test_only_a_lower_threshold_asks_for_more_w2gs(change, asks_more):
    assert worklists.asks_more_w2gs(USUAL, Controls(**change)) == asks_more
