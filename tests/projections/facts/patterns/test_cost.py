"""Looking for patterns must not take more work as closed history grows."""

import sqlite3

from domain.calendar import Period, add_days
from ledger import Ledger
from projections.status.patterns import open_cases
from projections.status.survey import Survey
from tests.projections.facts.patterns.conftest import YoungRoom
from tests.projections.status.month import overpaid_hand
from tests.support import SIGNED

LAST = "2026-06-20"


def work_after(days_closed, folder, monkeypatch):
    """SQLite's own steps, in hundreds, for a last day that sets nearly every rule going."""
    connections, connect, steps = [], sqlite3.connect, []
    monkeypatch.setattr(
        sqlite3, "connect", lambda *a, **k: connections.append(connect(*a, **k)) or connections[-1]
    )
    folder.mkdir()
    days = [add_days(LAST, -back) for back in range(days_closed, -1, -1)]
    slips = ("cash-out,P1,9900", "buy-in,P2,6000", "cash-out,P2,6000,check", "promotion,P3,599")
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        room = YoungRoom(ledger, folder).set_up()
        room.slips(*(f"{day} 20:00,{slip}" for day in days for slip in slips))
        ledger.book(row for day in days for row in overpaid_hand(1, f"{day} 12:00"))
        room.counts(*(f"{day},BJ1,20000,20000,500,,Max,Max" for day in days))
        room.counts(*(f"{day},CD1,2000,1985,0,1" for day in days))
        ids = [row["id"] for row in ledger.status(last=days[-2])]
        ledger.close_day(days[-2], accept=ids, through=True, **SIGNED)
    connections.clear()
    with Ledger(folder / "pitledger.db") as ledger, ledger._session.books() as books:
        survey = Survey(books, Period(), "2026-07-01")
        for day in survey.open_days:  # status has these already
            survey.checks(day)
        connections[-1].set_progress_handler(lambda: steps.append(1), 100)
        list(open_cases(survey))
    return len(steps)


def test_twice_the_history_takes_no_more_work(tmp_path, monkeypatch):
    short, long = (work_after(days, tmp_path / str(days), monkeypatch) for days in (32, 64))
    assert 100 < long <= short * 1.05
