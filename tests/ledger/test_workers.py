"""Work done ahead in another process arrives as it would have in this one."""

import json
import os
import signal
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.ledger.audit.tampering import drop_triggers, edit_state, edited, leaves_in, rewrite
from tests.ledger.commands.floors import assert_books_match, open_floor
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import ON_BOTH, PITLEDGER

METHODS = pytest.mark.parametrize("method", ["fork", "spawn"])
WORK = """
import os, time
from ledger import Problem, Refused
def three_then_refuse():
    yield from range(3)
    raise Refused(Problem("cause", "remedy"), unlisted=2)
def process():
    while True:
        yield os.getpid()
        time.sleep(0.05)
def die():
    yield os._exit(9)
"""


def script(folder, method, body):
    """A user's program with no main guard, in a process with one thread."""
    (folder / "work.py").write_text(WORK)
    start = f"""
        import multiprocessing, os, work
        from ledger import *
        from ledger.workers import ahead
        os.sched_getaffinity = lambda _: (0, 1)
        multiprocessing.set_start_method({method!r})
    """
    (folder / "script.py").write_text(dedent(start) + dedent(body))
    return [sys.executable, "-u", folder / "script.py"]


def run_alone(folder, method, body, **options):
    done = subprocess.run(script(folder, method, body), capture_output=True, text=True, **options)
    assert done.stderr == ""
    return done.stdout.splitlines()


@METHODS
def test_items_come_in_order_then_the_error_and_the_script_runs_once(tmp_path, method):
    body = """
        print("started")
        try:
            with ahead(work.three_then_refuse) as items:
                for item in items:
                    print(item)
        except Refused as error:
            print(error, error.unlisted)
        try:
            with ahead(work.die) as items:
                next(items)
        except Unavailable as error:
            print(error.problems[0].cause)
        with ahead(work.process) as items:
            print(next(items) != os.getpid())
        print(multiprocessing.active_children())
    """
    assert run_alone(tmp_path, method, body) == [
        "started",
        "0",
        "1",
        "2",
        "cause. remedy 2",
        "a helper process was ended early",
        "True",
        "[]",
    ]


def test_work_stays_in_a_program_that_has_threads(tmp_path):
    body = """
        import threading, time
        threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
        with ahead(work.process) as items:
            print(next(items) == os.getpid())
    """
    assert run_alone(tmp_path, "fork", body) == ["True"]


@METHODS
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_worker_ends_quietly_with_its_parent(tmp_path, method, stop):
    body = """
        import contextlib, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        with contextlib.suppress(KeyboardInterrupt), ahead(work.process) as items:
            for item in items:
                print(item)
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(script(tmp_path, method, body), start_new_session=True, **pipes) as ran:
        assert int(ran.stdout.readline()) != ran.pid
        send = os.killpg if stop == "SIGINT" else os.kill  # Ctrl-C reaches them all
        send(ran.pid, signal.Signals[stop])
        _, said = ran.communicate(timeout=30)  # an orphan would hold the pipes open
        assert b"Traceback" not in said


@pytest.mark.parametrize("is_piped", [False, True])
def test_spawned_workers_give_the_models_books(tmp_path, is_piped):
    floor, log, target = deal_floor(7, 120), tmp_path / "play.csv", str(tmp_path / "books.db")
    log.write_text(floor.csv_text())
    body = f"""
        from ledger.commands.importing import importing
        from ledger.log.rehashing import ranges
        importing._BYTES_WORTH_A_WORKER, ranges.RANGE_EVENTS = 1000, 1000  # as if it were large
        with Ledger({target!r}) as ledger:
            ledger.import_files({"-" if is_piped else str(log)!r})
            if not {is_piped}:  # where the rows came from makes no difference to these
                ledger.rebuild()
                assert ledger.verify().notices == ()
    """
    with open_floor(target, floor, tmp_path) as ledger:
        assert run_alone(tmp_path, "spawn", body, input=log.read_text()) == []
        assert_books_match(ledger, books(floor))


@ON_BOTH
def test_a_large_import_gives_the_models_books(target, tmp_path):
    floor, log = deal_floor(7, 900, mistakes=0.05), tmp_path / "play.csv"
    log.write_text(floor.csv_text())
    with open_floor(target, floor, tmp_path) as ledger:
        for command in (["import", log], ["rebuild"], ["verify", "--format", "json"]):
            ran = subprocess.run(
                [*PITLEDGER, "--db", target, *command], check=True, capture_output=True
            )
        assert json.loads(ran.stdout)["notices"] == []  # each trigger is back after a bulk insert
        assert_books_match(ledger, books(floor))


def test_the_first_damage_in_a_long_log_is_the_one_reported(target, tmp_path):
    floor, log = deal_floor(7, 500, style="mixed"), tmp_path / "play.csv"
    log.write_text(floor.csv_text())
    with open_floor(target, floor, tmp_path) as ledger:
        ledger.import_files(log)

    def refusal_of(command):
        ran = subprocess.run([*PITLEDGER, "--db", target, command], capture_output=True, text=True)
        assert ran.returncode == 3
        return ran.stderr

    leaves = leaves_in(target)
    antes = [n for n, leaf in enumerate(leaves, 1) if b"\tAntePlaced/" in leaf]
    early, late = next(n for n in antes if n > 2_000), antes[-1]
    assert late > 8_000
    drop_triggers(target)
    edit_state(target, late, b'"amount":', b'"amount":1')
    for command in ("verify", "rebuild"):
        assert f"damaged at position {late} " in refusal_of(command)
    rewrite(target, edited(leaves, early, b'"amount":', b'"sum":'))
    edit_state(target, late, b'"amount":', b'"amount":1')
    for command in ("verify", "rebuild"):
        assert f"damaged at position {early} " in refusal_of(command)
