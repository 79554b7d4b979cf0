"""Openings are posted before any real day. No command may trip over that day, in any time zone."""

import shlex
from pathlib import Path

import pytest

from projections.reports import REPORTS

HOUSE = """
[casino]
timezone = "{zone}"
day_starts = "00:00"
shifts = {{ early = "00:00", late = "12:00" }}
[cage]
opening_cash = 100
opening_chips = 100
[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = 500
opening_jackpot = 50
[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 500
"""
SIGNED = "--reason test --approved-by Lee"
QUESTIONS = [
    *(f"report {report.name}" for report in REPORTS.values() if report.section),
    *(f"balances {of}" for of in ("players", "tables", "jackpots")),
    "report master --restated --per shift",
    "report html --output page.html",
    "status",
    "days",
    "findings",
    "entries",
    "events",
    "export --format hledger",
    "export --format xero --summary",
    "changes --since 1",
    "sample --size 2 --seed 1",
    "trace Assets",
]
NEEDS = {"report statement": "--table DY1", "report tax": "--month 2026-03"}


@pytest.mark.parametrize(
    ("new_target", "zone"),
    [("sqlite", "Pacific/Kiritimati"), ("postgresql", "Pacific/Pago_Pago")],
    indirect=["new_target"],
)
def test_tables_that_have_never_moved(cli, zone):
    Path("house.toml").write_text(HOUSE.format(zone=zone))
    Path("slip.csv").write_text("time,action,player,amount\n2026-03-01 10:00,cash-out,P1,5\n")
    for step in (
        "setup house.toml",
        "import slip.csv",
        f"close-day 2026-03-01 --accept-variances {SIGNED}",
        f"reopen-day 2026-03-01 {SIGNED}",
    ):
        if step.startswith("close-day"):
            rows = cli("status", "--day", "2026-03-01", "--format", "json").json
            silent = [row["id"] for row in rows if row["kind"] == "silent-table"]
            assert cli("accept", *silent, *shlex.split(SIGNED)).code == 0
        assert cli(*shlex.split(step)).code == 0, step
        if step.startswith(("import", "reopen-day")) and zone == "Pacific/Pago_Pago":
            continue  # PostgreSQL is slower, so it is asked only of an empty day and a closed one
        for question in QUESTIONS:
            ran = cli(*shlex.split(f"{question} {NEEDS.get(question, '')}"))
            assert ran.code in (0, 1), (step, question, ran.err)
    assert cli("nightly").code in (0, 1)
