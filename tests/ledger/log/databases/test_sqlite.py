"""The ledger as a file: who may read it, and what else --db might be pointing at."""

import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from ledger import Ledger, Unavailable
from ledger.log.databases import sqlite
from ledger.log.databases.sqlite_file import file_uri
from tests.faults.victim import Blow, run_victim
from tests.ledger.log.processes import HOUSE, PLAY, UNPRIVILEGED, hands_booked, run_process
from tests.support import EXAMPLE, run_cli, run_sql, slip


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pitledger.db"


@pytest.fixture
def booked(path):
    with Ledger(path) as ledger:
        ledger.setup(HOUSE)
        ledger.import_files(PLAY)
    return path


def as_stranger(path, *arguments):
    return run_process("--db", path, *arguments, under=UNPRIVILEGED)


@pytest.mark.parametrize("is_touched", [False, True])
def test_a_new_ledger_and_its_companions_are_the_owners_only(path, is_touched):
    usual = os.umask(0)
    try:
        if is_touched:
            path.touch()
        with Ledger(path) as ledger:
            ledger.setup(HOUSE)
            modes = {each.name: stat.S_IMODE(each.stat().st_mode) for each in path.parent.iterdir()}
    finally:
        os.umask(usual)
    assert modes == {f"pitledger.db{suffix}": 0o600 for suffix in ("", "-wal", "-shm")}


def test_commits_reach_the_disk(booked):
    with Ledger(booked) as ledger, ledger._session.db.writing():
        settings = [
            ledger._session.db.value(f"PRAGMA {each}") for each in ("journal_mode", "synchronous")
        ]
    assert settings == ["wal", 2]  # 2 is FULL


def test_what_is_not_a_ledger_is_refused_and_left_alone(tmp_path):
    text, other = tmp_path / "play.csv", tmp_path / "other.db"
    text.write_bytes(PLAY.read_bytes())
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE mine (x)")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    for target, command, cause in (
        (text, ["verify"], "this file is not a ledger"),
        (text, ["setup", HOUSE], "this file is not a ledger"),
        (other, ["import", PLAY], "there is no ledger here"),
        (other, ["setup", HOUSE], "holds something else"),
        (tmp_path, ["findings"], "this is a folder"),
        (tmp_path, ["setup", HOUSE], "this is a folder"),
        (tmp_path / "typo.db", ["import", PLAY], "there is no ledger here"),
        (tmp_path / "no/such.db", ["setup", HOUSE], "no such file or directory"),
    ):
        ran = run_cli("--db", target, *command)
        assert (ran.code, cause in ran.err) == (2, True), ran
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_an_odd_file_name_is_taken_as_it_is(tmp_path):
    path = tmp_path / "a b?mode=ro#%41 é.db"
    assert run_cli("--db", path, "setup", HOUSE).code == 0
    assert list(tmp_path.iterdir()) == [path]


def test_a_first_setup_or_restore_that_fails_leaves_no_file(path, booked, tmp_path):
    archive, folder = tmp_path / "log.archive", tmp_path / "new"
    run_cli("--db", booked, "archive", archive)
    archive.write_bytes(archive.read_bytes()[:-40])
    folder.mkdir()
    new = ("--db", folder / "pitledger.db")
    assert run_cli(*new, "setup", HOUSE, "--from", "soon").code == 2
    assert run_cli(*new, "restore", archive).code in (2, 3)
    assert run_victim(*new, "setup", HOUSE, blow=Blow("SIGINT")).code == 130
    assert run_victim(*new, "setup", HOUSE, file_size_limit=40_000).code == 4
    assert list(folder.iterdir()) == []


def test_a_setup_that_was_killed_can_be_run_again(path):
    assert run_victim("--db", path, "setup", HOUSE, blow=Blow("kill")).code < 0
    assert "there is no ledger here" in run_cli("--db", path, "findings").err
    assert run_cli("--db", path, "setup", HOUSE).code == 0


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o400, 0o700), (0o600, 0o500)])
def test_a_read_only_ledger_serves_reports_and_gains_no_files(booked, file_mode, folder_mode):
    booked.chmod(file_mode)
    booked.parent.chmod(folder_mode)
    assert as_stranger(booked, "verify").code == 0
    refused = as_stranger(booked, "rebuild")
    assert (refused.code, "read-only for you" in refused.err) == (2, True), refused
    assert list(booked.parent.iterdir()) == [booked]


def test_a_read_only_reader_sees_what_a_live_writer_has_committed(path):
    with Ledger(path) as writer:
        writer.setup(HOUSE)
        writer.import_files(PLAY)
        for file in path.parent.iterdir():
            file.chmod(0o400)
        path.parent.chmod(0o500)
        ran = as_stranger(path, "balances", "tables", "--format", "json")
    assert [row["hands"] for row in ran.json] == [3, 6]


def test_a_ledger_that_may_not_be_read_says_so(booked):
    booked.chmod(0)
    ran = as_stranger(booked, "findings")
    assert (ran.code, "permission denied" in ran.err) == (2, True)


def test_a_reader_without_locks_notices_a_write_under_it(path, monkeypatch):
    run_cli("--db", path, "setup", HOUSE)
    monkeypatch.setattr(os, "access", lambda _, mode: mode == os.R_OK)  # in this process alone
    with Ledger(path) as reader:
        with pytest.raises(Unavailable, match="written to while"), reader._session.db.reading():
            assert run_victim("--db", path, "import", PLAY).code == 0
        assert hands_booked(reader) == 9


def test_a_newer_format_is_refused(booked):
    run_sql(str(booked), "UPDATE log_head SET format_version = format_version + 1")
    for command in ("findings", "rebuild"):
        ran = run_cli("--db", booked, command)
        assert (ran.code, "Upgrade pitledger" in ran.err) == (2, True)


def test_a_sqlite_that_is_too_old_is_refused(booked, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    ran = run_cli("--db", booked, "findings")
    assert (ran.code, "SQLite 3.34.1, and pitledger needs 3.35" in ran.err) == (2, True)


def test_the_write_ahead_log_is_folded_in_only_under_the_writers_lock(path, monkeypatch):
    """Before SQLite 3.51.3, a checkpoint that overlaps another's commit can lose it."""
    connect, was_locked = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint(" in statement:
            with closing(connect(path, timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                    was_locked.append(False)
                except sqlite3.OperationalError:
                    was_locked.append(True)

    def watched(*arguments, **details):
        driver = connect(*arguments, **details)
        driver.set_trace_callback(try_to_write)
        return driver

    monkeypatch.setattr(sqlite3, "connect", watched)
    monkeypatch.setattr(sqlite, "_MOST_WAL_BYTES", 300_000)
    with Ledger(path) as ledger:
        ledger.setup(HOUSE)
        for number in range(40):
            ledger.book([slip("2026-03-02 20:00", "buy-in", 10, "CD1", "P1", f"r{number}")])
            assert Path(f"{path}-wal").stat().st_size < 600_000
        with ledger._session.db.reading():
            assert ledger._session.db.value("PRAGMA wal_autocheckpoint") == 0
    assert set(was_locked) == {True}


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\office\books\pit 1.db", "file:////office/books/pit%201.db"),
        (r"C:\books\pit#1.db", "file:///C:/books/pit%231.db"),
    ],
)
def test_a_windows_path_becomes_a_uri_with_no_host(path, uri):
    assert file_uri(PureWindowsPath(path)) == uri


def test_on_a_share_everyone_takes_turns_and_no_memory_is_shared(path, monkeypatch):
    monkeypatch.setattr(sqlite, "is_on_share", lambda _: True)

    def clerk(name):
        with Ledger(path) as ledger:
            for number in range(5):
                ledger.book(
                    [slip("2026-03-02 20:00", "buy-in", 10, "CD1", name, f"{name}{number}")]
                )
                ledger.balances("players")
                assert not Path(f"{path}-shm").exists()

    with Ledger(path) as ledger, ThreadPoolExecutor(3) as pool:
        ledger.setup(HOUSE)
        list(pool.map(clerk, "ABC"))
        assert [row["buy_ins"] for row in ledger.balances("players")] == [50, 50, 50]
        ledger.verify()
        with ledger._session.db.reading():
            assert run_cli("--db", path, "--wait", "0", "findings").code == 4
    assert list(path.parent.iterdir()) == [path]


def test_an_administrators_trigger_is_not_called_damage(booked):
    frozen = "BEGIN SELECT RAISE(ABORT, 'frozen for the audit'); END"
    run_sql(str(booked), f"CREATE TRIGGER frozen BEFORE UPDATE ON log_head {frozen}")
    ran = run_cli("--db", booked, "import", EXAMPLE / "counts.csv")
    assert (ran.code, "frozen for the audit" in ran.err, "backup" in ran.err) == (4, True, False)
