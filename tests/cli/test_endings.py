"""Closed pipes, full disks and signals end a command cleanly."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from ledger import Ledger, Refused
from ledger.files.writing import whole_file
from tests.ledger.log.processes import HOUSE, PLAY, finish, hands_booked, run_process, started
from tests.support import run_cli

REPORT = ("balances", "players")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("ledger") / "pitledger.db"
    with Ledger(path) as ledger:
        ledger.setup(HOUSE)
        ledger.import_files(PLAY)
    with Ledger(path) as ledger:  # kept open, so that a reader need not grow any file of SQLite's
        hands_booked(ledger)
        yield "--db", path


@pytest.mark.parametrize("command", [REPORT, ("events", "--format", "jsonl")])
def test_a_closed_pipe_ends_a_report_in_silence(db, command):
    reading, writing = os.pipe()
    os.close(reading)
    ran = run_process(*db, *command, stdout=writing)
    os.close(writing)
    assert (ran.code, ran.err) == (141, "")


def test_a_full_stdout_is_exit_4(db):
    with Path("/dev/full").open("w") as full:
        ran = run_process(*db, *REPORT, stdout=full)
    assert (ran.code, "no space left on device" in ran.err) == (4, True)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_report_cut_short_on_stdout_is_never_exit_0(db, tmp_path, unbuffered):
    with (tmp_path / "out").open("w") as out:
        details = {"stdout": out, "size_limit": 100, "env": {"PYTHONUNBUFFERED": unbuffered}}
        ran = run_process(*db, *REPORT, "--format", "json", **details)
    assert (ran.code, "file too large" in ran.err) == (4, True)


@pytest.mark.parametrize("name", ["report.csv", "report.xlsx"])
def test_a_report_that_does_not_fit_leaves_the_last_one_whole(db, tmp_path, name):
    report = tmp_path / name
    report.write_text("yesterday's")
    ran = run_process(*db, *REPORT, "--output", report, size_limit=100)
    assert (ran.code, len(ran.err.splitlines())) == (4, 2), ran
    assert (list(tmp_path.iterdir()), report.read_text()) == ([report], "yesterday's")


def test_a_report_cannot_replace_the_ledger(db):
    ran = run_cli(*db, *REPORT, "--output", db[1])
    assert (ran.code, "would destroy it" in ran.err) == (2, True)


def test_a_replaced_file_stays_as_private_as_it_was(tmp_path):
    path = tmp_path / ("é" * 120)
    path.touch(0o600)
    with whole_file(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


def test_a_folder_is_no_place_for_a_report(tmp_path):
    with pytest.raises(Refused, match="is a directory"), whole_file(tmp_path):
        pass


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_while_reading_a_pipe_stores_nothing(db, tmp_path, stop):
    stop, pipe = signal.Signals[stop], tmp_path / "pipe"
    os.mkfifo(pipe)
    with started(*db, "import", pipe) as process, pipe.open("w"):  # opens when it has
        process.send_signal(stop)
        ran = finish(process)
    assert (ran.code, ran.out, ran.err[:8]) == (128 + stop, "", "stopped:")


def test_a_signal_during_copy_rolls_back_and_the_ledger_goes_on(cluster):
    def rows():
        yield from ((99, number, b"") for number in range(20_000))
        raise KeyboardInterrupt

    target = cluster.new_database()
    with Ledger(target) as ledger:
        ledger.setup(HOUSE)
        with pytest.raises(KeyboardInterrupt), ledger._session.db.writing():
            ledger._session.db.insert("tree_nodes", rows())
        assert ledger.import_files(PLAY).hands == 10
    assert cluster.execute("SELECT * FROM tree_nodes WHERE height = 99", target) == []


def test_a_signal_that_a_library_swallows_still_ends_the_command(db):
    script = """
import contextlib, signal, ledger, cli.main
def swallow(*_, **__):
    with contextlib.suppress(BaseException):
        signal.raise_signal(signal.SIGTERM)
ledger.Ledger.rebuild = swallow
cli.main.main()
"""
    ran = subprocess.run([sys.executable, "-c", script, *db, "rebuild"], capture_output=True)
    assert (ran.returncode, ran.stdout, ran.stderr[:8]) == (143, b"", b"stopped:")
