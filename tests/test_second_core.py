"""Work done ahead in another process arrives as it would have in this one."""

import subprocess
import sys
from textwrap import dedent

import pytest

from tests.booking.floors import assert_books_match, open_floor
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import PITLEDGER


def run_alone(body):
    """In a process with one thread, which the test runner's is not."""
    script = "import os\nfrom ledger import *\nfrom ledger.second_core import ahead\n" + dedent(
        body
    )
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
