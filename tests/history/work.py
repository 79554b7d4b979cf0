"""Counting work instead of timing it: Python's calls, and the steps of SQLite's own machine."""

import sqlite3
import sys
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

_STEPS_A_TICK = 20


@contextmanager
def counted_work():
    """Gives two counters: calls by function, and steps by the function that ran the query."""
    calls, steps, connect = Counter(), Counter(), sqlite3.connect
    asker = None

    def called(frame, event, _):
        nonlocal asker
        if event == "call":
            calls[frame.f_code] += 1
            if "models" in frame.f_code.co_filename or "checking" in frame.f_code.co_filename:
                asker = frame.f_code

    def tick():
        steps[asker] += _STEPS_A_TICK

    def watched(*arguments, **options):
        driver = connect(*arguments, **options)
        driver.set_progress_handler(tick, _STEPS_A_TICK)
        return driver

    with patch("sqlite3.connect", watched):
        sys.setprofile(called)
        try:
            yield calls, steps
        finally:
            sys.setprofile(None)
    del calls[tick.__code__]
