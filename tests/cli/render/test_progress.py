import io
import threading
from contextlib import redirect_stderr

import pytest

from cli.render import progress
from cli.render.progress import progress_bar
from tests.ledger.formats.samples import Terminal


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setenv("TERM", "xterm")
    return now


def test_quick_work_draws_nothing(clock):
    with redirect_stderr(Terminal()) as terminal, progress_bar("Importing") as update:
        clock[0] = 0.4
        update(1, 2)
    assert terminal.shown() == ""


def test_a_log_file_gets_no_bar(clock):
    with redirect_stderr(io.StringIO()) as log, progress_bar("Importing") as update:
        clock[0] = 60
        update(1, 2)
    assert log.getvalue() == ""


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_slow_work_draws_a_bar_without_a_thread_and_erases_it(clock, encoding):
    threads = threading.active_count()
    with redirect_stderr(Terminal(encoding)) as terminal, progress_bar("[/b] é.csv") as update:
        for done, total in [(1, 0), (1, 4), (3, 4)]:
            clock[0] += 1
            update(done, total)
        assert threading.active_count() == threads
    assert all(part in terminal.shown() for part in ("[/b]", "25%", "75%"))
    assert terminal.shown().endswith("\x1b[2K")
