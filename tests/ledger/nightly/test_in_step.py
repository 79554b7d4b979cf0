"""Whatever is booked, the folder that a night keeps up equals one written afresh."""

import shutil
from pathlib import Path

import pytest

from ledger import Ledger
from tests.ledger.commands.approvals import staff
from tests.ledger.nightly.nights import CLOSING, COUNTS, PLAY, buy_in, night
from tests.support import SIGNED, run_cli, sign_off


def told(page):
    """A page less the log's position, which any booking moves."""
    parts = (page.status, page.exceptions, page.requests, page.closes, page.counts, page.revenue)
    return repr(parts).encode()


@pytest.fixture(autouse=True)
def _pages_without_the_position(monkeypatch):
    monkeypatch.setattr("ledger.formats.page.page_bytes", told)


def contents(folder):
    files = (path for path in Path(folder).glob("2*/*.[ch]*") if "withdrawn" not in str(path))
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in files}


def assert_in_step(ledger):
    before = contents("reports")
    night(ledger)
    shutil.rmtree("afresh", ignore_errors=True)
    night(ledger, reports="afresh")
    kept, afresh = contents("reports"), contents("afresh")
    assert [name for name in afresh if kept.get(name) != afresh[name]] == []
    assert kept != before


def accept_each(ledger, kind):
    ids = [row["id"] for row in ledger.status() if row["kind"] == kind]
    assert ids
    ledger.accept(ids, **SIGNED)


def test_after_late_entries_acceptances_a_merge_and_a_reopening(sqlite_ledger, three_days):
    ledger = sqlite_ledger
    (three_days / "april.csv").write_text(f"{COUNTS}2026-04-01,CD1,1700,1700,0,0,\n")
    (three_days / "more.csv").write_text(f"{COUNTS}2026-03-04,CD1,1700,1700,,0,\n")
    night(ledger, **CLOSING)
    for day in ("2026-03-04", "2026-04-01"):
        sign_off(ledger, day)
    assert_in_step(ledger)

    late = buy_in("2026-03-02", 10_500, "B9").replace("P1", "P2")
    (three_days / "late.csv").write_text(PLAY + late)
    (three_days / "late-count.csv").write_text(f"{COUNTS}2026-03-04,CD1,,,400,,\n")
    assert_in_step(ledger)
    accept_each(ledger, "late-variance")
    assert_in_step(ledger)
    ledger.merge_players("P2", "P1", **SIGNED)
    assert_in_step(ledger)
    ledger.reverse("merge/p2", **SIGNED)
    assert_in_step(ledger)
    ledger.reopen_day("2026-03-02", **SIGNED)
    assert_in_step(ledger)
    accept_each(ledger, "variance")
    assert_in_step(ledger)


def test_after_a_request_and_its_refusal(inbox):
    staff.hire(run_cli)
    (inbox / "play.csv").write_text(PLAY + buy_in("2026-03-01", 100, "B1"))
    with Ledger("pitledger.db", by="Ana") as ledger:
        night(ledger)
        request = staff.ask(run_cli, "reverse", "--entry", "buy-in/b1", "--reason", "keyed twice")
        assert_in_step(ledger)
        assert run_cli("decline", request, *staff.by("lee"), "--reason", "recount").code == 0
        assert_in_step(ledger)
