import shutil
import subprocess
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ledger import Ledger, Unavailable
from ledger.files.lock import only_run
from tests.ledger.nightly.nights import (
    CLOSING,
    PLAY,
    buy_in,
    fates,
    filed,
    is_clear,
    night,
    snapshot,
)
from tests.projections.reports.casino import columns
from tests.support import EXAMPLE, ON_BOTH, PITLEDGER, SIGNED, WITH_LOGINS, run_cli, run_sql

pytestmark = WITH_LOGINS

pytestmark = pytest.mark.usefixtures("no_pages")


def test_the_example_from_the_command_line(ledger, cli, inbox):
    for name in ("play.csv", "counts.csv"):
        shutil.copy(EXAMPLE / name, inbox)
    ran = cli("nightly", "--settle", "0", "--report-format", "xlsx", "--report-format", "table")
    assert ran.code == 1
    lines = ran.out.splitlines()
    assert lines[:3] == [
        "play.csv: booked 10 hands, 7 slips; raised 1 finding.",
        "counts.csv: booked 3 counts.",
        f"Verified {ledger.position} new events, up to position {ledger.position}.",
    ]
    assert "Wrote the reports of 2 days between 2026-03-01 and 2026-03-02 in reports." in lines
    assert "2026-03-01 CD1 variance: the fees count is short: counted 4.00" in ran.out
    assert "1 variance, 1 open finding, 1 silent table" in ran.out
    written = {path.name for path in Path("reports/2026-03-01").iterdir()}
    assert written >= {"master.xlsx", "master.txt", "reconciliation.txt", "audit.html"}
    again = cli("nightly", "--format", "json", "--report-format", "xlsx").json
    assert (again["exit_code"], again["known_files"], again["reported"]) == (1, 2, [])
    assert again["days"][0]["variances"] == 1


@ON_BOTH
def test_it_catches_up_closes_signs_and_is_harmless_to_repeat(ledger, three_days):
    private, public = Ledger.keygen("night")
    untouched = snapshot(three_days)
    first = night(ledger, key=private, **CLOSING)
    assert [name for name, _ in fates(first)] == ["c.csv", "b.csv", "a.csv", "0-counts.csv"]
    assert (is_clear(first), [day.closed for day in first.days]) == (True, [True] * 3)
    assert filed("2026-03-03", "master")[0]["approved_by"] == ""  # Lee only gave the instruction
    signed = ledger.verify(checkpoint=first.checkpoint, key=public)
    assert signed.checkpoints == (ledger.position,) == (first.verified,)

    reports = snapshot(Path("reports"))
    again = night(ledger, key=private, **CLOSING)
    assert (is_clear(again), again.files, again.known_files, again.verified) == (True, [], 4, 0)
    assert (again.position, again.checkpoint) == (first.position, first.checkpoint)
    assert (snapshot(Path("reports")), snapshot(three_days)) == (reports, untouched)


def test_a_bad_file_holds_back_only_the_closes_that_it_might_touch(ledger, three_days):
    (three_days / "bad.csv").write_text(PLAY + buy_in("2026-03-02", "1O0", "B9"))
    for ignored in (".hidden", "next.csv.part", "night.key"):
        (three_days / ignored).write_text("not a log")
    result = night(ledger, **CLOSING)
    assert [status for _, status in fates(result)].count("imported") == 4
    assert [(each.name, each.problems[0].line) for each in result.files if each.problems] == [
        ("bad.csv", 2)
    ]
    assert (result.exit_code, [day.closed for day in result.days]) == (1, [True, False, False])
    assert fates(night(ledger)) == [("bad.csv", "refused")]
    (three_days / "bad.csv").write_text(PLAY + buy_in("2026-03-02", "100", "B2"))
    mended = night(ledger, **CLOSING)
    assert (is_clear(mended), [day.closed for day in mended.days]) == (True, [True, True])


def test_closing_stops_at_the_first_day_that_needs_a_person(ledger, three_days):
    (three_days / "extra.csv").write_text(PLAY + buy_in("2026-03-02", 7, "B7"))
    result = night(ledger, **CLOSING)
    assert [(day.closed, day.needs_person) for day in result.days] == [
        *((True, False), (False, True), (False, False))
    ]
    assert result.exit_code == 1


def test_today_is_left_until_it_has_finished(ledger, inbox):
    now = datetime.now(UTC).isoformat(timespec="seconds")
    (inbox / "now.csv").write_text(f"{PLAY}{now},CD1,,buy-in,P1,5,,B1\n")
    result = night(ledger, **CLOSING)
    assert (is_clear(result), fates(result)) == (True, [("now.csv", "imported")])
    assert (result.days, result.reported) == ([], [])


def test_a_growing_file_is_left_for_next_time(ledger, inbox, monkeypatch):
    growing, done = inbox / "growing.csv", inbox / "done.csv"
    growing.write_text(PLAY)
    done.write_text(PLAY)

    def write_meanwhile(_):  # in place of the pause, so that nothing hangs on timing
        with growing.open("a") as stream:
            stream.write(buy_in("2026-03-01", 1, ""))
        if done.read_text() == PLAY:
            done.write_text(PLAY + buy_in("2026-03-01", 50, "B1"))

    with monkeypatch.context() as patch:
        patch.setattr("ledger.nightly.inbox.sleep", write_meanwhile)
        assert fates(night(ledger)) == [("done.csv", "imported"), ("growing.csv", "growing")]
    assert filed("2026-03-01", "tables")[0]["drop"] == "50.00"
    assert fates(night(ledger)) == [("growing.csv", "imported")]
    assert filed("2026-03-01", "tables")[0]["drop"] == "53.00"


def test_reports_follow_reversals_and_late_entries(ledger, three_days):
    night(ledger)
    ledger.close_day("2026-03-01", approved_by="Lee")
    assert night(ledger).reported == ["2026-03-01", "2026-03-02", "2026-03-03"]
    ledger.reverse("buy-in/b3", **SIGNED)
    ledger.reverse("count/cd1/2026-03-03", **SIGNED)
    assert night(ledger).reported == ["2026-03-03"]
    assert [row["table"] for row in filed("2026-03-03", "master")] == ["DY1"]

    closed = filed("2026-03-01", "master")
    (three_days / "late.csv").write_text(PLAY + buy_in("2026-03-01", 2900, "B8"))
    assert "2026-03-01 has rows to review in these reports: cash" in night(ledger).notices
    assert filed("2026-03-01", "cash")[0]["amount"] == "3000.00"
    assert filed("2026-03-01", "master") == closed
    assert filed("2026-03-02", "exceptions")[0]["kind"] == "late-entry"
    Path("reports/2026-03-02/master.csv").unlink()
    assert night(ledger).reported == ["2026-03-02"]


def test_without_a_readable_memory_all_is_done_again_and_nothing_twice(ledger, three_days):
    night(ledger)
    Path("reports/.nightly.json").write_text('{"position": "x"')
    result = night(ledger)
    assert [file.booked.events for file in result.files] == [0] * 4
    assert "is unreadable" in result.notices[0]


def test_damage_outranks_a_bad_file_and_nothing_is_signed(ledger, three_days, target, cli):
    ledger.import_files(three_days / "c.csv")
    run_sql(target, "UPDATE postings SET cents = cents + 1")
    (three_days / "bad.csv").write_text("junk")
    private, _ = Ledger.keygen("night")
    ran = cli(
        "nightly", "--settle=0", "--key", private, "--close", "--approved-by=Lee", "--format=json"
    )
    assert (ran.code, ran.json["exit_code"], ran.json["checkpoint"]) == (3, 3, None)
    assert not [*Path("reports").glob("[!.]*")]
    assert set(columns(ledger.days(), "status")) == {("open",)}


def test_bad_usage_is_refused_before_anything_is_stored(ledger, three_days, cli):
    position = ledger.position
    for options, message in (
        (["--close", "--approved-by", "ana", "--by", "Ana"], "cannot approve their own work"),
        (["--inbox", "nowhere"], "nowhere: there is no such folder"),
        (["--key", "missing.key"], "missing.key"),
        (["--reports", "inbox/a.csv"], "a.csv"),
        (["--settle", "-1"], "--settle cannot be -1"),
    ):
        ran = cli("nightly", *options)
        assert (ran.code, message in ran.err) == (2, True), ran.err
    assert run_cli("--db", "none.db", "nightly").code == 2
    assert (ledger.position, Path("reports").exists()) == (position, False)


def test_a_second_run_waits_for_the_first(ledger, three_days, target):
    Path("reports").mkdir()
    waiting, results = threading.Event(), []
    with Ledger(target, by="Ana", notify=lambda _: waiting.set()) as patient:
        second = threading.Thread(target=lambda: results.append(night(patient)))
        with only_run(Path("reports"), "nightly", 0, print):
            with Ledger(target, wait=0) as hasty, pytest.raises(Unavailable, match="another night"):
                night(hasty)
            second.start()
            assert waiting.wait(60)
            assert not ledger.entries().rows
        second.join()
    assert (is_clear(results[0]), len(results[0].files)) == (True, 4)


def test_a_killed_run_is_finished_by_the_next(ledger, three_days, target):
    command = [*PITLEDGER, "--db", target, "nightly", "--settle=0", "--close", "--approved-by=Lee"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not Path("reports/2026-03-01").exists() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    Path("reports/2026-03-01/.master.csv.0000.part").touch()
    Path("reports/.nightly.json").unlink(missing_ok=True)  # in case the kill came too late
    assert is_clear(night(ledger, **CLOSING))
    drops = [filed(f"2026-03-0{n}", "master")[0]["drop"] for n in (1, 2, 3)]
    assert (drops, ledger.balances("tables").totals["drop"]) == (["100.00"] * 3, 300)
    assert not [*Path("reports").rglob("*.part")]
