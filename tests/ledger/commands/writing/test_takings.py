"""Tables with no hand log, and shifts."""

from random import Random

import pytest

from tests.ledger.formats.page.helpers import book
from tests.model.counted import HOUSE, CountedFloor, text
from tests.support import EXAMPLE, ON_BOTH, SIGNED, as_json, figures, hand, refused, sign_off, slip

DAY, NEXT = "2026-03-01", "2026-03-02"
WORKED = {"day": DAY, "table": "BJ1", "opener": 10000, "closer": 7900, "drop": 5300}
WORKED_SLIPS = [
    slip(f"{DAY} 10:00", "fill", 2000, "BJ1", ref="1"),
    slip(f"{DAY} 23:00", "credit", 500, "BJ1", ref="2"),
]


@pytest.fixture
def floor(set_up):
    return set_up(HOUSE)


def out(ledger, *days):
    rows = ((day, row) for day in days for row in as_json(ledger.reconcile(day).report))
    return {
        (row["table"], day, row["shift"], row["check"]): row["variance"]
        for day, row in rows
        if row["status"] not in ("ok", "unchecked")
    }


def bj1(ledger, *columns, **period):
    return figures(ledger.balances("tables", **period), *columns)["BJ1"]


def assert_truth(ledger, model):
    for row in as_json(ledger.balances("tables")):
        table = row["table"]
        for figure in ("win", "fees", "drop", "fills", "credits"):
            assert row[figure] == text(model.total(figure, table)), (table, figure)
        assert (row["tray"], row["over_short"]) == (text(model.trays[table]), "0.00")
    truth = [model.total("contributed"), model.total("paid"), model.jackpots["BAC"]]
    jackpots = figures(ledger.balances("jackpots"), "contributed", "paid", "balance")
    assert jackpots == {"BAC": " ".join(map(text, truth))}
    lost = sum(model.total(figure) for figure in ("win", "fees", "contributed"))
    assert str(ledger.balances("players").totals["net"]) == text(model.total("paid") - lost)
    assert ledger.verify().notices == ()


@pytest.mark.parametrize("counts_first", [True, False])
def test_the_worked_example_in_either_order(floor, counts_first):
    for rows in [[WORKED], WORKED_SLIPS][:: 1 if counts_first else -1]:
        floor.book(rows)
    assert bj1(floor, "win", "drop", "tray") == "1700.00 5300.00 7900.00"
    assert out(floor, DAY) == {}
    sign_off(floor, DAY)
    floor.book([slip(f"{DAY} 11:00", "fill", 1000, "BJ1", ref="3")])
    assert bj1(floor, "win", day=DAY) == "1700.00"
    assert bj1(floor, "win", "tray", "over_short", day=NEXT) == "-1000.00 7900.00 0.00"
    floor.reverse("fill/3", **SIGNED)
    assert bj1(floor, "win", "tray", "over_short") == "1700.00 7900.00 0.00"


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_sheets_gives_the_truth(floor, seed):
    model, rng = CountedFloor(seed), Random(seed)
    sheets = [model.slips[0::2], model.slips[1::2]]
    for cells in (("opener", "closer"), ("drop", "fees", "jackpot")):
        rows = [
            {key: row[key] for key in ("day", "table", "shift", *cells)} for row in model.counts
        ]
        rng.shuffle(rows)
        sheets += [rows[0::2], rows[1::2]]
    rng.shuffle(sheets)
    for sheet in sheets:
        floor.book(sheet)
    assert out(floor, *model.days) == {}
    assert_truth(floor, model)
    for day in model.days:
        sign_off(floor, day)
    assert_truth(floor, model)


@pytest.mark.parametrize(
    ("new_target", "seed"), [("sqlite", 0), ("postgresql", 1)], indirect=["new_target"]
)
def test_what_comes_after_the_close_still_gives_the_truth(floor, seed):
    model, rng = CountedFloor(seed), Random(seed)
    late_slips, late_count = rng.sample(model.slips, 8), rng.choice(model.counts[:14])
    floor.book([row for row in model.slips if row not in late_slips])
    floor.book([row for row in model.counts if row is not late_count])
    for day in model.days[:2]:
        sign_off(floor, day)
    signed = [as_json(floor.balances("tables", day=day)) for day in model.days[:2]]
    for rows in rng.sample([late_slips[:4], late_slips[4:], [late_count]], 3):
        floor.book(rows)
    assert out(floor, model.days[2]) == {}
    assert signed == [as_json(floor.balances("tables", day=day)) for day in model.days[:2]]
    assert_truth(floor, model)


@pytest.mark.parametrize(
    ("theft", "check"),
    [
        (("CD2", "2026-03-31", None, "closer", 75_00), "tray"),
        (("BAC", "2026-03-31", "swing", "jackpot", 100_00), "jackpot"),
    ],
)
def test_one_theft_shows_once(floor, theft, check):
    model = CountedFloor(1, theft=theft)
    floor.book(model.slips)
    floor.book(model.counts)
    # What a jackpot took in that shift cannot be told from what was stolen.
    short = theft[4] - model.truth[theft[:3]]["contributed"]
    assert out(floor, *model.days) == {(*theft[:3], check): text(-short)}


def test_chips_taken_between_shifts_show_at_that_opener(floor):
    floor.book([{**WORKED, "shift": "Day"}, {**WORKED, "shift": "swing", "opener": 7800}])
    assert out(floor, DAY) == {("BJ1", DAY, "swing", "opener"): "-100.00"}
    assert floor.reconcile(DAY, shift="day").variances == 0
    assert [row["check"] for row in floor.reconcile(DAY, table="bj1", problems=True).report] == [
        "opener"
    ]


@pytest.mark.parametrize("lost", ["02:00", "02:30"])
def test_a_shift_that_the_clocks_skip_takes_nothing_from_its_neighbours(set_up, lost):
    ledger = set_up(HOUSE.replace('"22:00"', f'"{lost}", dawn = "03:00"'))
    count = {"day": "2026-03-07", "table": "BJ1", "opener": 10000, "closer": 10000}
    with refused(ledger, "the clocks went forward past the whole grave shift"):
        ledger.book([{**count, "shift": "grave", "drop": 1}])
    ledger.book([slip("2026-03-08 03:10", "fill", 5, "BJ1", ref="1")])
    ledger.book([{**count, "shift": "swing", "drop": 70}, {**count, "shift": "dawn", "drop": 20}])
    rows = as_json(ledger.report("master", per="shift"))
    assert {row["shift"]: row["win"] for row in rows} == {"swing": "70.00", "dawn": "15.00"}
    assert out(ledger, "2026-03-07") == {}


@ON_BOTH
def test_a_drop_below_the_logged_buy_ins_is_lost_once(floor):
    floor.book([*WORKED_SLIPS, slip(f"{DAY} 12:00", "buy-in", 5400, "BJ1", "Ana")])
    floor.book([WORKED])
    sign_off(floor, DAY)
    assert bj1(floor, "win", "tray", "over_short") == "1800.00 7900.00 -100.00"
    [traced] = floor.trace("Revenue:Win")
    assert "= win 1,700.00. The books hold 100.00 more" in traced["detail"]
    assert "Slips: fill/1 (2,000.00), credit/2 (500.00)." in traced["detail"]


def test_the_win_waits_for_the_drop_until_the_close(floor):
    floor.book([{**WORKED, "drop": ""}])
    assert (bj1(floor, "win"), out(floor, DAY)) == ("0.00", {("BJ1", DAY, None, "drop"): None})
    sign_off(floor, DAY)
    assert bj1(floor, "win", "tray", "over_short") == "-2100.00 7900.00 0.00"
    floor.book([WORKED])
    assert bj1(floor, "win", "drop", "tray", "over_short") == "3200.00 5300.00 7900.00 0.00"


def test_a_reversed_count_takes_its_win_with_it(floor):
    floor.book([WORKED])
    floor.reverse(f"count/bj1/{DAY}", **SIGNED)
    assert bj1(floor, "win", "drop", "tray") == "0.00 0.00 10000.00"
    floor.book([{**WORKED, "shift": "swing"}])
    assert bj1(floor, "win", "drop", "tray") == "3200.00 5300.00 7900.00"


@ON_BOTH
def test_bad_sheets_store_nothing(floor):
    with refused(floor, "there is no shift 'swnig'; did you mean swing?"):
        floor.book([{**WORKED, "shift": "swnig"}])
    with refused(floor, "BJ1 is counted both whole and by shift"):
        floor.book([{**WORKED, "shift": ""}, {**WORKED, "shift": "day"}])
    with refused(floor, 'table CD2 has log = "none"'):
        floor.book(hand("CD2", 1, f"{DAY} 20:00", "ante P1 5; ante P2 5; fold P2; end"))
    with refused(floor, "table BJ1 has no jackpot"):
        floor.book([slip(f"{DAY} 20:00", "jackpot-payout", 5, "BJ1", "Ana")])


@pytest.mark.parametrize("table", ["BJ1", "CD2"])
def test_a_file_of_hands_at_a_counted_table_names_the_setting(floor, tmp_path, table):
    with refused(floor, f'table {table} has log = "none"'):
        book(floor, tmp_path, hand(table, 1, f"{DAY} 20:00", "ante P1 5; ante P2 5; end"))


def test_signers_are_no_part_of_an_entry(floor):
    floor.book([{**WORKED, "counted_by": "Kim", "verified_by": "Lee"}])
    floor.book([{**WORKED_SLIPS[0], "signed_by": "Max"}])
    assert (floor.book([WORKED]).duplicates, floor.book(WORKED_SLIPS[:1]).duplicates) == (1, 1)
    signed = [row["detail"] for row in floor.events(types="SheetSigned")]
    assert signed == ["counted_by=Kim; verified_by=Lee", "signed_by=Max"]
    assert figures(floor.entries(), "signed_by", "counted_by", "verified_by") == {
        "fill/1": "Max None None",
        f"count/bj1/{DAY}": "None Kim Lee",
    }


def test_a_reversed_count_leaves_nothing_in_any_shift(floor):
    floor.book(WORKED_SLIPS[:1])
    floor.book([{**WORKED, "shift": "day"}])
    floor.reverse(f"count/bj1/{DAY}/day", **SIGNED)
    rows = as_json(floor.report("master", per="shift"))
    assert [(row["shift"], row["win"], row["buy_ins"]) for row in rows] == [("day", "0.00", "0.00")]


def test_changes_and_samples_go_by_shift_and_table(floor):
    floor.book(
        [slip(f"{DAY} 09:00", "marker", 300, table, "Ana", table) for table in ("BJ1", "BAC")]
    )
    floor.book([{**WORKED, "shift": "day"}, {**WORKED, "shift": "swing", "drop": 40}])
    changed = {(row["subject"], row["figure"]): row["after"] for row in floor.changes(1)}
    assert [changed[f"BJ1 {DAY} {shift}", "drop"] for shift in ("day", "swing")] == [5300, 40]
    assert changed["BJ1", "markers"] == 300
    assert figures(floor.sample(5, 1, table="bac"), "population") == {"marker/bac": "1"}


def test_a_logged_table_goes_without_its_log_for_a_day(set_up):
    house = (EXAMPLE / "house.toml").read_text()
    unlogged = house.replace('game = "dynamite"', 'game = "dynamite"\nlog = "none"')
    ledger = set_up(house)
    ledger.book(hand("DY1", 1, f"{NEXT} 20:00", "jackpot-bet P1 1; ante P1 5; fold P1; end"))
    count = {"day": DAY, "table": "DY1", "opener": 5000, "closer": 4800, "drop": 500}
    ledger.book([{**count, "jackpot": 270}])
    with refused(ledger, "add until='2026-03-01'"):
        set_up(unlogged, applies_from=DAY)
    set_up(unlogged, applies_from=DAY, until=DAY)
    assert out(ledger, DAY) == {}
    assert figures(ledger.balances("tables"), "win")["DY1"] == "305.00"
    assert figures(ledger.balances("jackpots"), "balance") == {"DY1": "271.00"}
    set_up(house, applies_from=DAY)
    assert figures(ledger.balances("tables"), "win")["DY1"] == "5.00"


def test_a_logged_table_by_shift_with_a_miscounted_jackpot_won_in_the_next(set_up):
    house = (EXAMPLE / "house.toml").read_text()
    ledger = set_up(house)
    set_up(house.replace("[casino]", '[casino]\nshifts = { late = "22:00", early = "06:00" }'))
    lost = hand("DY1", 1, f"{DAY} 21:59:58", "jackpot-bet P1 1; ante P1 5; fold P1; end")
    won = "jackpot-bet P1 1; ante P1 5; deal P1 [A 2 3]; deal dealer [2 3 5]; bet P1 10; end"
    ledger.book(lost + hand("DY1", 2, f"{DAY} 22:30", won))
    count = {"day": DAY, "table": "DY1", "drop": 0}
    early = {**count, "shift": "early", "opener": 5000, "closer": 5005, "jackpot": 241}
    ledger.book([early, {**count, "shift": "late", "opener": 5005, "closer": 4950, "jackpot": 0}])
    assert out(ledger, DAY) == {("DY1", DAY, "early", "jackpot"): "-10.00"}
    assert sign_off(ledger, DAY).restated == 1
    assert figures(ledger.balances("jackpots"), "paid", "balance") == {"DY1": "242.00 0.00"}
    assert len(ledger.verify(rerule=True).differences) == 0


def test_a_sheets_own_fills_hold_the_close_and_post_nothing(floor):
    floor.book([{**WORKED, "fills": 2000, "credits": 0, "win": 1200}])
    missing = {("BJ1", DAY, None, "fills"): "2000.00", ("BJ1", DAY, None, "win"): "-2000.00"}
    assert out(floor, DAY) == missing
    with refused(floor, "2 variances"):
        floor.close_day(DAY, approved_by="Lee")
    sign_off(floor, DAY)
    assert bj1(floor, "win", "over_short") == "3200.00 0.00"
    floor.book(WORKED_SLIPS[:1])
    assert out(floor, DAY) == missing  # as signed
    assert bj1(floor, "win", "over_short") == "1200.00 0.00"
    assert "late-variance" not in {row["kind"] for row in floor.status()}
    assert len(floor.verify(rerule=True).differences) == 0
