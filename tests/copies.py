"""Ledgers that many tests start from. Each is booked once, and after that its file is copied."""

from pathlib import Path

from ledger import Ledger
from ledger.commands.writing import clock, journal
from tests.support import EXAMPLE

_FILES = {}


def set_up_the_example(ledger):
    ledger.setup(EXAMPLE / "house.toml")


def book_the_example(ledger):
    set_up_the_example(ledger)
    ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])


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
