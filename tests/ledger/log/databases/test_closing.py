"""Nothing is ever written outside its transaction, whoever closes the ledger and when."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger import Ledger, Unavailable
from tests.ledger.log.processes import PLAY, assert_holds_the_example, hands_booked
from tests.support import ON_BOTH, run_sql


@ON_BOTH
def test_closing_waits_for_another_threads_write(example, target):
    is_inside, is_closed = threading.Event(), threading.Event()
    closed_meanwhile = []

    def linger(*_):
        if not is_inside.is_set():
            is_inside.set()
            closed_meanwhile.append(is_closed.wait(0.2))

    with ThreadPoolExecutor(1) as pool:
        with Ledger(target, progress=linger) as shared:
            job = pool.submit(shared.rebuild)
            is_inside.wait()
        is_closed.set()
    assert closed_meanwhile == [False]
    assert job.result() == example.verify().position


@ON_BOTH
def test_closing_from_a_callback_takes_effect_when_the_call_ends(ledger, target):
    closing = Ledger(target, progress=lambda *_: closing.close())
    closing.import_files(PLAY)
    assert closing.rebuild() == ledger.verify().position
    assert closing._session.db._driver is None
    assert_holds_the_example(target)


@ON_BOTH
def test_no_statement_runs_outside_a_transaction(ledger, target):
    stray, before = "UPDATE log_head SET position = 0", ledger.position
    with pytest.raises(Unavailable, match="ended early"):
        ledger._session.db.execute(stray)
    with pytest.raises(Unavailable, match="ended early"), ledger._session.db.writing():  # noqa: PT012
        ledger._session.db.execute("ROLLBACK")  # as SQLite does by itself when a disk is full
        ledger._session.db.execute(stray)
    assert run_sql(target, "SELECT position FROM log_head") == [(before,)]
    assert hands_booked(ledger) == 0
