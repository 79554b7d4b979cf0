import os
from pathlib import Path

import pytest

from tests.ledger.nightly.nights import CLOSING, PLAY, buy_in, fates, filed, is_clear, night
from tests.support import EXAMPLE, SIGNED


def test_what_a_desktop_leaves_in_the_inbox_stops_no_close(ledger, three_days):
    (three_days / "Desktop.ini").write_text("[.ShellClassInfo]\nIconIndex=4\n", "utf-16")
    for name in ("Thumbs.db", ".DS_Store", "~$play.xlsx", "a.csv\uf03aZone.Identifier"):
        (three_days / name).write_bytes(b"\0\1")
    result = night(ledger, **CLOSING)
    assert (is_clear(result), len(result.files)) == (True, 4)
    assert [notice for notice in result.notices if "2026-03-0" not in notice] == []
    assert [day.closed for day in result.days] == [True] * 3


def test_a_file_copied_over_with_the_same_size_and_date_is_read_again(ledger, inbox):
    path = inbox / "play.csv"
    path.write_text(PLAY + buy_in("2026-03-01", 10, "B1"))
    before = path.stat()
    night(ledger)
    path.write_text(PLAY + buy_in("2026-03-01", 20, "B2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fates(night(ledger)) == [("play.csv", "imported")]
    assert filed("2026-03-01", "tables")[0]["drop"] == "30.00"


@pytest.mark.usefixtures("no_daily_reports")
def test_a_last_row_that_may_be_cut_waits_and_holds_its_day(sqlite_ledger, three_days):
    path = three_days / "0-counts.csv"
    whole = path.read_text()
    path.write_text(whole.removesuffix("0\n"))  # the jackpot of 250 is cut to 25
    first = night(sqlite_ledger, **CLOSING)
    assert (("0-counts.csv", "waiting") in fates(first), first.exit_code) == (True, 1)
    assert [day.closed for day in first.days] == [True, True, False]
    path.write_text(whole)
    second = night(sqlite_ledger, **CLOSING)
    assert (second.files[0].booked.counts, second.days[0].closed) == (1, True)


@pytest.mark.usefixtures("no_daily_reports")
@pytest.mark.parametrize("way_out", ["by hand", "setting"])
def test_a_last_row_that_is_whole(sqlite_ledger, inbox, way_out):
    (path := inbox / "play.csv").write_text(PLAY + buy_in("2026-03-01", 10, "B1").strip())
    assert fates(night(sqlite_ledger)) == [("play.csv", "waiting")]
    if way_out == "setting":
        house = (EXAMPLE / "house.toml").read_text()
        Path("house.toml").write_text(
            house.replace("[casino]", '[casino]\nunended_last_row = "book"')
        )
        sqlite_ledger.setup("house.toml", **SIGNED)
    else:
        sqlite_ledger.import_files(path)
    assert fates(night(sqlite_ledger)) == [("play.csv", "imported")]
    assert len(sqlite_ledger.entries(kind="buy-in")) == 1


@pytest.mark.usefixtures("no_daily_reports")
def test_unbooked_rows_in_a_sub_folder_hold_their_day(sqlite_ledger, three_days):
    (three_days / "done").mkdir()
    (three_days / "done/old.csv").write_text((three_days / "a.csv").read_text())
    (three_days / "done/pit.csv").write_text(PLAY + buy_in("2026-03-02", 5, "B9"))
    result = night(sqlite_ledger, **CLOSING)
    assert fates(result)[4:] == [("done/pit.csv", "refused")]
    assert [day.closed for day in result.days] == [True, False, False]
