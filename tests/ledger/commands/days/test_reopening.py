"""Reopening gives the books of a ledger that was never closed."""

import csv
from random import Random

import pytest

from ledger import Ledger
from tests.model.counted import HOUSE, CountedFloor
from tests.support import (
    EXAMPLE,
    SIGNED,
    WITH_LOGINS,
    as_json,
    figures,
    hand,
    refused,
    sign_off,
    slip,
)

pytestmark = WITH_LOGINS

DAY, NEXT = "2026-03-01", "2026-03-02"
REPORTS = ("master", "revenue", "jackpots", "trial-balance", "jackpot-payouts", "cash")
AGAIN = {"reason": "closed by mistake", "approved_by": "Lee"}


def books(ledger, days):
    shown = {"days": as_json(ledger.days())}
    for day in days:
        shown |= {
            (of, day): as_json(ledger.balances(of, day=day))
            for of in ("players", "tables", "jackpots")
        }
        shown |= {(name, day): as_json(ledger.report(name, day=day)) for name in REPORTS}
        shown["checks", day] = as_json(ledger.reconcile(day).report)
        shown["findings", day] = as_json(ledger.findings(day=day))
        # A row of any other kind may have been accepted by name, and such an acceptance stands.
        shown["status", day] = [
            row
            for row in as_json(ledger.status(day=day))
            if row["kind"] in ("variance", "not-counted", "finding")
        ]
        shown["tax", day] = as_json(ledger.report("tax", month=day[:7]))
    return shown


def assert_as_if_never_closed(new_target, house, steps, days, reopened):
    """A step is a batch of rows, an entry to reverse, or a day to close."""
    with Ledger(new_target(), by="Ana") as ledger, Ledger(new_target(), by="Ana") as never:
        for each in (ledger, never):
            each.setup(house)
            for step in steps:
                if isinstance(step, list):
                    each.book(step)
                elif "/" in step:
                    each.reverse(step, **SIGNED)
                elif each is ledger or step < reopened:
                    sign_off(each, step)
        position, signed = ledger.position, as_json(ledger.days())
        ledger.reopen_day(reopened, **AGAIN)
        assert books(ledger, days) == books(never, days)
        assert as_json(ledger.days(as_of=position)) == signed
        for each in (ledger, never):
            for day in days[days.index(reopened) :]:
                sign_off(each, day)
        assert books(ledger, days) == books(never, days)
        ledger.verify(since=(position, ledger.audit_page(as_of=position).source.root))
        assert len(ledger.verify(rerule=True).differences) == 0


@pytest.mark.parametrize("seed", range(2))
def test_at_counted_tables(new_target, tmp_path, seed):
    model, rng = CountedFloor(seed, days=4), Random(seed)
    (tmp_path / "house.toml").write_text(HOUSE)
    late, late_counts = rng.sample(model.slips, 12), rng.sample(model.counts[:21], 2)
    on_time = [row for row in model.slips if row not in late]
    steps = [on_time, [row for row in model.counts if row not in late_counts]]
    for index, day in enumerate(model.days[:3]):
        steps += [day, late[index::3]]
    steps += [late_counts, f"{on_time[9]['action']}/{on_time[9]['ref']}"]
    assert_as_if_never_closed(
        new_target, tmp_path / "house.toml", steps, model.days, model.days[seed]
    )


@pytest.mark.parametrize(
    ("new_target", "reopened"), [("sqlite", NEXT), ("postgresql", DAY)], indirect=["new_target"]
)
def test_at_logged_tables_with_a_jackpot_restated(new_target, reopened):
    rows, counts = (
        list(csv.DictReader((EXAMPLE / name).read_text().splitlines()))
        for name in ("play.csv", "counts.csv")
    )
    late = [
        row
        for row in rows
        if (row["table"], row["time"][:10]) == ("DY1", DAY) and row["hand"] in ("1", "3")
    ]
    counts[1]["jackpot"] = "7"
    steps = [[row for row in rows if row not in late], counts, DAY, NEXT, late, f"hand/cd1/{DAY}/3"]
    days = [DAY, NEXT, "2026-03-03"]
    assert_as_if_never_closed(new_target, EXAMPLE / "house.toml", steps, days, reopened)


def test_a_mistyped_close_is_undone_and_stays_on_record(example, cli, tmp_path):
    for day in (DAY, NEXT, "2026-04-03"):
        sign_off(example, day)
    (tmp_path / "more.toml").write_text((EXAMPLE / "house.toml").read_text().replace("CD1", "CD2"))
    example.setup(tmp_path / "more.toml")
    with refused(example, "reopen_day('2026-04-03'"):
        example.reverse("close/2026-04-03", **SIGNED)
    ran = cli("reopen-day", "2026-03-03", "--reason", "mistyped", "--approved-by", "Lee")
    assert (ran.code, ran.out) == (0, "Reopened 2026-03-03 to 2026-04-03.\n")
    assert example.reopen_day("2026-03-03", **AGAIN).events == 0
    assert figures(example.days(), "status") == {DAY: "closed", NEXT: "closed"}
    assert figures(example.balances("tables", day="2026-03-03"), "tray")["CD2"] == "2000.00"
    [row] = [row for row in example.report("exceptions") if row["kind"] == "reopening"]
    assert (row["day"], row["reason"], row["approved_by"]) == ("2026-04-03", "mistyped", "Lee")


def test_a_retry_does_not_undo_the_close_that_followed(example):
    sign_off(example, DAY)
    example.reopen_day(DAY, **AGAIN)
    sign_off(example, DAY)
    assert (example.reopen_day(DAY, **AGAIN).events, example.reconcile(DAY).closed) == (0, True)


def test_late_hands_and_slips_that_go_back_leave_no_gaps(new_target):
    hands = [hand("DY1", n, f"{DAY} 2{n}:00", "ante P1 5; fold P1; end") for n in (1, 2, 3)]
    fills = [slip(f"{DAY} 20:00", "fill", 100, "DY1", ref=number) for number in (1, 2, 4)]
    late = [*hands[1], fills[1], slip(f"{DAY} 20:00", "void-slip", "", ref=3)]
    steps = [[*hands[0], *hands[2], *fills[::2]], DAY, late, f"hand/dy1/{DAY}/1"]
    assert_as_if_never_closed(new_target, EXAMPLE / "house.toml", steps, [DAY, NEXT], DAY)


def test_it_names_the_earlier_days_that_open_with_it(example):
    for day in (DAY, NEXT, "2026-03-31"):
        sign_off(example, day)
    [warning] = example.reopen_day("2026-03-20", **AGAIN).warnings
    assert "also opens 2026-03-03 to 2026-03-19" in warning


def test_a_reversal_that_goes_back_twice_is_still_told_as_one_on_its_day(example):
    for day in (DAY, NEXT):
        sign_off(example, day)
    example.reverse("buy-in/b2", reason="mistyped", approved_by="Max")
    for day in (NEXT, DAY):
        example.reopen_day(day, **AGAIN)
        listed = [row for row in example.report("exceptions") if row["entry"] == "buy-in/b2"]
        assert [(row["day"], row["kind"], row["approved_by"]) for row in listed] == [
            (day, "reversal", "Max"),
            (day, "reposting", "Max"),
        ]
    line = example.report("statement", player="P2").rows[2]
    assert (line["item"], line["reason"]) == ("buy-in B2 at CD1, reversed", "mistyped")


def test_it_warns_of_shifts_that_a_mistyped_close_had_put_off(set_up):
    set_up(HOUSE).close_day("2026-04-01", approved_by="Lee")
    ledger = set_up(HOUSE.replace("22:00", "23:00"))
    [warning] = ledger.reopen_day(DAY, **AGAIN).warnings
    assert "still apply from 2026-04-02" in warning


def test_a_shortage_that_is_signed_for_twice_adds_up_to_once(example):
    sign_off(example, DAY)
    example.reopen_day(DAY, **AGAIN)
    sign_off(example, DAY)
    rows = [row for row in as_json(example.report("exceptions")) if row["entry"] == f"close/{DAY}"]
    assert [row["amount"] for row in rows] == ["-0.50", "0.50", "-0.50"]
