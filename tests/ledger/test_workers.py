"""Work done ahead in another process arrives as it would have in this one."""

import subprocess
import sys
from textwrap import dedent

import pytest

from tests.ledger.audit.tampering import drop_triggers, edit_state, edited, leaves_in, rewrite
from tests.ledger.booking.floors import assert_books_match, open_floor
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import PITLEDGER


def run_alone(body):
    """In a process with one thread, which the test runner's is not."""
    script = "import os\nfrom ledger import *\nfrom ledger.second_core import *\n" + dedent(body)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.splitlines()


@pytest.mark.parametrize("worthwhile", [True, False])
def test_items_come_in_order_and_then_the_error(worthwhile):
    lines = run_alone(f"""
        def work():
            yield from range(3)
            raise Refused(Problem("cause", "remedy"), unlisted=2)
        try:
            with ahead(work(), worthwhile={worthwhile}) as items:
                for item in items:
                    print(item)
        except Refused as error:
            print(error, error.unlisted)
    """)
    assert lines == ["0", "1", "2", "cause. remedy 2"]


@pytest.mark.parametrize("worthwhile", [True, False])
def test_inputs_larger_than_the_pipes_are_answered_before_their_own_error(worthwhile):
    lines = run_alone(f"""
        def doubled(received):
            return (it * 2 for it in received)
        def inputs():
            yield from (bytes(3_000_000 * n) for n in range(4))
            raise KeyError(lambda: "an error that cannot be pickled")
        try:
            with through(doubled, inputs(), worthwhile={worthwhile}) as answers:
                for answer in answers:
                    print(len(answer) // 1_000_000)
        except KeyError:
            print("then the error")
    """)
    assert lines == ["0", "6", "12", "18", "then the error"]


def test_a_helper_that_dies_is_reported():
    lines = run_alone("""
        import itertools
        os.sched_getaffinity = lambda _: {0, 1}
        try:
            with through(lambda got: (os._exit(9) for _ in got), itertools.count()) as answers:
                next(answers)
        except Unavailable as error:
            print(error.problems[0].cause)
    """)
    assert lines == ["a helper process was ended early"]


def test_nothing_is_forked_beside_a_thread_that_threading_does_not_know():
    lines = run_alone("""
        import _thread, time
        _thread.start_new_thread(time.sleep, (60,))
        with ahead(os.getpid() for _ in "x") as items:
            print(list(items) == [os.getpid()])
    """)
    assert lines == ["True"]


def test_no_process_is_left_when_the_consumer_stops_early():
    lines = run_alone("""
        import itertools
        with ahead(itertools.count()) as items:
            print(next(items))
        try:
            os.wait()
        except ChildProcessError:
            print("none left")
    """)
    assert lines == ["0", "none left"]


def test_a_large_import_gives_the_models_books(target, tmp_path):
    floor, log = deal_floor(7, 900, mistakes=0.05), tmp_path / "play.csv"
    log.write_text(floor.csv_text())
    with open_floor(target, floor, tmp_path) as ledger:
        for command in (["import", log], ["rebuild"], ["verify"]):
            subprocess.run([*PITLEDGER, "--db", target, *command], check=True, capture_output=True)
        assert_books_match(ledger, books(floor))
        assert ledger.verify().notices == ()  # every trigger is in place after a bulk insert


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
