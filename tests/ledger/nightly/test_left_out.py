"""A file that the night's job could not book is never forgotten."""

import pytest

from ledger import Ledger
from tests.ledger.nightly.nights import CLOSING, PLAY, buy_in, night
from tests.support import ON_BOTH, SIGNED, refused

pytestmark = pytest.mark.usefixtures("no_daily_reports")
WINDOW = "time,action,player,amount,ref,signed_by\n2026-03-01 12:00,cash-out,Ann,6000,{},{}\n"


def rows(ledger: Ledger, kind="unbooked-file"):
    return [row for row in ledger.status() if row["kind"] == kind]


@ON_BOTH
def test_a_second_windows_slip_holds_the_day_though_the_inbox_is_cleared(ledger, three_days):
    for signer in ("Kim", "Lou"):
        (three_days / f"{signer}.csv").write_text(WINDOW.format("", signer))
    night(ledger, **CLOSING)
    position = ledger.position
    night(ledger, **CLOSING)
    assert ledger.position == position
    (three_days / "Lou.csv").unlink()
    assert not any(day.closed for day in night(ledger, **CLOSING).days)
    with refused(ledger, "cannot be closed with 1 file not booked"):
        ledger.close_day("2026-03-01", accept_variances=True, **SIGNED)

    mended = three_days.parent / "Lou.csv"
    mended.write_text(WINDOW.format("C2", "Lou"))
    ledger.import_files(mended)
    [form] = rows(ledger, "worklist")
    assert (rows(ledger), form["amount"]) == ([], 12_000)
    assert not ledger.verify().differences


@pytest.mark.parametrize("bad", [PLAY + buy_in("2026-03-01", "ten", "B1"), "no header\n"])
def test_the_next_nights_file_of_the_same_name_does_not_hide_it(ledger, inbox, bad):
    (inbox / "play.csv").write_text(bad)
    night(ledger)
    [row] = rows(ledger)
    (inbox / "play.csv").write_text(PLAY + buy_in("2199-03-02", 10, "B2"))
    night(ledger)
    assert row["id"] in [each["id"] for each in rows(ledger)]
    ledger.accept([row["id"]], **SIGNED)
    assert rows(ledger) == []


def test_a_file_from_a_sub_folder_is_known_when_it_is_moved_up(ledger, inbox):
    (inbox / "pit").mkdir()
    (inbox / "pit/play.csv").write_text(PLAY + buy_in("2026-03-01", 10, "B1"))
    night(ledger)
    assert [row["day"] for row in rows(ledger)] == ["2026-03-01"]
    (inbox / "pit/play.csv").rename(inbox / "pit.csv")
    night(ledger)
    assert rows(ledger) == []


def test_a_row_that_waits_for_its_line_break_is_listed_until_it_is_booked(ledger, inbox):
    cut = "time,table,action,amount\n2026-03-01 12:00,CD1,fill,125"
    for text, listed in ((cut, 1), (cut + "0", 1), (cut + "00\n", 0)):
        (inbox / "fills.csv").write_text(text)
        night(ledger)
        assert len(rows(ledger)) == listed
