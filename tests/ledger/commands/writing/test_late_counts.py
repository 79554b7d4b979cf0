"""Sheets and slips that come after their day has closed."""

from random import Random

import pytest

from tests.model.counted import HOUSE, CountedFloor
from tests.support import EXAMPLE, SIGNED, as_json, figures, hand, sign_off, slip

DAY, NEXT = "2026-03-01", "2026-03-02"


def sheet(day, shift, opener, closer, drop=0, table="BJ1", **more):
    cells = {"opener": opener, "closer": closer, "drop": drop}
    return {"day": day, "table": table, "shift": shift, **cells, **more}


def out(ledger):
    rows = as_json(ledger.status())
    return [(row["kind"], row["day"], row["amount"]) for row in rows if "variance" in row["kind"]]


def over_short(ledger, table):
    return figures(ledger.balances("tables"), "over_short")[table]


@pytest.mark.parametrize("order", ["together", "backwards", "after the next day's"])
def test_chips_lost_between_two_late_shifts_are_not_blamed_on_the_next_day(set_up, order):
    ledger = set_up(HOUSE)
    ledger.book([sheet(DAY, "", 1, 1, table="BAC", opened="")])
    sign_off(ledger, DAY)
    day, swing = sheet(DAY, "day", 10000, 9000, 2000), sheet(DAY, "swing", 8500, 8000, 1000)
    following = sheet(NEXT, "day", 8000, 8000)
    files = {
        "together": [[day, swing], [following]],
        "backwards": [[swing], [day], [following]],
        "after the next day's": [[following], [day, swing]],
    }
    for rows in files[order]:
        ledger.book(rows)
    assert out(ledger) == [("late-variance", DAY, "-500.00")]
    sign_off(ledger, NEXT)
    assert figures(ledger.balances("tables"), "win", "tray", "over_short")["BJ1"] == (
        "1500.00 8000.00 -500.00"
    )
    ledger.reopen_day(DAY, **SIGNED)
    assert over_short(ledger, "BJ1") == "0.00"
    assert ("variance", DAY, "-500.00") in out(ledger)
    sign_off(ledger, NEXT)
    assert over_short(ledger, "BJ1") == "-500.00"
    assert ledger.verify().notices == ()


@pytest.mark.parametrize("next_day_closes_first", [False, True])
def test_a_late_slip_takes_back_the_shortage_of_a_late_count(ledger, next_day_closes_first):
    ledger.book([slip(f"{DAY} 20:00", "fill", 100, "DY1", ref="1")])
    sign_off(ledger, DAY)
    ledger.book([sheet(DAY, "", 5000, 4800, table="DY1"), sheet(NEXT, "", 4800, 4800, table="DY1")])
    assert (out(ledger), over_short(ledger, "DY1")) == (
        [("late-variance", DAY, "-300.00")],
        "-300.00",
    )
    if next_day_closes_first:
        sign_off(ledger, NEXT)
    ledger.book([slip(f"{DAY} 21:00", "credit", 300, "DY1", ref="2")])
    assert out(ledger) == []
    assert figures(ledger.balances("tables"), "tray", "over_short")["DY1"] == "4800.00 0.00"


def test_a_jackpot_counted_short_and_late_pays_what_was_counted(set_up):
    ledger = set_up((EXAMPLE / "house.toml").read_text())
    ledger.book(hand("DY1", 1, f"{DAY} 20:00", "jackpot-bet P1 1; ante P1 5; fold P1; end"))
    sign_off(ledger, DAY)
    won = "jackpot-bet P1 1; ante P1 5; deal P1 [A 2 3]; deal dealer [2 3 5]; bet P1 10; end"
    ledger.book(hand("DY1", 1, f"{NEXT} 20:00", won))
    ledger.book([sheet(DAY, "", 5000, 5005, table="DY1", jackpot=241)])
    assert out(ledger) == [("late-variance", DAY, "-10.00")]
    assert figures(ledger.balances("jackpots"), "paid", "balance") == {"DY1": "242.00 0.00"}


@pytest.mark.parametrize("seed", range(2))
def test_nothing_late_moves_a_closed_months_rows_and_the_reports_agree(set_up, seed):
    ledger, model, rng = set_up(HOUSE), CountedFloor(seed, days=2), Random(seed)
    late = [*rng.sample(model.slips, 4), *rng.sample(model.counts, 5)]
    tip = slip("2026-03-31 23:00", "tip", 5, "BJ1", "Ana", "T1")
    dark = [row for row in model.counts if (row["table"], row["shift"]) == ("BJ1", "grave")]
    for rows in (model.slips, model.counts):
        ledger.book([row for row in rows if row not in late + dark])
    sign_off(ledger, "2026-03-31")

    def rows(month):
        asked = [("master", "day"), ("master", "shift"), ("revenue", "table"), ("revenue", "shift")]
        reports = [ledger.report(name, per=per, month=month) for name, per in asked]
        [tax] = [row for row in ledger.report("tax", month=month) if row["line"] == "gross-revenue"]
        for master in (report.totals for report in reports[:2]):
            parts = ("gross_revenue", "stand_in", "prior_gross_revenue")
            assert sum(master[part] for part in parts) == tax["amount"]
        assert {report.totals["gross_revenue"] for report in reports[2:]} == {tax["amount"]}
        return [as_json(report) for report in reports], tax["amount"]

    signed = rows("2026-03")
    for row in [tip, *rng.sample(late, len(late))]:
        ledger.book([row | {"counted_by": "Late"} if "closer" in row else row])
    assert rows("2026-03") == signed
    ledger.book(dark)
    assert rows("2026-03") == signed
    assert (signed[1] + rows("2026-04")[1]) * 100 == model.total("win") + model.total("fees")
    assert "came after the close" in " ".join(ledger.report("tax", month="2026-03").notes)
