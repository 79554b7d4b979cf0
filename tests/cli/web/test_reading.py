"""Reports, the drill-down and history. Every figure is the command's."""

import csv
import re
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from cli.web.catalogue import corrections, views
from ledger.frontend import REPORTS, ReportType, slip_kinds
from projections.report import Column, Report
from tests.cli.web.helpers import DAY
from tests.support import SIGNED, run_cli, run_sql, slip

CODE = re.compile(r"pitledger |--[a-z]|\w\([a-z_]*[=')]|\bNone\b(?! [a-z])|`")
NEEDS = {"statement": "&player=P5", "trace": "&account=Assets:Tray", "sample": "&size=2&seed=1"}


def test_every_report_and_form_opens_and_shows_no_code(clerk):
    pages = [f"/reports/{name}?month=2026-03{NEEDS.get(name, '')}" for name in views()]
    pages += [f"/do/{name}" for name in corrections()]
    pages += [f"/slips?action={kind}" for kind in slip_kinds()]
    assert set(REPORTS) <= {link.rpartition("/")[2] for link in clerk.first_page.links()}
    for address in pages:
        page = clerk.get(address)
        assert page.status in (200, 422), address
        assert not CODE.search(page.text + " ".join(page.tree.xpath("//@title"))), address


def test_every_kind_of_link_leads_somewhere(clerk, books):
    books.reverse("buy-in/b4", **SIGNED)
    waiting = ["/", "/reports/jackpots", "/reports/entries?days=all", "/history?since=99"]
    tested_above = re.compile("/do/|/slips|/reports/(?!revenue|entries|jackpots|trace)|/audit")
    kinds = set()
    while waiting:
        parts = urlsplit(address := waiting.pop(0))
        query = parse_qs(parts.query)
        kind = re.sub("[0-9]", "", parts.path), query.get("id", [""])[0][:4], "day" in query
        if not (kind in kinds or query.keys() & {"format", "as_of"} or tested_above.match(address)):
            kinds.add(kind)
            page = clerk.get(address)
            assert page.status == 200, f"{address}: {page.text}"
            assert not CODE.search(page.text), address
            waiting += [link for link in page.links() if link.startswith("/")]
    assert {"/entry", "/player", "/dealer", "/fund", "/place"} <= {path for path, *_ in kinds}


@pytest.mark.parametrize("command", ["report master", "report trial-balance", "balances players"])
def test_the_figures_and_the_download_are_the_commands(clerk, plain, command):
    printed = run_cli("--db", plain, *command.split(), "--month", "2026-03", "--format", "csv").out
    name = command.removeprefix("report ").split()[0]
    page = clerk.get(f"/reports/{name}?month=2026-03&columns=all")
    assert page.follow("CSV").response.text.splitlines() == printed.splitlines()
    shown = [
        {name: re.sub("[,%–]", "", cell).replace("−", "-") for name, cell in row.items()}
        for row in page.rows()
    ]
    expected = [
        {name: row[name] for name in shown[0]} for row in csv.DictReader(printed.splitlines())
    ]
    assert sorted(map(str, shown)) == sorted(map(str, expected))


def numbers(books, period):
    """Count to 250."""
    return Report(
        "Numbers", [Column("n", "count", totalled=True)], [{"n": n + 1} for n in range(250)]
    )


def test_a_newly_registered_report_has_pages_and_one_total(clerk, monkeypatch):
    monkeypatch.setitem(REPORTS, "numbers", ReportType("numbers", f"{__name__}:numbers"))
    page = clerk.get("/reports").follow("Numbers").follow("Next →").follow("Next →")
    assert [row["n"] for row in page.rows()] == [str(n) for n in range(201, 251)]
    assert "31,375" in page.text
    assert page.follow("N").follow("N").rows()[0] == {"n": "250"}


def test_a_chart_is_drawn_only_of_figures_that_are_all_known(clerk, books):
    assert clerk.get("/reports/revenue").tree.xpath("//*[@id='chart-gross_revenue']")
    books.book([slip("2026-03-03 12:00", "buy-in", 5, "DY1", player="P5")])
    assert not clerk.get("/reports/revenue").tree.xpath("//*[@id='chart-gross_revenue']")


def test_a_bad_period_keeps_the_form(clerk):
    page = clerk.get("/reports/master?first=2026-03-05&last=2026-03-01&table=DY1")
    assert "Swap “From” and “To”" in page.text
    assert page.values("Show")["table"] == "DY1"


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("f1", "Fill F1 at DY1"),
        ("$1,000.00", "Fill F1 at DY1"),
        ("hand/cd1/2026-03-01/2", "Hand 2 at CD1"),
        ("F22MUACCU7PSYU", "Hand 3 at DY1"),
        ("20260301-VDHPI3KH", "1 March 2026"),
        ("d7", "D7"),
        ("%", "%"),
    ],
)
def test_search(clerk, text, heading):
    page = clerk.get("/search", query_string={"q": text})
    assert page.tree.xpath("//h1")[0].text_content().strip() == heading


def test_the_past_is_marked_and_every_link_stays_in_it(clerk, books):
    then = books.position
    books.reverse("fill/f1", **SIGNED)
    page = clerk.get(f"/reports/master?day={DAY}&table=DY1&columns=all&as_of={then}")
    assert "This is the past." in page.text
    assert page.rows()[0]["fills"] == "1,000.00"
    leaving = [link for link in page.links() if link[0] == "/" and f"as_of={then}" not in link]
    assert leaving == page.links("Back to now") + page.links("What has changed since")
    assert page.follow("Back to now").rows()[0]["fills"] == "0.00"
    assert "fill/f1" in page.follow("What has changed since").text


def verified(clerk):
    page = clerk.get("/verify").press("Verify the ledger")
    while "Refresh" in page.response.headers:
        assert page.tree.xpath("//progress")
        time.sleep(0.05)
        page = clerk.get("/verify")
    return page


def test_verify_says_what_it_has_not_covered(clerk, books):
    assert f"Verified {books.position} events" in verified(clerk).text
    books.reverse("fill/f1", **SIGNED)
    assert "been booked since, and not verified" in clerk.get("/verify").text


def test_verify_shows_damage(clerk, plain):
    run_sql(str(plain), "UPDATE account_totals SET cents = cents + 1")
    assert "The ledger FAILS verification." in verified(clerk).text
