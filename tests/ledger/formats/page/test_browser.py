"""The audit page in a real browser, against the JSON reports."""

import re
import shutil
import subprocess
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pytest

from ledger import Ledger
from ledger.formats.page import page_bytes
from tests.ledger.formats.page.helpers import (
    CELLS,
    all_fold,
    as_in_json,
    book,
    dealt,
    findings_shown,
    number,
    table,
)
from tests.support import EXAMPLE, run_cli, sign_off

MARKUP = "<img/src=x/onerror=alert(1)>\"'&amp"
FINDING_ID = r"(?<!finding )\bF[A-Z2-7]{13}\b"  # in the findings, not where a resolution names one


class Casino(NamedTuple):
    folder: Path

    @property
    def page(self):
        return self.folder / "audit.html"

    def run(self, *arguments):
        ran = run_cli("--db", self.folder / "pitledger.db", *arguments)
        assert ran.code in (0, 1), ran.err
        return ran

    def json(self, *arguments):
        return self.run(*arguments, "--format", "json").json


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    """The example, then a week with mistakes, variances and a cheat."""
    folder = tmp_path_factory.mktemp("casino")
    play, counts = folder / "play.csv", folder / "counts.csv"
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
        ledger.resolve([row["id"] for row in ledger.findings()], reason="repaid", approved_by="Lee")
        sign_off(ledger, "2026-03-01")
        rates = {"mistakes": 0.08, "variances": 0.4, "collusion": 0.7}
        ledger.simulate(play, hands=260, days=7, seed=1, counts=counts, **rates)
        ledger.import_files([play, counts])
    casino = Casino(folder)
    casino.run("report", "html", "--output", casino.page)
    return casino


def test_the_first_screen_has_the_figures_of_the_json_reports(casino, visit):
    page = visit(casino.page)
    tables, verified = casino.json("balances", "tables"), casino.json("verify")
    sums = {each: sum(Decimal(row[each]) for row in tables) for each in ("hands", "win", "fees")}
    assert {name: number(page, f"#{name}") for name in sums} == sums
    for name, column in (("revenue-total", "gross_revenue"), ("drop", "counted_drop")):
        total = sum(Decimal(row[column]) for row in casino.json("report", "revenue"))
        assert number(page, f"#{name}") == total
    beyond = number(page, "#beyond-books")
    assert number(page, "#revenue-total") == sums["win"] + sums["fees"] + beyond
    assert number(page, "#liability") == Decimal(casino.json("balances", "jackpots")[0]["balance"])
    debits = sum(Decimal(row["debit"]) for row in casino.json("report", "trial-balance"))
    assert number(page, "#debits") == number(page, "#credits") == debits
    assert number(page, "#position") == verified["position"]
    assert page.inner_text("#root") == verified["root"]
    tasks = page.inner_text("#tasks").split()
    assert f"{len(casino.json('findings', '--status', 'open'))} open findings" in " ".join(tasks)
    assert page.evaluate("document.querySelector('nav').getBoundingClientRect().bottom") < 720


def test_each_table_matches_its_json_report(casino, visit):
    def chosen(rows, columns):
        return [[str(row[column]) for column in columns.split()] for row in rows]

    page = visit(casino.page)
    for name, command, columns in (
        ("by-table", "balances tables", "table hands win fees"),
        ("by-table", "report revenue", "table revenue gross_revenue counted_drop counted_hold"),
        ("jackpot-balances", "balances jackpots", "opening contributed paid house_won balance"),
        (
            "master-report",
            "report master",
            "day table opener closer counted_win over_short counted_hold",
        ),
        ("by-dealer", "report dealers", "dealer hands mistakes overpaid underpaid"),
    ):
        assert chosen(table(page, name), columns) == chosen(casino.json(*command.split()), columns)


def test_the_grid_marks_just_the_variances_that_reconcile_finds(casino, visit):
    page = visit(casino.page)
    marks = {row[0]: row[1:] for row in page.eval_on_selector_all(".grid tbody tr", CELLS)}
    expected = {"CD1": [], "DY1": [], "Closed": ["yes"] + ["no"] * 8}
    for day in range(1, 10):
        checks = casino.json("reconcile", "--day", f"2026-03-0{day}")
        for name in ("CD1", "DY1"):
            statuses = {row["status"] for row in checks if row["table"] == name}
            faults = {"over": "+", "short": "−"}
            mark = "".join(faults[each] for each in statuses - {"ok"}) or ("✓" if statuses else "∅")
            expected[name].append(mark)
    assert marks == expected
    assert sum(row.count("−") + row.count("+") for row in marks.values()) > 2


def test_bars_are_as_long_as_their_amounts(casino, visit):
    bars = visit(casino.page).eval_on_selector_all(
        "#revenue-chart rect",
        "all => all.map(bar => [bar.getBBox().height, bar.matches('.negative')])",
    )
    master = casino.json("report", "master")
    days = sorted({row["day"] for row in master})
    wins = [sum(float(row["gross_revenue"]) for row in master if row["day"] == day) for day in days]
    scale = max(height for height, _ in bars) / max(map(abs, wins))
    assert [height for height, _ in bars] == pytest.approx([abs(w) * scale for w in wins], abs=0.3)
    assert [hatched for _, hatched in bars] == [win < 0 for win in wins]


def test_findings_filter_as_the_command_does(casino, visit):
    def ids(*filters):
        return [row["id"] for row in casino.json("findings", *filters)]

    page = visit(casino.page)
    assert findings_shown(page) == ids()
    page.select_option("[name=kind]", "wrong-payout")
    page.select_option("[name=table]", "DY1")
    wanted = ids("--kind", "wrong-payout", "--table", "DY1")
    assert findings_shown(page) == wanted
    assert f"{len(wanted)} of the {len(ids())} listed" in page.inner_text("#shown")
    page.select_option("[name=status]", "resolved")
    assert findings_shown(page) == ids("--status", "resolved")
    page.select_option("[name=status]", label="All")
    page.get_by_label("Search").fill(wanted[-1].lower())
    assert findings_shown(page) == wanted[-1:]


def test_amounts_sort_by_size_both_ways(casino, visit):
    page = visit(casino.page)
    page.select_option("[name=kind]", "wrong-payout")
    amounts = sorted(
        Decimal(each["actual"]) for each in casino.json("findings", "--kind", "wrong-payout")
    )
    for expected in (amounts, amounts[::-1]):
        page.get_by_role("button", name="Actual").click()
        rows = page.eval_on_selector_all(".finding:visible > tr:first-child", CELLS)
        assert [Decimal(as_in_json(row[7])) for row in rows] == expected


def test_a_hand_opens_with_its_cards_and_ruling_without_javascript(casino, visit):
    page = visit(casino.page, java_script_enabled=False)
    finding = page.locator(".finding").first  # the example's: P1 is paid 30 on an 8-high
    assert not page.is_visible("#filters")
    assert not finding.locator(".hand").is_visible()
    finding.locator("summary").first.click()
    seat = finding.locator(".hand .marked")
    assert seat.locator(".cards b:visible").all_inner_texts() == ["8", "7", "2"]
    assert seat.locator(".number").all_inner_texts() == ["20.00", "30.00"]
    assert "lower wins" in finding.locator(".hand").inner_text()
    assert page.locator("svg.chart:visible").count() == 5


def test_a_phone_never_scrolls_sideways(casino, visit):
    page = visit(casino.page, width=360)
    page.eval_on_selector_all("details", "all => all.forEach(it => { it.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_paper_has_page_numbers_repeated_headers_and_signatures(casino, visit, tmp_path):
    if shutil.which("pdftotext") is None:
        pytest.skip("pdftotext is not on PATH (on Debian: apt-get install poppler-utils)")
    visit(casino.page).pdf(path=tmp_path / "audit.pdf", format="A4")
    printed = subprocess.check_output(["pdftotext", "-layout", tmp_path / "audit.pdf", "-"])
    sheets = printed.decode().split("\f")[:-1]
    assert all(f"Page {n} of {len(sheets)}" in sheet for n, sheet in enumerate(sheets, 1))
    with_findings = [sheet for sheet in sheets if re.search(FINDING_ID, sheet)]
    assert len(with_findings) > 1
    assert all(re.search(r"Expected +Actual", sheet) for sheet in with_findings)
    assert sheets[-1].count("Signature ") == 3


def test_markup_in_any_id_is_shown_as_text(visit, tmp_path):
    house = (EXAMPLE / "house.toml").read_text().replace("Example Card Room", "</title><b>Room")
    (tmp_path / "house.toml").write_text(house.replace("tables.DY1", 'tables."<i>T\\"</i>"'))
    script = all_fold([MARKUP, "P2", "P3", "P4"], MARKUP)
    rows = [row for n in range(6) for row in dealt(n, "</script><u>D", script, '<i>T"</i>')]
    with Ledger(tmp_path / "pitledger.db", by="<s>Ana") as ledger:
        ledger.setup(tmp_path / "house.toml")
        book(
            ledger,
            tmp_path,
            [{**row, "hand": f"<tt>{row['hand']}", "note": "<hr>"} for row in rows],
        )
        sign_off(ledger, "2026-03-01", approved_by="<s>Lee", reason="<hr>")
        (tmp_path / "audit.html").write_bytes(page_bytes(ledger.audit_page()))
    page = visit(tmp_path / "audit.html")
    assert page.locator("img, u, s, tt, hr, h1 b, td > i").count() == 0
    assert page.inner_text("h1") == "</title><b>Room"
    assert [row["dealer"] for row in table(page, "by-dealer")] == ["</script><u>D"]
    page.select_option("[name=table]", '<i>T"</i>')
    page.get_by_label("Search").fill(MARKUP)
    assert len(findings_shown(page)) == 6


def test_the_policy_stops_whatever_gets_into_the_page(casino, shared_tab, tmp_path):
    (tmp_path / "extra.js").write_text("document.title = 'ran'")
    added = b"<script src='extra.js'></script><script>document.title = 'ran'</script><main>"
    (tmp_path / "edited.html").write_bytes(casino.page.read_bytes().replace(b"<main>", added))
    page, _ = shared_tab
    page.goto((tmp_path / "edited.html").as_uri())
    assert page.title().startswith("Example Card Room: audit report")
