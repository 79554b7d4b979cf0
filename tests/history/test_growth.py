"""Everyday commands do no more work on a ledger with a longer closed history."""

import shutil
from datetime import timedelta

import pytest

from benchmarks.room import answer
from ledger import Ledger
from tests.history.conftest import YESTERDAY
from tests.history.work import counted_work

RECENT = {"first": YESTERDAY - timedelta(30), "last": YESTERDAY - timedelta(1)}
# Balances are still summed from each month's totals, and each debtor's from their slips.
MOST_STEPS_A_DAY = {"import": 80, "status": 120, "reconcile": 120, "close": 250, "idle": 300}
MOST_STEPS_A_DAY |= {"cage": 450, "markers": 120, "page": 1800, "night": 3600}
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
    }
    work = {}
    for name, job in jobs.items():
        with counted_work() as work[name], Ledger(folder / "ledger.db", by="Ana") as ledger:
            job(ledger)
        if name == "page":
            with Ledger(folder / "ledger.db", by="Ana") as ledger:
                answer(ledger, YESTERDAY)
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
