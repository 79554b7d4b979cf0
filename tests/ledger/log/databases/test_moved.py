"""A SQLite ledger that is moved, deleted or replaced while a program has it open."""

import shutil
from pathlib import Path

import pytest

from ledger import Ledger, Unavailable
from tests.ledger.log.processes import HOUSE, PLAY, assert_holds_the_example, hands_booked
from tests.support import slip

SLIP = [slip("2026-03-02 20:00", "buy-in", 10, "CD1", "P1", "one-more")]
HEADER = "time,table,hand,action,player,amount,ref\n"
MISHAPS = {
    "moved": lambda path, _: path.rename("moved.db"),
    "deleted": lambda path, _: path.unlink(),
    "replaced": lambda path, backup: (path.rename("moved.db"), shutil.copy(backup, path)),
    "overwritten": lambda path, backup: shutil.copy(backup, path),
}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Ledger("backup.db") as ledger:
        ledger.setup(HOUSE)
    return shutil.copy("backup.db", tmp_path / "pitledger.db")


@pytest.mark.parametrize("mishap", ["moved", "deleted", "replaced"])
def test_an_open_ledger_refuses_to_go_on_and_leaves_each_file_whole(path, mishap):
    with Ledger(path) as ledger:
        ledger.import_files(PLAY)
        MISHAPS[mishap](path, "backup.db")
        with pytest.raises(Unavailable, match="moved, deleted or replaced"):
            ledger.book(SLIP)
    if mishap != "deleted":
        assert_holds_the_example("moved.db")
    if mishap == "replaced":
        with Ledger(path) as backup:
            assert (backup.verify().position, hands_booked(backup)) == (backup.position, 0)


def test_a_write_is_not_acknowledged_if_the_ledger_goes_in_the_middle(path):
    with (
        Ledger(path, progress=lambda *_: path.unlink(missing_ok=True)) as ledger,
        pytest.raises(Unavailable, match="moved, deleted or replaced"),
    ):
        ledger.rebuild()


def test_commits_survive_the_deletion_of_the_write_ahead_log(path):
    with Ledger(path) as ledger:
        ledger.import_files(PLAY)
        Path(f"{path}-wal").unlink()
        with pytest.raises(Unavailable):
            ledger.book(SLIP)
    assert_holds_the_example(path)


@pytest.mark.parametrize("has_more_rows", [True, False])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_waiting_feed_stops_with_exit_4(path, mishap, has_more_rows):
    feed = Path("feed.csv")
    feed.write_text(f"{HEADER}2026-03-02 20:00,CD1,,buy-in,P1,10,first\n")
    polls = iter(range(9, 0, -1))

    def stop():
        polls_left = next(polls, 0)
        if polls_left == 3:
            MISHAPS[mishap](path, "backup.db")
            with feed.open("a") as stream:
                stream.write("2026-03-02 20:01,CD1,,buy-in,P1,20,second\n" * has_more_rows)
        return not polls_left

    with Ledger(path) as ledger, pytest.raises(Unavailable, match="moved, deleted or replaced"):
        ledger.follow(feed, stop=stop)
    for file, booked in (("moved.db", ["buy-in/first"]), (path, [])):
        if Path(file).exists():
            with Ledger(file) as ledger:
                ledger.verify()
                assert [row["entry"] for row in ledger.entries()] == booked
