"""Ledgers that many tests start from. Each is booked once, and after that its file is copied."""

from pathlib import Path

from ledger import Ledger
from ledger.commands.writing import clock, journal

_FILES = {}


def booked(target, story, monkeypatch):
    """A new ledger, after `story(ledger)`. The story may depend on nothing but its ledger."""
    key = story, journal.login_note, clock.read_clock  # a whole module may have replaced these
    # Whatever else a test has replaced might change what is stored, so it books its own.
    may_copy = "://" not in str(target) and not monkeypatch._setattr
    if may_copy and key in _FILES:
        Path(target).touch(0o600, exist_ok=False)
        Path(target).write_bytes(_FILES[key])
    else:
        with Ledger(target, by="Ana") as ledger:
            story(ledger)
        if may_copy:
            _FILES[key] = Path(target).read_bytes()
    return Ledger(target, by="Ana")
