"""What the page tells of corrections, shifts, the cage and approvals, as Chromium shows it."""

import re
import shutil
import subprocess
from decimal import Decimal

import pytest

from ledger import Ledger
from ledger.formats.page import page_bytes
from tests.ledger.commands.approvals import staff
from tests.ledger.formats.page.helpers import (
    CELLS,
    COUNTED,
    all_fold,
    book,
    dealt,
    findings_shown,
    number,
    table,
)
from tests.model.cage import Room
from tests.support import EXAMPLE, SIGNED, run_cli, sign_off, slip

FIRST, SECOND = "2026-03-01", "2026-03-02"


@pytest.fixture
def shown(visit, tmp_path):
    def show(ledger, width=1280, **scope):
        (tmp_path / "audit.html").write_bytes(page_bytes(ledger.audit_page(**scope)))
        return visit(tmp_path / "audit.html", width)

    return show


@pytest.fixture
def played(sqlite_ledger):
    sqlite_ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
    return sqlite_ledger


def house(folder, text):
    (folder / "house.toml").write_text(text)
    ledger = Ledger(folder / "pitledger.db", by="Ana")
    ledger.setup(folder / "house.toml")
    return ledger


def count(day, table, **cells):
    return {"day": day, "table": table, **cells}


def amounts(page, selector):
    texts = page.locator(f"{selector} dd").all_inner_texts()
    return [Decimal(text.replace(",", "").replace("−", "-")) for text in texts]


def grid(page):
    return {row[0]: row[1:] for row in page.eval_on_selector_all(".grid tbody tr", CELLS)}


def test_each_correction_has_its_amount_its_reason_and_both_names(sqlite_ledger, shown, tmp_path):
    ledger = sqlite_ledger
    book(ledger, tmp_path, dealt(1, "D1", all_fold(["P1"])))
    ledger.book([count(FIRST, "CD1", opener=2000, closer=1990)])
    ledger.reverse_hand("DY1", 1, FIRST, reason="a training hand", approved_by="Lee")
    ledger.reverse(f"count/cd1/{FIRST}", reason="the wrong table", approved_by="Max")
    ledger.adjust("cage", "tray:DY1", 40, ref="A1", day=FIRST, reason="found", approved_by="Bo")
    hand, recount, moved = table(shown(ledger), "correction-list")
    assert [(row["amount"], row["by"], row["approved_by"]) for row in (hand, recount, moved)] == [
        ("6.00", "Ana", "Lee"),
        ("1990.00", "Ana", "Max"),
        ("40.00", "Ana", "Bo"),
    ]
    assert hand["prose"] == "hand 1. a training hand Book revenue −5.00."
    assert "closer 1,990.00). the wrong table" in recount["prose"]
    assert moved["prose"] == "A1, cage to tray:DY1. found"


def test_a_late_hand_that_clears_a_shortage_ties_to_the_ledger(sqlite_ledger, shown, tmp_path):
    ledger = sqlite_ledger
    ledger.book([count(FIRST, "DY1", opener=5000, closer=4980, drop=0, jackpot=251)])
    sign_off(ledger, FIRST)
    ledger.book([count(SECOND, "CD1", opener=2000, closer=2003, drop=0, fees=0)])
    book(ledger, tmp_path, dealt(1, "D1", all_fold(["P1"], "P1", amount=25)))
    page = shown(ledger)
    # Over, short, the open day's 3.00 taken out, the late hand, and what is left.
    assert amounts(page, "#over-short") == [4, -20, -3, 19, 0]
    assert ledger.balances("tables").totals["over_short"] == 0

    signed = shown(ledger, day=FIRST)
    assert amounts(signed, "#over-short") == [1, -20, -19]
    assert signed.inner_text("#later-effect") == "book revenue −20.00, over/short +19.00"
    assert [row["kind"] for row in table(signed, "later-list")] == ["late-entry"]


def test_the_jackpot_lines_add_up_and_dealer_wins_are_revenue(played, shown):
    sign_off(played, FIRST)
    played.adjust("cage", "jackpot:DY1", 500, ref="S1", day=SECOND, **SIGNED)
    page = shown(played)
    assert number(page, "#seeded") == 500
    assert sum(amounts(page, "#jackpot-lines")) == number(page, "#liability") == 503
    assert "goes to the tray, and is in revenue as win" in page.inner_text("#jackpots")


@pytest.fixture
def mistakes(tmp_path):
    """Dealer D1 at table DY1, and others whose names, tables or amounts look like that."""
    text = (EXAMPLE / "house.toml").read_text().replace("china-dragon", "dynamite")
    with house(tmp_path, text) as ledger:
        rows = dealt(14, "D10", all_fold(["P1"], "P1", amount=15))
        rows += dealt(15, "D1", all_fold(["P2"], "P2", amount=9))
        rows += dealt(16, "Mary Lee", all_fold(["P1"], "P1", amount=1015))
        rows += dealt(1, "Mary", all_fold(["P3"]).replace("P3 1;", "P3 3;"), table="CD1")
        book(ledger, tmp_path, rows)
        yield ledger


def hands(page):
    return page.locator(".finding:visible > tr:first-child > :nth-child(3)").all_inner_texts()


def test_a_search_takes_names_and_numbers_whole(mistakes, shown):
    page = shown(mistakes)
    for words, found in {
        "D1": ["15"],
        "dealer d1": ["15"],
        "hand 15": ["15"],
        "hand 17": [],
        "CD1": ["1"],
        "mary": ["1"],
        "dealer Mary Lee": ["16"],
        "P1 hand 14": ["14"],
        "jackp": ["1"],
        "1,015.00": ["16"],
        "$1015": ["16"],
        "-2.00": ["1"],
        "−2": ["1"],
        "-9.00": [],
        "D2": [],
    }.items():
        page.get_by_label("Search").fill(words)
        assert hands(page) == found, words


def test_the_dearest_mistake_is_one_click_away(mistakes, shown):
    page = shown(mistakes)
    page.get_by_role("button", name="Cost").click()
    costs = page.locator(".finding > tr:first-child > :nth-child(9)").all_inner_texts()
    assert costs == ["1,015.00", "15.00", "9.00", "−2.00"]


def test_going_back_finds_the_list_as_its_filters_say(mistakes, shown):
    page = shown(mistakes)
    page.get_by_label("Search").fill("P1")
    page.select_option("[name=table]", "DY1")
    page.get_by_role("button", name="Cost").click()
    page.get_by_role("link", name="Sign-off").click()
    page.wait_for_function("() => history.state")  # it is saved a moment after the jump
    page.goto("about:blank")
    page.go_back()
    assert page.get_by_label("Search").input_value() == "P1"
    assert page.input_value("[name=table]") == "DY1"
    assert hands(page) == ["16", "14"]


def test_the_figure_that_is_marked_is_the_wrong_one(sqlite_ledger, shown, tmp_path):
    play = tmp_path / "play.csv"
    sqlite_ledger.simulate(play, hands=150, seed=2, mistakes=0.9)
    sqlite_ledger.import_files([play])
    page = shown(sqlite_ledger)
    marked = page.eval_on_selector_all(
        ".finding",
        """all => Object.fromEntries(all.map(row => [row.id,
            [...row.querySelectorAll(".marked .number")].map(cell => cell.textContent.trim())]))""",
    )
    wrong = [row for row in sqlite_ledger.findings() if isinstance(row["actual"], Decimal)]
    kinds = {"wrong-fee", "wrong-bet", "wrong-jackpot-payout", "wrong-payout"}
    assert kinds <= {row["kind"] for row in wrong}
    assert set(findings_shown(page)) == marked.keys()
    for row in wrong:
        assert marked[row["id"]] == [f"{row['expected']:,}", f"{row['actual']:,}"], row


def test_a_phone_keeps_row_labels_and_says_that_there_is_more(shown, tmp_path):
    name = "HighLimitSalon" * 4
    with house(tmp_path, (EXAMPLE / "house.toml").read_text().replace("DY1", name)) as ledger:
        script = all_fold(["P" * 60], "P" * 60)
        book(ledger, tmp_path, dealt(1, "D" * 60, script, table=name))
        page = shown(ledger, width=360)
    page.eval_on_selector_all("details", "all => all.forEach(part => { part.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#master .hint").first.is_visible()
    page.eval_on_selector_all(".scroll", "all => all.forEach(box => { box.scrollLeft = 9999 })")
    for report, labels in (("master-report", 2), ("by-table", 1), ("by-dealer", 1), ("checks", 2)):
        cells = page.locator(f"#{report} tbody tr").first.locator("td:visible")
        first, label, last = (cells.nth(at).bounding_box() for at in (0, labels - 1, -1))
        assert first["x"] >= 0, report
        assert label["x"] + label["width"] <= min(200, last["x"]), report
        assert last["x"] + last["width"] <= 360, report


def test_silence_is_not_taken_for_no_play(sqlite_ledger, shown):
    agrees = {"opener": 2000, "closer": 2000, "drop": 0, "fees": 0}
    sqlite_ledger.book([count(FIRST, "CD1", **agrees), count("2026-03-03", "CD1", **agrees)])
    sqlite_ledger.book([count("2026-03-03", "DY1", opened="no")])
    page = shown(sqlite_ledger)
    assert grid(page)["CD1"] == ["✓", "nothing reported", "✓"]
    assert grid(page)["DY1"] == ["nothing reported", "nothing reported", "not opened"]
    assert "no play" not in page.inner_text("main")
    assert page.inner_text("#verdict").startswith(sqlite_ledger.status().notes[-1])
    assert table(page, "status-list")[0]["kind"] == "silent-table"


def test_a_silent_shift_and_the_revenue_that_a_reversed_count_takes(shown, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text(
        '[casino]\ntimezone = "UTC"\nshifts = { day = "06:00", night = "18:00" }\n'
        '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\n'
    )
    with Ledger(tmp_path / "shifts.db", by="Ana") as ledger:
        ledger.setup(house)
        cells = {"opener": 0, "closer": 0, "drop": 500}
        ledger.book([count(FIRST, "BJ1", **cells, shift=name) for name in ("day", "night")])
        ledger.reverse(f"count/bj1/{FIRST}/night", **SIGNED)
        page = shown(ledger, day=FIRST)
    assert grid(page)["BJ1"][1] == "nothing reported"
    assert table(page, "correction-list")[0]["prose"].endswith("Book revenue −500.00.")


def test_a_late_count_that_is_out_shows_in_the_verdict_and_the_grid(sqlite_ledger, shown):
    sqlite_ledger.book([count(FIRST, "CD1", opener=2000, closer=2000, fees=0)])
    sign_off(sqlite_ledger, FIRST)
    sqlite_ledger.book([count(FIRST, "CD1", drop=400)])
    page = shown(sqlite_ledger, day=FIRST)
    assert "1 count was found to be out after the close" in page.inner_text("#verdict")
    assert "1 late variance" in page.inner_text("#verdict")
    assert grid(page)["CD1"] == ["out since the close"]


def test_a_month_with_shifts_a_cage_markers_and_tax(shown, tmp_path):
    room = Room(1, 3, {(1, "swing"): ("cash", 700_00)})
    with house(tmp_path, f"{room.house()}[tax]\nbrackets = [[0, 100]]\n") as ledger:
        for rows in (room.slips, room.table_counts, room.cage_counts):
            ledger.book(rows)
        for day in room.days:
            sign_off(ledger, day)
        day = shown(ledger, day=SECOND)
        assert grid(day)["cage"] == ["✓", "cash −700.00", "✓"]
        assert [row["shift"] for row in table(day, "master-report")] == [
            "day",
            "swing",
            "grave",
        ] * 2
        assert day.locator("#tax").count() == 0
        page = shown(ledger, month="2026-03")
        gross = ledger.report("revenue", month="2026-03").totals["gross_revenue"]

    assert grid(page)["cage"] == ["✓", "swing cash −700.00", "✓"]
    assert number(page, "#in-ledger") == -700
    held = room.evenings[room.days[-1]]
    for holding in ("cash", "chips", "checks", "markers"):
        assert number(page, f"#cage-{holding}") * 100 == held[holding]
    owed = {row["ref"]: Decimal(row["outstanding"]) * 100 for row in table(page, "markers")}
    assert owed == {ref: cents for ref, (_, _, cents) in room.unpaid[room.days[-1]].items()}
    shifts = table(page, "by-shift")
    assert [row["shift"] for row in shifts] == ["day", "swing", "grave"]
    assert sum(Decimal(row["gross_revenue"]) for row in shifts) == gross != 0
    tax = {row["line"]: Decimal(row["amount"]) for row in table(page, "tax-lines")}
    assert number(page, "#revenue-total") == tax["gross-revenue"] == gross
    assert tax["tax"] == max(gross, 0)


def test_signed_approvals_and_a_reopening(shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    staff.hire(run_cli)
    run_cli("import", EXAMPLE / "play.csv", EXAMPLE / "counts.csv")
    staff.both_sign(run_cli, *staff.CLOSE)
    staff.both_sign(run_cli, "reopen-day", FIRST, "--reason", "too soon", approver="max")
    staff.ask(run_cli, *staff.CLOSE, asker="bo")
    with Ledger("pitledger.db") as ledger:
        page = shown(ledger)
    asked = [
        (row["action"], row["by"], row["status"], row["decided_by"])
        for row in table(page, "requests")
    ]
    assert asked == [
        ("close-day", "Ana", "approved", "Lee"),
        ("reopen-day", "Ana", "approved", "Max"),
        ("close-day", "Bo", "waiting", None),
    ]
    assert page.inner_text("#reopened").startswith("1 earlier close was undone")
    [reopening] = [row for row in table(page, "correction-list") if row["kind"] == "reopening"]
    assert (reopening["approved_by"], "too soon" in reopening["prose"]) == ("Max", True)


def test_a_wide_master_report_shrinks_no_printed_sheet(shown, tmp_path):
    if shutil.which("pdftotext") is None:
        pytest.skip("pdftotext is not on PATH (on Debian: apt-get install poppler-utils)")
    heights = []
    for size in (1, 9_999_999):
        (folder := tmp_path / str(size)).mkdir()
        name = "B" if size == 1 else "HighLimitSalonBaccarat"
        with house(folder, COUNTED.replace("BJ1", name)) as ledger:
            ledger.book([slip(f"{FIRST} 12:00", act, size, name) for act in ("fill", "credit")])
            ledger.book([count(FIRST, name, opener=size, closer=size, drop=size)])
            shown(ledger).pdf(path=folder / "audit.pdf", format="A4")
        boxes = subprocess.check_output(
            ["pdftotext", "-bbox", folder / "audit.pdf", "-"], text=True
        )
        top, bottom = re.search(
            r'yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">Signatures', boxes
        ).groups()
        heights.append(float(bottom) - float(top))
    assert heights[1] == pytest.approx(heights[0], abs=0.01)
