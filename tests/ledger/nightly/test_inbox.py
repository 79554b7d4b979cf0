import os

from tests.ledger.nightly.nights import CLOSING, PLAY, buy_in, fates, filed, is_clear, night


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
