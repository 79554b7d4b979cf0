"""Two rooms with the same last two months. One has three times the other's older history."""

import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from benchmarks.room import SIGNED, Room, days_to, pretend_reported
from ledger import Ledger

YESTERDAY = datetime.now(UTC).date() - timedelta(1)
# Longer ago than any rule looks back, so that only a search of all history reads these days.
# They are all in one year, whatever today is, so both rooms have as many years' totals.
LONG_AGO = date(YESTERDAY.year - 2, 8, 28)


def _room(folder, old_days):
    days = days_to(LONG_AGO, old_days) + days_to(YESTERDAY - timedelta(1), 35)
    with Ledger(folder / "ledger.db", by="Ana") as ledger:
        room = Room(ledger, folder)
        # Booked first, so that a search from this slip's position on would read all of history.
        ledger.book(
            [{"time": "2199-03-01 12:00", "action": "cash-out", "player": "Bo", "amount": 5}]
        )
        room.trade(days[:-1])
        ledger.merge_players("P19", "P18", **SIGNED)  # so that both rooms have a merge
        room.trade(days[-1:])
        pretend_reported(ledger, folder / "reports", days)
        (folder / "inbox").mkdir()
        room.write_sheets([YESTERDAY], folder / "inbox")
    return folder


@pytest.fixture(scope="package")
def young_room(tmp_path_factory):
    return _room(tmp_path_factory.mktemp("young"), 33)


@pytest.fixture(scope="package")
def old_room(tmp_path_factory):
    return _room(tmp_path_factory.mktemp("old"), 99)


@pytest.fixture
def closed(young_room, tmp_path):
    """A copy, closed up to the day before yesterday, with yesterday's files booked."""
    with Ledger(shutil.copy(young_room / "ledger.db", tmp_path), by="Ana") as ledger:
        ledger.import_files(sorted((young_room / "inbox").iterdir()))
        yield ledger
