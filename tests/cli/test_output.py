"""Where --output goes, and what it will not replace."""

import json
import os
import shutil
from pathlib import Path

import pytest

from ledger import Ledger, Refused
from ledger.frontend import REPORTS
from tests.copies import book_the_example, booked
from tests.support import run_cli

EXAMPLE = Path(__file__).parents[2] / "example"
DAY = "2026-03-01"


@pytest.fixture(autouse=True)
def _the_example(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    booked("pitledger.db", book_the_example, monkeypatch).close()


@pytest.mark.parametrize(
    ("command", "name", "what"),
    [
        ("balances players --output", "play.csv", "play log"),
        ("report master --output", "counts.csv", "count sheet"),
        ("export --format hledger --output", "house.toml", "house file"),
        ("simulate --hands 3 --output", "play.csv", "play log"),
        ("simulate --hands 3 --output s.csv --counts", "counts.csv", "count sheet"),
        ("simulate --hands 3 --output s.csv --planted", "play.csv", "play log"),
        ("report html --output", "play.csv", "play log"),
        ("import counts.csv --keep-going --rejects", "play.csv", "play log"),
        ("archive", "play.csv", "play log"),
    ],
)
def test_no_input_is_overwritten(command, name, what):
    ran = run_cli(*command.split(), name)
    assert (ran.code, f"{name}: this is a {what}" in ran.err) == (2, True)
    assert Path(name).read_bytes() == (EXAMPLE / name).read_bytes()


def test_a_log_in_a_vendors_words_and_encoding_is_known_too():
    with Path("house.toml").open("a") as house:
        house.write('[columns]\n"Wann" = "time"\n"Was" = "action"\n')
    ran = run_cli("setup", "house.toml", "--reason", "a vendor", "--approved-by", "Lee")
    assert ran.code == 0, ran.err
    Path("v.csv").write_text(
        "Wann;table;hand;Was;player;amount\n2026-03-05 12:00;CD1;1;ante;P1;5\n", "utf-16"
    )
    assert "this is a play log" in run_cli("days", "--output", "v.csv").err


def test_whatever_we_wrote_may_be_written_again():
    reports = [f"report {name}" for name, kind in REPORTS.items() if kind.section]
    others = ["balances tables", "balances jackpots", "entries", "events", "findings", "days"]
    others += [f"reconcile --day {DAY}", f"hand DY1 3 --day {DAY}", "export --format csv"]
    commands = [
        command.replace("statement", "statement --table DY1") for command in reports + others
    ]
    written = [(command, "a.csv") for command in [*commands, "simulate --hands 3", "days"]]
    written += [("report master", "a.xlsx"), ("events", "a.jsonl"), ("events", "a.json")] * 2
    for command, name in written:
        assert "destroy" not in run_cli(*command.split(), "--output", name).err, command


def test_a_report_may_be_written_again_on_a_disk_that_keeps_whole_seconds():
    for command in [
        *(f"report {name}" for name, kind in REPORTS.items() if kind.section),
        "events",
    ]:
        for name in ("a.csv", "a.xlsx")[: 1 + ("master" in command)]:
            if not run_cli(*command.split(), "--output", name).code:
                os.utime(name, (1e9, 1e9))
                assert run_cli("days", "--output", name).code == 0, command


def test_a_simulations_own_sheets_may_be_dealt_again_and_no_real_one():
    def simulate(log, counts):
        sheets = ("--counts", counts, "--planted", "p.csv", "--variances", 1)
        return run_cli("simulate", "--hands", 2, "--output", log, *sheets).code

    assert [simulate(log, "c.csv") for log in ("s.csv", "s.csv", "t.csv")] == [0, 0, 0]
    assert simulate("s.csv", "counts.csv") == 2


def test_rejects_replace_earlier_rejects_and_no_sheet_beside_them():
    Path("bad.csv").write_text("day,table,drop\n2026-03-03,CD1,abc\n")
    command = ("import", "bad.csv", "--keep-going", "--rejects", "march.csv")
    assert [run_cli(*command).code for _ in range(2)] == [1, 1]
    assert "file of rejected rows" in run_cli("days", "--output", "march.csv").err
    shutil.copy("counts.csv", "march-counts.csv")
    assert "march-counts.csv: this is a count sheet" in run_cli(*command).err


@pytest.mark.parametrize("command", ["archive", "checkpoint --key k.key --output"])
def test_evidence_is_replaced_only_by_its_own_kind(command):
    run_cli("keygen", "k")
    assert [run_cli(*command.split(), "kept").code for _ in range(2)] == [0, 0]
    kept = Path("kept").read_bytes()
    assert run_cli("days", "--output", "kept").code == 2
    assert Path("kept").read_bytes() == kept


def test_a_dash_is_standard_output_and_nothing_else_is_said_into_it():
    assert run_cli("days", "--output", "-").out == run_cli("days").out
    page = run_cli("report", "html", "--output", "-")
    assert page.out.rstrip().endswith("</html>")
    log = run_cli("simulate", "--hands", 2, "--output", "-", "--format", "json")
    assert len(log.out.splitlines()) == json.loads(log.err)["rows"] + 1
    assert not Path("-").exists()


def test_a_position_may_be_typed_as_it_is_printed():
    run_cli("simulate", "--hands", 40, "--output", "s.csv")
    run_cli("import", "s.csv")
    ran = run_cli("balances", "tables", "--as-of", "1,000")
    assert (ran.code, ran.out) == (0, run_cli("balances", "tables", "--as-of", "1000").out)
    assert run_cli("balances", "tables", "--as-of", "1,00").code == 2


def test_a_sheet_with_notes_of_its_own_and_a_report_that_was_edited_are_inputs():
    Path("own.csv").write_text("day,table,drop,box,seal,remark\n2026-03-03,CD1,5,7,A1,ok\n")
    run_cli("simulate", "--hands", 2, "--output", "s.csv")
    Path("s.csv").write_bytes(Path("s.csv").read_bytes())
    assert [run_cli("days", "--output", name).code for name in ("own.csv", "s.csv")] == [2, 2]


def test_python_writes_the_same_files_under_the_same_rule():
    with Ledger() as ledger:
        ledger.save(ledger.report("master"), "master.csv")
        with pytest.raises(Refused, match="count sheet"):
            ledger.save(ledger.report("master"), "counts.csv")
        with pytest.raises(Refused, match="play log"):
            ledger.export("play.csv")
    assert Path("master.csv").read_text() == run_cli("report", "master", "--format", "csv").out
