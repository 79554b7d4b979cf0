"""The filed reports are always those that the books would give now."""

import random
from pathlib import Path

import pytest

from ledger import Ledger
from tests.ledger.nightly.nights import CLOSING, filed, is_clear, night
from tests.support import EXAMPLE, SIGNED, hand, sign_off, slip

pytestmark = [pytest.mark.usefixtures("no_pages")]
DAYS = ["2026-03-01", "2026-03-02", "2026-03-03"]
WRONG_FEE = "ante P1 5; fee P1 1; ante P2 5; fee P2 0.50; fold P2; end"


def contents(folder):
    return {path.relative_to(folder): path.read_text("utf-8") for path in Path(folder).glob("2*/*")}


def assert_up_to_date(ledger, fresh_folder):
    """A first run has no memory to mislead it. It is given the same days' folders."""
    night(ledger)
    for day in Path("reports").glob("2*"):
        Path(fresh_folder, day.name).mkdir(parents=True)
    night(ledger, reports=fresh_folder)
    assert contents("reports") == contents(fresh_folder)


def test_a_day_with_every_entry_reversed_follows_the_days_before_it(ledger, inbox):
    ledger.book([slip(f"{day} 12:00", "fill", 100, "CD1", ref=day) for day in DAYS[:2]])
    night(ledger)
    ledger.reverse(f"fill/{DAYS[1]}", **SIGNED)
    night(ledger)
    assert filed(DAYS[1], "tables")[0]["tray"] == "2100.00"
    ledger.book([slip(f"{DAYS[0]} 13:00", "fill", 7, "CD1", ref="F7")])
    assert night(ledger).reported == DAYS[:2]
    assert filed(DAYS[1], "tables")[0]["tray"] == "2107.00"


def test_a_closed_posting_day_follows_its_late_finding(ledger, three_days):
    night(ledger)
    ledger.close_day(DAYS[0], approved_by="Lee")
    ledger.book(hand("CD1", 1, f"{DAYS[0]} 20:00", WRONG_FEE))
    sign_off(ledger, DAYS[1])
    night(ledger)
    ledger.resolve_matching(reason="seen on tape", approved_by="Lee")
    night(ledger)
    assert [filed(day, "findings")[0]["status"] for day in DAYS[:2]] == ["resolved"] * 2


def test_resolving_a_finding_rewrites_only_the_days_that_show_it(ledger, three_days):
    ledger.book(hand("CD1", 1, f"{DAYS[0]} 20:00", WRONG_FEE))
    night(ledger)
    ledger.resolve_matching(reason="seen on tape", approved_by="Lee")
    assert night(ledger).reported == DAYS[:1]
    assert_up_to_date(ledger, "fresh")


def test_no_order_of_work_leaves_a_report_stale(inbox, new_target):
    chance = random.Random(1)
    with Ledger(new_target(), by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        for step in range(12):
            day, act = (
                chance.choice(DAYS),
                chance.choice(["hand", "hand", "fill", "reverse", "resolve", "close"]),
            )
            live = [row["entry"] for row in ledger.entries() if row["status"] == "live"]
            still_open = [row["day"] for row in ledger.days() if row["status"] == "open"]
            if act == "hand":
                ledger.book(hand("CD1", step, f"{day} 20:{step:02}", WRONG_FEE))
            elif act == "fill":
                ledger.book([slip(f"{day} 12:00", "fill", 100, "CD1", ref=f"F{step}")])
            elif act == "reverse" and live:
                ledger.reverse(chance.choice(live), **SIGNED)
            elif act == "resolve":
                ledger.resolve_matching(day=day, reason=f"look {step}", approved_by="Lee")
            elif act == "close" and still_open:
                sign_off(ledger, still_open[0])
            assert_up_to_date(ledger, f"fresh-{step}")


@pytest.mark.parametrize("approver", ["Lee", "Kim"])
def test_a_job_with_another_reports_folder_may_close_the_days_first(
    ledger, three_days, monkeypatch, approver
):
    reconcile = Ledger.reconcile

    def overtaken(self, *arguments, **options):
        state = reconcile(self, *arguments, **options)
        monkeypatch.setattr(Ledger, "reconcile", reconcile)
        assert is_clear(night(ledger, reports="other", close=True, approved_by=approver))
        return state

    monkeypatch.setattr(Ledger, "reconcile", overtaken)
    result = night(ledger, **CLOSING)
    assert (is_clear(result), result.reported) == (True, DAYS)
    assert contents("reports") == contents("other")


def test_a_report_that_cannot_be_replaced_holds_back_nothing_else(ledger, three_days):
    night(ledger)
    stuck = Path("reports", DAYS[0], "tables.csv")
    stuck.unlink()
    stuck.mkdir()
    ledger.reverse("buy-in/b1", **SIGNED)
    result = night(ledger, key=Ledger.keygen("night")[0])
    assert [problem.file for problem in result.problems] == [str(stuck)]
    assert (result.reported, bool(result.checkpoint)) == (DAYS[1:], True)
    stuck.rmdir()
    stuck.write_text("as it was")
    assert night(ledger).reported == DAYS[:1]
    assert filed(DAYS[0], "tables")[0]["tray"] == "2000.00"


def test_reports_in_a_format_that_is_no_longer_asked_for_are_named(ledger, three_days):
    night(ledger, formats=["table"])
    ledger.reverse("count/cd1/2026-03-03", **SIGNED)
    assert any(".txt reports of 2026-03-03 are" in notice for notice in night(ledger).notices)


def test_a_closed_days_report_is_kept_when_it_is_superseded(ledger, three_days):
    night(ledger)
    night(ledger, **CLOSING)
    assert not Path("reports/superseded").exists()  # a draft of an open day is not worth keeping
    signed = Path("reports", DAYS[2], "master.csv").read_bytes()
    ledger.reopen_day(DAYS[2], **SIGNED)
    kept = Path("reports/superseded", DAYS[2], "1")
    assert f"the earlier reports of {DAYS[2]} are kept in {kept}" in night(ledger).notices
    ledger.reverse("buy-in/b3", **SIGNED)
    night(ledger)
    assert [*Path("reports/superseded").glob("*/*")] == [kept]
    assert (kept / "master.csv").read_bytes() == signed


def test_a_merge_redraws_only_the_days_that_show_the_person(ledger, inbox):
    days = [f"2026-03-0{number}" for number in range(1, 7)]
    players = ["P1", "Ana", "P1", "P1", "red cap", "P1"]
    ledger.book(
        slip(f"{day} 12:00", "buy-in", 100, "CD1", player, day)
        for day, player in zip(days, players, strict=True)
    )
    night(ledger)
    ledger.merge_players("red cap", "Ana", **SIGNED)
    assert night(ledger).reported == [days[1], days[4]]
    assert_up_to_date(ledger, "merged")
    ledger.reverse("merge/red cap", **SIGNED)
    assert night(ledger).reported == [days[1], days[4]]
    assert_up_to_date(ledger, "parted")


def test_a_merge_redraws_the_days_on_which_the_persons_marker_was_unpaid(ledger, inbox):
    ledger.book([slip(f"{day} 12:00", "fill", 100, "CD1", ref=day) for day in DAYS])
    ledger.book([slip(f"{DAYS[1]} 12:00", "marker", 50, "CD1", "red cap", "M1")])
    night(ledger)
    ledger.merge_players("red cap", "Ana", is_new=True, **SIGNED)
    assert night(ledger).reported == DAYS[1:]
    assert filed(DAYS[2], "markers")[0]["player"] == "Ana"
