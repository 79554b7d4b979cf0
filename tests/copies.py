"""Ledgers that many tests start from. Each is booked once, and after that its file is copied."""

from pathlib import Path

from ledger import Ledger
from ledger.commands.writing import clock, journal

_FILES = {}


def booked(target, story):
    """A new ledger, after `story(ledger)`. The story may depend on nothing but its ledger."""
    # A test that has put in another login or clock must not be given a copy made without them.
    key = story, journal.login_note, journal.machine_login, clock.read_clock
    is_a_file = "://" not in str(target)
    if is_a_file and key in _FILES:
        Path(target).touch(0o600, exist_ok=False)
        Path(target).write_bytes(_FILES[key])
    else:
        with Ledger(target, by="Ana") as ledger:
            story(ledger)
        if is_a_file:
            _FILES[key] = Path(target).read_bytes()
    return Ledger(target, by="Ana")
