"""A slip of the keyboard is refused, and never passes for a clean result."""

import shlex
from pathlib import Path

import pytest

from tests.support import EXAMPLE, SIGNED, refused, run_cli, sign_off, slip

HOUSE = (EXAMPLE / "house.toml").read_text()
BY_TWO = "--reason seen --approved-by Lee"
NOON = "2026-03-03 12:00"


@pytest.fixture
def played(sqlite_ledger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sqlite_ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
    return sqlite_ledger


def set_up(ledger, more):
    Path("house.toml").write_text(HOUSE + more)
    ledger.setup("house.toml")


def test_a_name_that_the_ledger_lacks_is_refused(played):
    position, finding = played.position, played.findings().rows[0]["id"]
    for line, cause in [
        ("report markers --player P55", "has no player P55"),
        ("findings --dealer D99", "has no dealer D99; did you mean D9?"),
        ("resolve --dealer D99 --reason seen --approved-by Lee", "has no dealer D99"),
        (f"adjust cash:cage tips 1 --ref A {BY_TWO}", "needs a [cage]"),
        (
            f"adjust player:P1 tray:DY1 10 --finding {finding} --day 2026-02-01 --ref A {BY_TWO}",
            "was not dealt until 2026-03-01",
        ),
        ("investigate --day 2026-03-01 --table ''", "unknown table"),
        ("sample --size 1 --seed 1 --kind ''", "not one of the choices"),
        (f"merge-players P1 \u200b --new {BY_TWO}", "INTO is empty"),
    ]:
        ran = run_cli(*shlex.split(line))
        assert (ran.code, cause in ran.err) == (2, True), line
    assert played.position == position
    assert [row["dealer"] for row in played.findings(dealer="d9")] == ["D9"]
    assert list(played.findings(dealer="D7")) == list(played.report("markers", player="p1")) == []


def test_the_tax_before_anything_was_set_up_is_unknown(played):
    lines = played.report("tax", month="2026-03", as_of=0)
    amounts = {row["line"]: row["amount"] for row in lines}
    assert (amounts.pop("tax"), amounts["taxable"], set(amounts.values())) == (None, 0, {0})


def test_a_credit_limit_needs_a_rated_player(played):
    for key, cause in [("anon", "rated"), ('""', "rated"), ("J.Smith", "is not an amount")]:
        with refused(played, cause):
            set_up(played, f"[credit]\n{key} = 5\n")


def test_shifts_and_a_log_dated_in_the_wrong_year_are_pointed_out(played):
    text = HOUSE.replace("[casino]", '[casino]\nshifts = { day = "06:00", night = "18:00" }')
    Path("house.toml").write_text(text.replace("[tables.CD1]", '[tables.CD1]\nlog = "none"'))
    assert run_cli("setup", "house.toml", "--from", "2126-03-05").code == 0
    assert played.setup("house.toml").summary.splitlines() == [
        f"Not in force until 2126-03-05: the new {what}. For sooner, give applies_from."
        for what in ("shifts", "log at table CD1")
    ]
    assert run_cli("setup", "house.toml", "--from", "2026-03-05").code == 0
    assert played.setup("house.toml").summary == "Nothing has changed."


def test_marks_apply_to_a_column_that_is_read(played):
    set_up(played, '[marks]\nNote = { VOID = "skip" }\n')
    Path("slips.csv").write_text(
        f"time,table,action,amount,ref,note\n{NOON},CD1,fill,5,F8,void\n{NOON},CD1,fill,6,F9,late\n"
    )
    assert played.import_files("slips.csv").slips == 1
    assert played.book([slip(NOON, "fill", 7, "CD1", ref="F10") | {"note": "VOID"}]).slips == 0
    assert [row["amount"] for row in played.entries(day="2026-03-03")] == [6]


def test_a_marker_is_not_reversed_from_under_its_write_off(played):
    played.book([slip(NOON, "marker", 500, player="P1", ref=ref) for ref in ("M1", "M2")])
    played.write_off("M1", day="2026-03-03", **SIGNED)
    with refused(played, "reverse(entry='write-off/m1'"):
        played.reverse("marker/M1", **SIGNED)
    played.reverse("write-off/M1", **SIGNED)
    played.reverse("marker/M1", **SIGNED)
    assert [(row["ref"], row["outstanding"]) for row in played.report("markers")] == [("M2", 500)]


def test_reopening_from_the_wrong_year_asks_first_at_a_terminal(played, monkeypatch):
    for day in ("2026-03-01", "2026-03-02"):
        sign_off(played, day)
    asked, line = [], ["reopen-day", "2025-03-02", "--reason", "early", "--approved-by", "Lee"]
    monkeypatch.setattr("cli.commands.corrections._may_ask", lambda yes: not yes)
    monkeypatch.setattr("click.confirm", lambda question, **_: asked.append(question))
    position = played.position
    assert (run_cli(*line).code, played.position) == (2, position)
    assert asked == ["This reopens 2 closed days, from 2026-03-01 to 2026-03-02. Go on?"]
    assert run_cli(*line, "--yes").code == 0
    assert {row["status"] for row in played.days()} == {"open"}
