"""A closed month's folder."""

import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.ledger.nightly.nights import CLOSING, COUNTS, PLAY, filed, night, snapshot
from tests.model.cage import Room
from tests.support import SIGNED, sign_off

HOUSE = """
[casino]
timezone = "UTC"
[tax]
brackets = [[0, 10]]
[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 10000
"""
REPORTS = "master revenue tax jackpots trial-balance journal exceptions cash w2g jackpot-payouts"
MARCH = Path("reports/2026-03")


pytestmark = pytest.mark.usefixtures("no_daily_reports")


def count(inbox, day, drop):
    """The tray ends as it began, so the table wins its drop."""
    (inbox / f"{day}.csv").write_text(f"{COUNTS}{day},BJ1,10000,10000,{drop},,\n")


def tax(month):
    lines = {row["line"]: row for row in filed(month, "tax")}
    assert lines["tax"]["provisional"] == "false"
    return lines["gross-revenue"]["amount"], lines["tax"]["amount"]


@pytest.fixture
def books(set_up, inbox):
    count(inbox, "2026-03-30", 700)
    count(inbox, "2026-03-31", 300)
    return set_up(HOUSE)


def test_the_night_that_closes_the_last_day_writes_the_pack(books, cli):
    assert "pack" not in cli("nightly", "--settle", "0").out
    assert not MARCH.exists()
    ran = cli("nightly", "--close", "--approved-by", "Lee")
    assert f"Wrote the pack of 2026-03 in {MARCH}." in ran.out
    names = {f"{name}.csv" for name in REPORTS.split()}
    assert {path.name for path in MARCH.iterdir()} == {*names, "audit.html", "2026-03.xlsx"}
    assert tax("2026-03") == ("1000.00", "100.00")
    journal = {row["account"]: row["amount"] for row in filed("2026-03", "journal")}
    assert journal == {"Assets:Cage": "1000.00", "Revenue:Win:BJ1": "-1000.00"}
    workbook = load_workbook(MARCH / "2026-03.xlsx")
    assert workbook.sheetnames[: len(names)] == REPORTS.split()
    assert ("tax", 100) in [row[:2] for row in workbook["tax"].values]
    assert "1 to 31 March 2026" in (MARCH / "audit.html").read_text(encoding="utf-8")

    before = snapshot(MARCH), (MARCH / "2026-03.xlsx").stat().st_mtime_ns
    assert cli("nightly", "--format", "json").json["months"] == []
    assert (snapshot(MARCH), (MARCH / "2026-03.xlsx").stat().st_mtime_ns) == before


def test_a_month_closed_by_hand_or_passed_over_gets_one_too(books, inbox):
    count(inbox, "2026-04-01", 50)
    count(inbox, "2026-05-02", 60)
    night(books)
    for day in ("2026-03-30", "2026-03-31", "2026-04-01"):
        books.close_day(day, approved_by="Lee")
    assert night(books).months == ["2026-03"]
    sign_off(books, "2026-05-02")
    assert night(books).months == ["2026-04"]
    assert tax("2026-04") == ("50.00", "5.00")


def test_a_month_with_only_a_late_slip_has_a_return_too(books, inbox):
    night(books, **CLOSING)
    (inbox / "credit.csv").write_text(f"{PLAY}2026-03-31 12:00,BJ1,,credit,,100,,F1\n")
    night(books)
    sign_off(books, "2026-05-02")
    assert night(books).months[-1] == "2026-04"
    assert tax("2026-04") == ("100.00", "10.00")


def test_a_reopened_month_is_withdrawn_until_it_is_closed_again(books, inbox):
    night(books, **CLOSING)
    books.reopen_day("2026-03-31", **SIGNED)
    (inbox / "fill.csv").write_text(f"{PLAY}2026-03-31 12:00,BJ1,,fill,,100,,F1\n")
    aside = Path("reports/2026-03-withdrawn-1")
    assert f"2026-03 is open again, so its pack is now in {aside}" in night(books).notices
    assert not MARCH.exists()
    assert tax(aside.name) == ("1000.00", "100.00")
    assert night(books, **CLOSING).months == ["2026-03"]
    assert tax("2026-03") == ("900.00", "90.00")


def test_a_month_reopened_and_closed_between_two_nights_is_written_again(books, inbox):
    night(books, **CLOSING)
    books.reopen_day("2026-03-31", **SIGNED)
    (inbox / "fill.csv").write_text(f"{PLAY}2026-03-31 12:00,BJ1,,fill,,100,,F1\n")
    assert night(books, **CLOSING).months == ["2026-03"]
    assert tax("2026-03") == ("900.00", "90.00")
    assert tax("superseded/2026-03/1") == ("1000.00", "100.00")
    assert "reopening" in [row["kind"] for row in filed("2026-03", "exceptions")]


def test_a_pack_that_cannot_be_withdrawn_needs_a_person(books, monkeypatch):
    def in_use(*_):
        raise PermissionError

    night(books, **CLOSING)
    books.reopen_day("2026-03-31", **SIGNED)
    with monkeypatch.context() as windows:
        windows.setattr(Path, "rename", in_use)
        stuck = night(books)
    assert (stuck.exit_code, "is not final" in stuck.problems[-1].cause) == (1, True)
    night(books)
    assert not MARCH.exists()


def test_a_file_that_could_not_be_written_comes_the_next_night(books):
    (MARCH / "tax.csv").mkdir(parents=True)
    blocked = night(books, **CLOSING)
    assert (blocked.exit_code, blocked.months) == (1, [])
    assert filed("2026-03", "master")
    (MARCH / "tax.csv").rmdir()
    assert night(books).months == ["2026-03"]


def test_only_the_latest_pack_is_put_back_when_it_is_taken_away(books, inbox):
    count(inbox, "2026-04-30", 50)
    books.import_files(sorted(inbox.iterdir()))
    sign_off(books, "2026-04-30")
    assert night(books).months == ["2026-03", "2026-04"]
    shutil.rmtree(MARCH)
    shutil.rmtree("reports/2026-04")
    assert night(books).months == ["2026-04"]


def test_a_cage_and_its_markers_are_in_it(set_up, inbox):
    room = Room(seed=1, days=2)
    ledger = set_up(room.house())
    for rows in (room.slips, room.table_counts, room.cage_counts):
        ledger.book(rows)
    count(inbox, "2026-04-01", 0)
    night(ledger)
    for day in (*room.days, "2026-04-01"):
        sign_off(ledger, day)
    night(ledger)
    held = {row["holding"]: round(float(row["closing"]) * 100) for row in filed("2026-03", "cage")}
    assert held == {name: room.evenings[room.days[-1]][name] for name in held}
    assert {row["ref"] for row in filed("2026-03", "markers")} == set(room.unpaid[room.days[-1]])
