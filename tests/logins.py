"""Fixtures for the machine's login, which a write notes where it differs from the typed name."""

import pytest

from domain.rules.review.authorship import login_note

JOURNAL = "ledger.commands.writing.journal"


@pytest.fixture(scope="session", autouse=True)
def _everyone_uses_their_own_login():
    """So that positions in the log do not depend on who runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(f"{JOURNAL}.login_note", lambda *_: None)
        yield


@pytest.fixture(scope="module")
def noting_logins():
    """For a module marked WITH_LOGINS, whose writes note the real login, as a user's writes do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(f"{JOURNAL}.login_note", login_note)
        yield


@pytest.fixture
def log_in(monkeypatch):
    """Call it with the machine's login for the writes that follow."""

    def log_in_as(name):
        monkeypatch.setattr(f"{JOURNAL}.login_note", login_note)
        monkeypatch.setattr(f"{JOURNAL}.machine_login", lambda: name)

    return log_in_as
