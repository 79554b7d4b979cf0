"""Revenue per several things at once, and beside another period's."""

import re

import pytest

from ledger import Ledger, Refused, page_bytes
from tests.support import as_json, run_cli

HOUSE = """
[casino]
timezone = "UTC"
shifts = { swing = "18:00", day = "06:00" }
""" + "".join(
    f'[tables.{name}]\ngame = "{game}"\nlog = "none"\nopening_tray = 50000\n'
    for name, game in (("BJ1", "blackjack"), ("BJ2", "blackjack"), ("BAC", "baccarat"))
)
COUNTS = """day,shift,table,opener,closer,drop
2026-01-01,day,BJ1,50000,42000,10000
2026-01-01,swing,BJ1,42000,39000,4000
2026-01-31,day,BAC,50000,48000,3000
2026-02-01,day,BJ1,39000,33000,7000
2026-02-01,day,BJ2,50000,45800,5000
2026-02-01,swing,BJ1,33000,30500,3000
"""
FEBRUARY = {"month": "2026-02", "compare": "2026-01"}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparing")
    (folder / "house.toml").write_text(HOUSE)
    (folder / "counts.csv").write_text(COUNTS)
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        ledger.setup(folder / "house.toml")
        ledger.import_files(folder / "counts.csv")
        yield ledger, folder / "pitledger.db"


def cells(rows, names):
    return [" ".join(str(row[name]) for name in names.split()) for row in rows]


@pytest.mark.parametrize("per", ["--per game,shift", "--per game --per shift"])
def test_this_month_against_last_by_game_and_by_shift(room, per):
    asked = f"report revenue --month 2026-02 --compare 2026-01 {per}"
    rows = run_cli("--db", room[1], *asked.split(), "--format", "json").json
    assert cells(rows, "game shift gross_revenue before change from_drop from_hold") == [
        "baccarat day 0.00 1000.00 -1000.00 -1000.00 0.00",
        "blackjack day 1800.00 2000.00 -200.00 400.00 -600.00",
        "blackjack swing 500.00 1000.00 -500.00 -250.00 -250.00",
    ]
    of_drop_and_hold = "counted_drop_before counted_drop_change counted_hold_change"
    assert cells(rows, of_drop_and_hold)[1] == "10000.00 2000.00 -5.00"
    lines = run_cli("--db", room[1], *asked.split()).out.splitlines()
    subtotal = next(line for line in lines if line.startswith("blackjack total"))
    assert subtotal.split()[2:7] == ["2,300.00", "3,000.00", "-700.00", "150.00", "-850.00"]


@pytest.mark.parametrize("per", ["table", "game", "shift", "day", "month", "month,game,table"])
def test_every_grouping_has_the_same_totals(room, per):
    totals = room[0].report("revenue", per=per, **FEBRUARY).totals
    assert (totals["gross_revenue"], totals["before"]) == (2300, 4000)
    assert totals["from_drop"] + totals["from_hold"] == totals["change"] == -1700


def test_days_go_together_by_their_place_in_the_period(room):
    rows = as_json(room[0].report("revenue", per="day,game", **FEBRUARY))
    assert cells(rows, "day game before") == [
        "2026-02-01 blackjack 3000.00",
        "None baccarat 1000.00",
    ]


def test_months_need_no_comparison(room):
    rows = as_json(room[0].report("revenue", per="month"))
    assert cells(rows, "month gross_revenue") == ["2026-01 4000.00", "2026-02 2300.00"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"compare": "2026-01"}, "needs a period with a first and a last day"),
        (FEBRUARY | {"compare": "January"}, "'January' is not a period"),
        (FEBRUARY | {"compare": "0000"}, "'0000' is not a period"),
        ({"per": "game,shfit"}, "did you mean shift"),
    ],
)
def test_refusals_name_the_cause(room, options, cause):
    with pytest.raises(Refused, match=cause):
        room[0].report("revenue", **options)


def test_a_months_page_charts_the_change_since_the_month_before(room):
    def page(**period):
        return page_bytes(room[0].audit_page(**period)).decode()

    chart = page(month="2026-02").partition('id="change-chart"')[2].partition("</figure>")[0]
    assert re.findall("<title>.*?: (.*?)</title>", chart) == [
        "4,000.00",
        "−785.71",  # baccarat lost 1,000, and blackjack's drop rose 1,000 at a hold of 3 in 14
        "−914.29",
        "2,300.00",
    ]
    assert "change-chart" not in page(month="2026-01") + page(day="2026-02-01")
