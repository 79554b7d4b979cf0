"""A ledger in which release 2 left late counts unposted, and requests that rest on that."""

import pytest

from tests.fixtures.make_waiting_late_count import book_counts, book_fills
from tests.releases.archives import restored_for_lee
from tests.support import refused, variances


@pytest.fixture
def lee(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with restored_for_lee("waiting_late_count") as ledger:
        yield ledger


def test_accepting_a_late_count_spoils_no_other_request(lee):
    for number in range(1, 7):
        lee.approve(f"R{number}")
    assert variances(lee, "2026-03-02") == {"CD1 opener": "-100.00", "cage cash": "-40.00"}


def test_the_close_posts_what_was_signed_for_once_the_late_counts_are_accepted(lee):
    lee.approve(["R1", "R2"])
    lee.decline(["R3", "R4", "R5", "R6", "R8"])
    assert lee.approve("R7").over_short == -140


def test_a_house_file_that_turned_strict_off_can_be_approved(lee):
    assert lee.approve("R8").summary == "Changed the settings of Late."


def test_a_late_slip_takes_the_row_away_and_the_approver_is_told_to_decline(lee):
    credit = {"table": "CD1", "hand": "", "action": "credit", "player": "", "amount": "100"}
    lee.book([credit | {"time": "2026-03-01 21:00"}])
    assert "CD1 opener" not in variances(lee, "2026-03-02")
    for told in ("the row has gone", "To end it: decline('R3'"):
        with refused(lee, told):
            lee.approve("R3")
    assert lee.decline("R3").summary == "Declined R3. Nothing was booked."


def test_later_days_with_the_same_round_slips_are_booked(lee):
    for day in ("2026-03-03", "2026-03-04"):
        book_fills(lee, day)
        book_counts(lee, day, "2900", "3900", "7000")
        assert len(lee.entries(day=day)) == 4
