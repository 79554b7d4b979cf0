"""A ledger that release 2 kept without strict controls, with a close that waits for approval."""

import pytest

from tests.releases.archives import restored_for_lee
from tests.support import run_cli


@pytest.fixture(autouse=True)
def _ledger(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with restored_for_lee("waiting_close"):
        yield


def test_its_closed_day_stays_closed_and_its_request_can_be_approved():
    def listed(command, name):
        rows = run_cli(command, "--to", "2026-03-02", "--format", "json").json
        return [row[name] for row in rows]

    assert listed("days", "status") == ["closed", "open"]
    left_by_the_close = ["finding", "slip-gap"]
    assert listed("status", "kind") == [
        "finding",
        "late-entry",
        "slip-gap",
        "not-counted",
        "request",
    ]

    assert run_cli("approve", "R2", "--sign-with", "lee.key").code == 0
    assert listed("days", "status") == ["closed", "closed"]
    assert listed("status", "kind") == left_by_the_close
    assert run_cli("verify", "--rerule").code == 0
