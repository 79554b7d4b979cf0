"""The model is only worth trusting if it gets the worked example right and agrees with itself."""

import csv
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from tests.model.books import books, comparable
from tests.model.floor import KINDS, deal_floor, floor_from_files
from tests.model.money import cents
from tests.support import examples

EXAMPLE = Path(__file__).parents[2] / "example"
STYLES = ("full", "cards", "money", "mixed")


@pytest.fixture
def example():
    return floor_from_files(*((EXAMPLE / name).read_text() for name in ("house.toml", "play.csv")))


def expected(report):
    return json.loads((EXAMPLE / "expected" / f"{report}.json").read_text())


def total(rows, *columns):
    return sum(cents(row[column]) for row in rows for column in columns)


def first_day_hand(floor, table, hand):
    return next(entry for entry in floor.entries if (entry.table, entry.hand) == (table, hand))


@pytest.mark.parametrize("report", ["players", "tables", "jackpots"])
def test_the_example_gives_its_expected_balances(example, report):
    wanted = expected(report)
    rows = getattr(books(example), report)()
    assert [{column: row[column] for column in wanted[0]} for row in rows] == wanted


def test_the_example_gives_its_expected_finding(example):
    assert books(example).findings() == comparable(expected("findings"))


def test_the_example_counts_are_true_but_for_the_short_fee_box(example):
    counted = list(csv.DictReader((EXAMPLE / "counts.csv").read_text().splitlines()))
    counted[0]["fees"] = "4.50"
    assert list(csv.DictReader(books(example).count_sheet().splitlines())) == counted


def test_a_period_has_its_own_flows_and_running_balances(example):
    [jackpot] = books(example).jackpots("2026-03-02", "2026-03-02")
    assert list(jackpot.values()) == ["DY1", "0.00", "5.00", "0.00", "2.00", "3.00"]
    players = books(example).players(first="2026-03-02")
    assert [(row["player"], row["net"], row["balance"]) for row in players] == [
        ("P2", "-17.00", "53.00"),
        ("P3", "-23.00", "67.50"),
    ]


def test_a_missing_hand_leaves_a_gap_and_a_smaller_jackpot(example):
    missing = first_day_hand(example, "DY1", "3")
    result = books(example, [entry for entry in example.entries if entry is not missing])
    assert result.jackpots()[0]["paid"] == "259.00"
    assert [list(finding.values()) for finding in result.findings()] == [
        ["2026-03-01", "DY1", "4", "hand-gap", None, "3", "4"]
    ]


def test_a_reversed_hand_leaves_no_gap(example):
    result = books(example, reversed_entries=[first_day_hand(example, "DY1", "3")])
    assert result.jackpots()[0]["paid"] == "259.00"
    assert result.findings() == []


def test_the_tray_bears_a_jackpot_paid_beyond_the_balance(example):
    log = """time,table,hand,action,player,amount,cards
        2026-03-01 20:00,DY1,1,ante,P1,5,
        2026-03-01 20:00,DY1,1,jackpot-bet,P1,1,
        2026-03-01 20:00,DY1,1,bet,P1,10,
        2026-03-01 20:00,DY1,1,payout,P1,70,
        2026-03-01 20:00,DY1,1,jackpot-payout,P1,300,
        2026-03-01 20:00,DY1,1,end,,,"""
    result = books(floor_from_files(example.house_toml, log))
    assert (result.jackpots()[0]["paid"], result.tables()[1]["win"]) == ("251.00", "-104.00")
    assert [(row["expected"], row["actual"]) for row in result.findings()] == [("251.00", "300.00")]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(examples(2)))
def test_honest_floors_have_no_findings(seed, style):
    assert books(deal_floor(seed, 80, style=style)).findings() == []


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("seed", "rate"), [(0, 0.01), (1, 0.2), (2, 1.0)])
def test_every_kind_is_planted_and_only_what_was_planted_is_found(seed, rate, style):
    floor = deal_floor(seed, 60, style=style, mistakes=rate)
    planted = [(e.day, e.table, e.hand, e.mistake) for e in floor.entries if e.mistake]
    found = [(f["day"], f["table"], f["hand"], f["kind"]) for f in books(floor).findings()]
    assert found == sorted(planted)
    assert {kind for *_, kind in found} == set(KINDS)


@pytest.mark.parametrize("seed", range(examples(3)))
def test_any_subset_conserves_money(seed):
    floor = deal_floor(seed, 80, style="mixed", mistakes=0.3)
    result = books(floor, random.Random(seed).sample(floor.entries, 70))
    for period in [(None, None), *((day, day) for day in floor.days)]:
        jackpots = result.jackpots(*period)
        growth = total(jackpots, "balance") - total(jackpots, "opening")
        house = total(result.tables(*period), "fees", "win")
        assert total(result.players(*period), "net") + house + growth == 0


def test_a_floor_survives_its_own_files():
    floor = deal_floor(7, 80, style="mixed", mistakes=0.2)
    again = floor_from_files(floor.house_toml, floor.csv_text())
    assert len(again.entries) == len(floor.entries)
    for report in ("players", "tables", "jackpots", "findings", "count_sheet"):
        assert getattr(books(again), report)() == getattr(books(floor), report)()


def test_a_seed_always_deals_the_same_floor():
    logs = [deal_floor(seed, 30, mistakes=0.2).csv_text() for seed in (1, 1, 2)]
    assert logs[0] == logs[1] != logs[2]


def test_small_floors_reach_the_rare_cases():
    seen = Counter()
    for seed in range(10):
        floor = deal_floor(seed, 40)
        jackpots = books(floor).jackpots()
        seen["player jackpot"] += total(jackpots, "paid") > 0
        seen["house jackpot"] += total(jackpots, "house_won") > 0
        seen["void"] += any(entry.action == "void" for entry in floor.entries)
        seen["across the cut"] += any(
            floor.house.gaming_day(entry.rows[-1]) != entry.day for entry in floor.entries
        )
    assert min(seen.values()) >= 4, seen
