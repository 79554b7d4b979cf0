import csv
import io
import shlex

import openpyxl
import pytest

from ledger import Refused
from projections.reports import REPORTS
from tests.projections.reports.casino import HOUSE, columns, count, dynamite, lost, paid
from tests.support import ON_BOTH, SIGNED, as_json, hand, sign_off, slip

NAMES = ("master", "revenue", "jackpots", "trial-balance", "exceptions")
WORKLISTS = ("cash", "w2g", "jackpot-payouts")
DAY = "2026-03-01"


def test_every_report_in_every_format(example, cli, tmp_path):
    for report in (*([name] for name in (*NAMES, *WORKLISTS)), ["statement", "--player", "p5"]):
        rows = cli("report", *report, "--format", "json").json
        assert len(
            list(csv.DictReader(io.StringIO(cli("report", *report, "--format", "csv").out)))
        ) == len(rows)
        assert max(map(len, cli("report", *report).out.splitlines())) <= 80
        assert cli("report", *report, "--output", f"{report[0]}.xlsx").code == 0
        assert openpyxl.load_workbook(tmp_path / f"{report[0]}.xlsx").active.max_row > len(rows)
        assert bool(rows) == (report[0] not in WORKLISTS)


def test_the_examples_in_the_help_run(example, cli):
    commands = [
        ["export"],
        ["nightly"],
        *(["report", name] for name in REPORTS if name != "journal"),
    ]
    examples = [
        cli(*command, "--help").out.split("Example:")[1].split("\n\n")[0] for command in commands
    ]
    assert len(examples) >= 12
    for line in examples:
        ran = cli(*shlex.split(line)[1:])
        assert ran.code == int("nightly" in line), ran.err  # the example has a shortage


@ON_BOTH
def test_as_of_gives_what_each_report_said_then(room):
    room.book([*lost(1, f"{DAY} 20:00"), *dynamite(2, f"{DAY} 21:00")])
    position, then = room.position, [as_json(room.report(each)) for each in (*NAMES, *WORKLISTS)]
    room.reverse_hand("DY1", 1, DAY, **SIGNED)
    assert [as_json(room.report(each, as_of=position)) for each in (*NAMES, *WORKLISTS)] == then
    assert columns(room.report("jackpot-payouts", as_of=position), "amount") == [("702.00",)]
    assert columns(room.report("jackpot-payouts"), "amount") == [("701.00",)]
    assert not any(room.report(name, as_of=0).rows for name in (*NAMES, *WORKLISTS, "journal"))


def test_counted_win_leaves_adjustments_out_and_needs_all_three_counts(room):
    room.book([*lost(1, f"{DAY} 20:00"), slip(f"{DAY} 21:00", "credit", "300", "DY1")])
    room.adjust("tray:DY1", "jackpot:DY1", 100, ref="S1", day=DAY, **SIGNED)
    room.book([count(DAY, "DY1", 5000, 4605)])
    names = "credits counted_win win adjustments status"
    assert columns(room.report("master"), names) == [("300.00", None, "5.00", "-100.00", "open")]
    room.book([count(DAY, "DY1", drop=0)])
    assert columns(room.report("master"), "counted_win over_short") == [("5.00", "0.00")]


def test_the_roll_forward_explains_every_decrease(room):
    room.book(paid(1, f"{DAY} 19:00", "800"))
    room.adjust("cage", "jackpot:DY1", 500, ref="S1", at=f"{DAY} 19:30", **SIGNED)
    room.adjust("jackpot:DY1", "player:P1", 50, ref="A1", at=f"{DAY} 19:40", **SIGNED)
    script = "jackpot-bet P1 1; ante P1 5; payout P1 0; jackpot-payout dealer 400; end"
    room.book(hand("DY1", 2, f"{DAY} 20:00", script))
    room.book([count(DAY, "DY1", jackpot=48)])
    sign_off(room, DAY, reason="not found")
    room.reverse("adjustment/a1", reason="never paid", approved_by="Lee")
    report = room.report("jackpots")
    assert columns(report, "movement amount balance reason") == [
        ("opening", None, "700.00", None),
        ("contributions", "1.00", "701.00", "jackpot bets and draws"),
        ("tray-cover", "99.00", "800.00", "the tray's share of the payout in hand 1"),
        ("award", "-800.00", "0.00", "won by P1 in hand 1"),
        ("seed", "500.00", "500.00", "from cage: checked on tape"),
        ("adjustment", "-50.00", "450.00", "to P1: checked on tape"),
        ("contributions", "1.00", "451.00", "jackpot bets and draws"),
        ("dealer-win", "-400.00", "51.00", "to the house in hand 2"),
        ("over-short", "-3.00", "48.00", "brought to its count: not found"),
        ("adjustment", "50.00", "98.00", "to P1 on 2026-03-01, reversed: never paid"),
        ("over-short", "-50.00", "48.00", "a closed count already held these late items"),
    ]
    assert report.notes == ["House seed put into DY1 to date: 500.00."]


@ON_BOTH
def test_a_statement_runs_in_play_order_from_its_opening(room):
    room.book(lost(2, "2026-03-02 21:00"))
    room.book([slip("2026-02-27 12:00", "buy-in", "100", "DY1", "P2"), *lost(1, f"{DAY} 20:00")])
    room.book(lost(1, "2026-03-02 20:00"))
    names = "item amount balance"
    assert columns(room.report("statement", player=" p2", day="2026-03-02"), names) == [
        ("opening balance", None, "94.00"),
        ("hand 1 at DY1", "-6.00", "88.00"),
        ("hand 2 at DY1", "-6.00", "82.00"),
    ]
    balances = columns(room.report("statement", table="dy1", last=DAY), "balance")
    assert balances == [("5000.00",), ("4900.00",), ("4905.00",)]
    assert columns(room.report("statement", jackpot="DY1", day=DAY), "balance") == [
        *(("700.00",), ("701.00",))
    ]


def test_refusals_say_what_to_give(example):
    for name, options, message in (
        ("statement", {}, "Give one of player, table"),
        ("statement", {"player": "P1", "table": "CD1"}, "a statement is of one account"),
        ("statement", {"player": "P9"}, "the ledger has no player P9"),
        ("statement", {"player": "anon:1"}, "Give player='anon'"),
        ("statement", {"jackpot": "CD1"}, "table CD1 has no jackpot"),
        ("revenue", {"per": "dealer"}, "Use any of table, game"),
        ("mastr", {}, "did you mean master"),
        ("cash", {"table": "CD1"}, "the cash report takes no table"),
    ):
        with pytest.raises(Refused, match=message):
            example.report(name, **options)


@ON_BOTH
def test_exceptions_name_each_departure_from_the_routine(set_up):
    room = set_up()
    room.book(hand("CD1", 1, f"{DAY} 20:00", "ante P1 5; ante P2 5; void"))
    room.book(paid(1, f"{DAY} 20:00", "10"))
    room.resolve_matching(kind="wrong-jackpot-payout", reason="allowed", approved_by="Lee")
    room.adjust("cage", "tray:CD1", 7, ref="A1", day=DAY, **SIGNED)
    changed = HOUSE.replace("opening_jackpot", "dealer_keeps = 6\njackpot_bet = 2\nopening_jackpot")
    set_up(f"{changed}\n[controls]\ncash_log = 2500", applies_from=f"{DAY} 23:00")
    room.reverse_hand("CD1", 1, DAY, **SIGNED)
    found = columns(room.report("exceptions"), "kind table detail amount")
    assert [row for row in found if row[0] != "resolution"] == [
        ("void", "CD1", "hand 1", "10.00"),
        ("adjustment", "CD1", "A1, cage to tray:CD1: checked on tape", "7.00"),
        ("rule-change", "DY1", "jackpot_bet from 1.00 to 2.00; dealer_keeps from 5 to 6", None),
        ("reversal", "CD1", "hand 1: checked on tape", "10.00"),
        (
            "rule-change",
            None,
            "controls.cash_log from 3,000.00 to 2,500.00, starting on 2026-03-01",
            None,
        ),
    ]
    assert [row[2][-18:] for row in found if row[0] == "resolution"] == ["in hand 1: allowed"]


@ON_BOTH
def test_slip_gaps(room):
    refs = {
        "fill": "F-0009 f-0010 F-0014 S1 S4 X7 X8 1001 1002 T5a T7a none",
        "credit": "S2 X7 X9 5001 5003",
    }
    room.book(
        slip(f"{DAY} 12:00", kind, "10", ("CD1", "DY1")[n % 2], ref=ref)
        for kind, listed in refs.items()
        for n, ref in enumerate(listed.split())
    )
    room.reverse("fill/f-0010", **SIGNED)
    found = columns(room.report("exceptions"), "kind detail")
    assert [detail for kind, detail in found if kind == "slip-gap"] == [
        "no slip 5002, after credit 5001",
        "no slip S3, after credit S2",
        "no slip T6a, after fill T5a",
        "no slip X8, after credit X7",
        "no slip f-0011 to f-0013, after fill f-0010",
    ]
    assert not room.report("exceptions", first="2026-03-02").rows
