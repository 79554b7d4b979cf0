"""Who may open what pitledger makes. Windows has its own tests."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from ledger import Ledger
from tests.support import EXAMPLE, run_cli

grp = pytest.importorskip("grp")


@pytest.fixture(autouse=True)
def _a_careless_umask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = os.umask(0)
    yield
    os.umask(usual)


def access_to_all_that_is_made():
    """(name, mode, group), taken while the ledger is open, so that its side files are there."""
    Path("inbox").mkdir()
    shutil.copy(EXAMPLE / "play.csv", "inbox")
    Path("inbox/bad.csv").write_text("day,table,drop\n2026-03-03,CD1,abc\n")
    with Ledger(by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        key, _ = Ledger.keygen("night")
        ledger.nightly(reports="new/reports", settle=0, key=key)
        ledger.import_files("inbox/bad.csv", rejects="rejects.csv")
        ledger.export("march.journal")
        ledger.archive("log.gz")
        assert run_cli("report", "html", "--output", "page.html").code == 0
        shutil.rmtree("inbox")
        made = {path.name: path.stat() for path in Path().rglob("*")}
    assert {"pitledger.db-wal", "rejects.csv", "cash.csv", "checkpoints"} <= made.keys()
    del made["night.pub"]
    return [(name, stat.S_IMODE(each.st_mode), each.st_gid) for name, each in made.items()]


def test_everything_is_its_owners_alone():
    assert [name for name, mode, _ in access_to_all_that_is_made() if mode & 0o077] == []


def test_a_named_group_shares_everything_but_a_private_key(monkeypatch):
    mine = [group for group in grp.getgrall() if group.gr_gid in (os.getegid(), *os.getgroups())]
    group = (grp.getgrall() if os.geteuid() == 0 else mine)[-1]
    monkeypatch.setenv("PITLEDGER_GROUP", group.gr_name)
    shared = (0o060, group.gr_gid)
    made = access_to_all_that_is_made()
    assert [name for name, mode, gid in made if (mode & 0o067, gid) != shared] == ["night.key"]


def test_a_mistyped_group_is_refused_and_nothing_is_made(monkeypatch):
    monkeypatch.setenv("PITLEDGER_GROUP", "acounting")
    ran = run_cli("setup", EXAMPLE / "house.toml")
    assert (ran.code, "PITLEDGER_GROUP is acounting" in ran.err) == (2, True)
    assert not [*Path().iterdir()]
