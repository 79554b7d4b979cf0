"""A ledger in which release 2 left a request of each kind waiting."""

import pytest

from tests.releases.archives import restored_for_lee
from tests.support import hand, refused


@pytest.fixture
def lee(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with restored_for_lee("waiting_requests") as ledger:
        yield ledger


def test_each_can_be_approved_and_the_hands_are_booked_as_they_were_signed(lee):
    rebook, *others, reopen = (row["id"] for row in lee.requests())
    assert lee.approve(reopen, dry_run=True).summary == "Reopened 2026-03-01."
    assert lee.approve(rebook).summary.count("Brought back hand/") == 7
    assert len(lee.approve(others).each) == 10
    verified = lee.verify(rerule=True)
    assert verified.differences.rows == []
    assert "were held to the rules of the release" in verified.notices[-1]


def test_a_hand_whose_award_has_since_grown_is_refused(lee):
    lee.book(hand("DY2", 90, "2026-03-03 19:00", "jackpot-bet B 1; ante B 5; fold B; end"))
    with refused(lee, "the figures have changed since Ana made request R1"):
        lee.approve("R1")
