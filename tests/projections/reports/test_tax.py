"""Gross revenue, and the reports that must agree on it."""

from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from domain.rules.revenue.tax import tax_on
from ledger import Refused
from tests.ledger.commands.writing.test_takings import DAY, NEXT, WORKED, WORKED_SLIPS
from tests.model.counted import HOUSE, CountedFloor, text
from tests.support import EXAMPLE, ON_BOTH, SIGNED, as_json, figures, refused, sign_off, slip

TAX = "\n[tax]\nbrackets = [[0, 3.5], [5000, 4.5]]\n"


def tax(ledger, month="2026-03"):
    lines = {row["line"]: row["amount"] for row in ledger.report("tax", month=month)}
    assert (lines.pop("tournament-fees"), lines.pop("taxable")) == (0, lines["gross-revenue"])
    del lines["unpaid-markers"]
    return lines


def assert_reports_tie(ledger, month, *, is_closed):
    lines, master = tax(ledger, month), ledger.report("master", month=month).totals
    tables, trial = (
        ledger.balances("tables", month=month).totals,
        ledger.report("trial-balance", month=month),
    )
    earned = -sum(row["change"] for row in trial if row["account"].startswith("Revenue"))
    assert lines["book-revenue"] == master["win"] + master["fees"]
    assert (
        earned == tables["win"] + tables["fees"] == lines["book-revenue"] + master["prior_revenue"]
    )
    assert lines["prior-period"] == master["prior_gross_revenue"]
    assert (
        lines["gross-revenue"]
        == master["gross_revenue"] + master["stand_in"] + lines["prior-period"]
    )
    for per in ("table", "game", "day", "shift"):
        revenue = ledger.report("revenue", month=month, per=per).totals
        assert (revenue["gross_revenue"], revenue["revenue"]) == (lines["gross-revenue"], earned), (
            per
        )
    for name in ("fills", "credits", "drop", "markers", "adjustments"):
        own = master["buy_ins" if name == "drop" else name]
        assert own + master[f"prior_{name}"] == tables[name]
    by_shift = ledger.report("master", month=month, per="shift").totals
    assert by_shift == master
    if is_closed:
        assert master["over_short"] + master["prior_over_short"] == tables["over_short"]


@pytest.mark.parametrize(
    ("gross", "due"),
    [(-5, 0), (0, 0), (100, 4), (5000_00, 175_00), (5001_00, 175_05), (6000_11, 220_00)],
)
def test_the_brackets_are_marginal_and_round_half_up_once(gross, due):
    assert tax_on(gross, [[0, 35_000], [5000_00, 45_000]]) == due


@pytest.mark.parametrize(
    ("brackets", "cause"),
    [
        ("[[5000, 4], [0, 3]]", "is out of order"),
        ("[0, 3]", "not a list of pairs"),
        ("[[0, 101]]", "percent of 101"),
        ("[[0, nan]]", "percent of NaN"),
        ("[[-1, 1]]", "not an amount"),
    ],
)
def test_bad_brackets_are_refused(set_up, brackets, cause):
    with pytest.raises(Refused, match=cause):
        set_up(f"{HOUSE}[tax]\nbrackets = {brackets}\n")


def test_the_worked_example_and_its_late_fill(set_up):
    ledger = set_up(HOUSE + TAX)
    ledger.book(WORKED_SLIPS)
    shown = ("counted_drop", "gross_revenue", "counted_hold")
    assert figures(ledger.report("revenue", table="bj1"), *shown) == {"BJ1": "None None None"}
    ledger.book([{**WORKED, "counted_by": "Kim"}])
    assert figures(ledger.report("revenue", table="bj1"), *shown) == {
        "BJ1": "5300.00 1700.00 32.08"
    }
    assert figures(ledger.report("master"), *shown, "counted_by") == {
        DAY: "5300.00 1700.00 32.08 Kim"
    }
    assert "provisional" in ledger.report("tax", month="2026-03").notes[0]
    sign_off(ledger, "2026-03-31")
    ledger.book([slip(f"{DAY} 11:00", "fill", 1000, "BJ1", ref="3")])
    assert list(map(str, tax(ledger).values())) == ["1700.00", "0.00", "0.00", "1700.00", "59.50"]
    assert list(map(str, tax(ledger, "2026-04").values())) == [
        "0.00",
        "0.00",
        "-1000.00",
        "-1000.00",
        "0.00",
    ]
    assert not any("provisional" in note for note in ledger.report("tax", month="2026-03").notes)
    assert figures(ledger.report("master", restated=True, day=DAY), "fills", "counted_win") == {
        DAY: "3000.00 700.00"
    }
    with refused(ledger, "one whole month"):
        ledger.report("tax", day=DAY)


def test_at_a_logged_table_a_late_fill_changes_gross_revenue_and_a_late_hand_does_not(
    ledger, tmp_path
):
    header, *rows = (EXAMPLE / "play.csv").read_text().splitlines()
    is_late = [",DY1,1," in row and row.startswith(DAY) for row in rows]
    for name, wanted in (("early.csv", False), ("late.csv", True)):
        kept = (row for row, late in zip(rows, is_late, strict=True) if late == wanted)
        (tmp_path / name).write_text("\n".join([header, *kept]) + "\n")
    ledger.import_files([tmp_path / "early.csv", EXAMPLE / "counts.csv"])
    sign_off(ledger, DAY)
    gross = tax(ledger)["gross-revenue"]
    assert ledger.import_files(tmp_path / "late.csv").late == 1
    assert (tax(ledger)["gross-revenue"], tax(ledger)["prior-period"]) == (gross, 0)
    ledger.book([slip(f"{DAY} 21:00", "fill", 13000, "DY1", ref="77")])
    ledger.adjust("over-short:DY1", "cage", 100, ref="A1", day=NEXT, **SIGNED)
    assert tax(ledger)["gross-revenue"] == gross - 13000
    ledger.book([slip(f"{DAY} 21:05", "marker", 500, "DY1", "P1", ref="M1")])
    ledger.adjust("cage", "tray:DY1", 30, ref="A2", day=DAY, **SIGNED)
    assert tax(ledger)["gross-revenue"] == gross - 13000 + 500 - 30
    sign_off(ledger, NEXT)
    assert_reports_tie(ledger, "2026-03", is_closed=True)


def test_chips_taken_from_a_logged_table_move_its_counted_hold(set_up):
    ledger = set_up((EXAMPLE / "house.toml").read_text() + "[controls.base_hold]\nDY1 = 0.5\n")
    ledger.book([slip(f"{DAY} 20:00", "buy-in", 2000, "DY1", "P1")])
    assert figures(ledger.report("revenue"), "alert")["DY1"] == "False"
    ledger.book([{"day": DAY, "table": "DY1", "opener": 5000, "closer": 1900, "drop": 2000}])
    assert (
        figures(ledger.report("revenue"), "hold", "counted_hold", "alert")["DY1"]
        == "0.00 -55.00 True"
    )
    sign_off(ledger, DAY)
    ledger.book([slip(f"{DAY} 21:00", "credit", 1100, "DY1", ref="1")])
    for period in ({"month": "2026-03"}, {"day": NEXT}):
        assert figures(ledger.report("revenue", **period), "alert")["DY1"] == "False"


@ON_BOTH
def test_the_reports_tie_in_every_month_and_give_the_truth(set_up):
    ledger, model, rng = set_up(HOUSE + TAX), CountedFloor(0, days=4), Random(0)
    late, wrong = rng.sample(model.slips, 9), slip("2026-03-30 15:00", "fill", 700, "BJ1", ref="W9")
    ledger.book([wrong, *(row for row in model.slips if row not in late)])
    ledger.book(model.counts)
    for day in model.days[:3]:
        sign_off(ledger, day)
        ledger.book([late.pop() for _ in range(3)])
    ledger.reverse("fill/w9", **SIGNED)
    ledger.adjust("cage", "over-short:CD2", 25, ref="A", day=model.days[3], **SIGNED)
    sign_off(ledger, model.days[3])
    for month in ("2026-03", "2026-04"):
        assert_reports_tie(ledger, month, is_closed=True)
    gross = sum(tax(ledger, month)["gross-revenue"] for month in ("2026-03", "2026-04"))
    assert gross == Decimal(text(model.total("win") + model.total("fees")))
    restated = as_json(ledger.report("master", restated=True, per="shift"))
    assert {
        (row["table"], row["day"], row["shift"]): (row["gross_revenue"], row["over_short"])
        for row in restated
    } == {key: (text(truth["win"] + truth["fees"]), "0.00") for key, truth in model.truth.items()}


def test_the_master_report_says_when_its_totals_lack_an_uncounted_middle_shift(set_up):
    ledger = set_up(HOUSE)
    ledger.book([slip(f"{DAY} 15:00", "marker", 100, "BJ1", "Ana", "M1")])
    ledger.book([{**WORKED, "shift": shift} for shift in ("day", "grave")])
    for per in ("day", "shift"):
        assert "missing from 1 of the rows" in ledger.report("master", per=per).notes[0]
    assert ledger.report("master").totals["stand_in"] == 6400
    assert tax(ledger)["gross-revenue"] == 6400


def test_new_brackets_are_an_exception_in_the_house_files_own_figures(set_up):
    set_up(HOUSE + TAX).book(WORKED_SLIPS)
    [row] = set_up(HOUSE + TAX.replace("4.5", "6.875"), **SIGNED).report("exceptions")
    assert "to 3.5% above 0.00, 6.875% above 5,000.00" in row["detail"]


def test_a_late_count_and_a_late_marker_complete_the_months_counted_figures(set_up):
    ledger, shown = set_up(HOUSE), ("counted_drop", "gross_revenue", "counted_hold")
    ledger.book([*WORKED_SLIPS, slip(f"{DAY} 12:00", "buy-in", 200, "BJ1", "Ana")])
    sign_off(ledger, DAY)
    ledger.book([WORKED])
    ledger.book([slip(f"{DAY} 15:00", "marker", 700, "BJ1", "Ana", "M1")])
    month = ledger.report("revenue", month="2026-03", table="BJ1")
    assert figures(month, *shown) == {"BJ1": "6000.00 2400.00 40.00"}
    assert not any("waits" in note for note in month.notes)
    for per in ("day", "shift"):
        totals = ledger.report("revenue", month="2026-03", per=per).totals
        assert (totals["counted_drop"], totals["gross_revenue"]) == (6000, 2400)
    assert tax(ledger)["gross-revenue"] == 2400
    assert (
        figures(ledger.report("revenue", day=DAY), *shown, "uncounted")["BJ1"]
        == "200.00 0.00 0.00 1"
    )


def test_every_hold_takes_markers_as_drop(set_up):
    ledger = set_up(HOUSE)
    ledger.book([*WORKED_SLIPS, slip(f"{DAY} 15:00", "marker", 700, "BJ1", "Ana", "M1")])
    ledger.book([WORKED])
    revenue, master = (ledger.report(name, day=DAY, table="BJ1") for name in ("revenue", "master"))
    holds = ("hold", "month_hold", "year_hold", "counted_hold")
    assert {row[name] for row in (*revenue, revenue.totals) for name in holds} == {40}
    assert master.rows[0]["hold"] == ledger.audit_page(day=DAY).revenue.total.hold == 40


def test_chips_put_in_a_drop_box_tie_too(set_up):
    ledger = set_up(HOUSE)
    ledger.book([WORKED])
    ledger.adjust("cage", "drop-box:BJ1", 30, ref="A1", day=DAY, **SIGNED)
    ledger.adjust("cage", "tray:BJ1", 5, ref="A2", day=DAY, **SIGNED)
    assert ledger.report("master").totals["adjustments"] == 35
    tables = figures(ledger.balances("tables"), "adjustments", "drop_box_adjustments")
    assert tables["BJ1"] == "5.00 30.00"


def test_setup_says_which_months_new_brackets_reach(set_up, cli):
    set_up(HOUSE + TAX).close_day(DAY, approved_by="Lee")
    Path("house.toml").write_text(HOUSE + TAX.replace("4.5", "6"))
    assert "Starting on 2026-03-01: tax.brackets" in cli("setup", "house.toml").out
