"""Everyday commands do no more work on a ledger with a longer closed history."""

import shutil
from datetime import timedelta

import pytest

from benchmarks.room import SIGNED, answer, change_house
from ledger import Ledger
from tests.history.conftest import YESTERDAY
from tests.history.work import counted_work

RECENT = {"first": YESTERDAY - timedelta(30), "last": YESTERDAY - timedelta(1)}
# Some slack is needed: the numbers near a slip's are read, and each month adds a statement.
MOST_STEPS_A_DAY = {"import": 20, "status": 50, "reconcile": 50, "close": 50, "idle": 60}
MOST_STEPS_A_DAY |= {"cage": 40, "markers": 20, "page": 120, "night": 200, "changed": 50}
OLD_DAYS_MORE = 66


def work_of(room, folder):
    shutil.copytree(room, folder)
    inbox, reports = folder / "inbox", folder / "reports"
    with Ledger(folder / "ledger.db", by="Ana") as ledger:
        ledger.nightly(reports=reports)  # it writes the last month's pack
    jobs = {
        "import": lambda ledger: ledger.import_files(sorted(inbox.iterdir())),
        "status": lambda ledger: ledger.status(),
        "reconcile": lambda ledger: ledger.reconcile(YESTERDAY),
        "cage": lambda ledger: ledger.report("cage"),
        "markers": lambda ledger: ledger.report("markers"),
        "page": lambda ledger: ledger.audit_page(**RECENT),
        "close": close_yesterday,
        "night": lambda ledger: ledger.nightly(inbox, reports, settle=0),
        "idle": lambda ledger: ledger.nightly(inbox, reports, settle=0),
        "changed": lambda ledger: ledger.status(),  # after a new setting and a merge
    }
    work = {}
    for name, job in jobs.items():
        with Ledger(folder / "ledger.db", by="Ana") as ledger:
            if name == "close":
                answer(ledger, YESTERDAY)
            elif name == "changed":
                change_house(ledger, folder, "[credit]", "[credit]\nZed = 70")
                slip = {"action": "cash-out", "player": "Ozzy", "amount": 5}
                ledger.book([{"time": f"{YESTERDAY} 15:00", **slip}])
                ledger.merge_players("Ozzy", "Nia", is_new=True, **SIGNED)
        with counted_work() as work[name], Ledger(folder / "ledger.db", by="Ana") as ledger:
            job(ledger)
    return work


def close_yesterday(ledger):
    assert ledger.close_day(YESTERDAY, approved_by="Lee").closed


@pytest.fixture(scope="module")
def work(young_room, old_room, tmp_path_factory):
    # The first run is thrown away, since it also pays for imports.
    folders = (tmp_path_factory.mktemp("work") / "room" for _ in range(3))
    *_, young, old = map(work_of, (young_room, young_room, old_room), folders)
    return young, old


@pytest.mark.parametrize("command", MOST_STEPS_A_DAY)
def test_python_does_no_more(work, command):
    young, old = (each[command][0] for each in work)
    # Each yearly change of settings, and each merge, adds a little.
    assert old.total() < young.total() * 1.1 + 600, (old - young).most_common(5)


@pytest.mark.parametrize("command", MOST_STEPS_A_DAY)
def test_sqlite_reads_no_old_day(work, command):
    young, old = (each[command][1] for each in work)
    grown = (old.total() - young.total()) / OLD_DAYS_MORE
    assert grown < MOST_STEPS_A_DAY[command], (old - young).most_common(5)
