"""What every command shares: finding the ledger, usage errors, formats and safe text."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import EXAMPLE, ON_BOTH, PITLEDGER, hand, run_cli


def test_the_ledger_is_db_then_the_variable_then_the_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    house = EXAMPLE / "house.toml"
    run_cli("setup", house)
    monkeypatch.setenv("PITLEDGER_DB", "variable.db")
    run_cli("setup", house)
    run_cli("--db", "before.db", "setup", house)
    run_cli("setup", house, "--db", "after.db")
    assert {path.stem for path in tmp_path.iterdir()} == {
        "pitledger",
        "variable",
        "before",
        "after",
    }


@pytest.mark.parametrize("command", ["balances players", "import x.csv", "rebuild", "verify"])
@ON_BOTH
def test_no_other_command_creates_a_ledger(cli, target, command):
    ran = cli(*command.split())
    assert (ran.code, "there is no ledger here" in ran.err) == (2, True)
    assert not Path(target).exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("balance players", "did you mean balances?"),
        ("balances people", "See: pitledger balances --help"),
        ("balances players --day 1/3/26", "'1/3/26' is not a day"),
        ("balances players --day 2026-03-01 --to 2026-03-02", "a day and a range"),
        ("balances players --from 2026-03-02 --to 2026-03-01", "Swap --from and --to"),
        ("balances players --as-of yesterday", "neither a position nor a time"),
        ("balances players --output nowhere/x.csv", "no such file or directory"),
        ("balances players --wait nan", "--wait cannot be nan"),
        ("balances players --db=", "--db is empty"),
        ("findings --table DY2", "did you mean DY1?"),
        ("reverse DY1 1 --reason r --approved-by Lee", "not clear what to reverse"),
        ("reverse DY1 1 --day 2026-03-01", "missing option '--reason'"),
        ("resolve --reason r --approved-by Lee", "not clear which findings"),
    ],
)
def test_bad_usage_is_refused_in_the_usual_shape(example, cli, command, message):
    ran = cli(*command.split())
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("error: ")
    assert message in ran.err


def test_the_output_files_name_chooses_its_format(example, cli):
    assert cli("balances", "jackpots", "--output", "j.CSV") == (0, "", "")
    assert Path("j.CSV").read_text("utf-8-sig").splitlines()[1].startswith("DY1,250.00,16.00,")


def test_no_report_is_written_over_a_key(example, cli):
    cli("keygen", "audit")
    key = Path("audit.key").rename("renamed").read_bytes()
    assert cli("balances", "players", "--output", "renamed").code == 2
    assert Path("renamed").read_bytes() == key


def test_a_checkpoint_survives_being_mailed(example, cli):
    cli("keygen", "audit")
    cli("checkpoint", "--key", "audit.key", "--output", "signed")
    Path("mailed").write_text(Path("signed").read_text("utf-8") + "\n", "utf-8-sig", newline="\r\n")
    assert cli("verify", "--checkpoint", "mailed", "--key", "audit.pub").code == 0


def test_the_writers_name_is_recorded(example, cli):
    cli("resolve", "--table", "DY1", "--reason", "seen", "--approved-by", "Lee", "--by", "Kim")
    assert "Resolved by Kim: seen" in cli("findings").out


@pytest.mark.parametrize("command", ["findings", "balances players", "entries", "events"])
def test_an_escape_in_an_id_never_reaches_the_terminal(ledger, cli, command):
    # The reader drops ESC from an id. The one-character form of ESC [ is left for the screen.
    rows = hand("CD1", "7\x1b[2J\x9b2J", "2026-03-01 20:00", "ante P 5; end")
    rows[0]["player"] = "P\x1b]0;x\x07\x9b2J\nQ"
    ledger.book(rows)
    ran = cli(*command.split())
    assert "\\x9b" in ran.out or "%9b" in ran.out
    assert not {"\x1b", "\x07", "\x9b"} & set(ran.out)


@pytest.mark.parametrize("command", ["balances players", "reconcile --day 2026-03-01", "findings"])
def test_everyday_reports_load_no_heavy_library(example, target, command):
    program = [sys.executable, "-X", "importtime", *PITLEDGER[1:]]
    ran = subprocess.run([*program, "--db", target, *command.split()], capture_output=True)
    loaded = {line.split()[-1] for line in ran.stderr.decode().splitlines()}
    assert b"DY1" in ran.stdout or b"P1" in ran.stdout
    assert "click" in loaded
    assert not loaded & {"cryptography", "eventsourcing", "jinja2", "psycopg", "pydantic", "rich"}
    assert not loaded & {"cheroot", "flask", "werkzeug"}
    assert not loaded & {
        "ledger.audit.results",
        "projections.reports.entries.hand_story",
        "multiprocessing",
    }
