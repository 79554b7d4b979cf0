"""The small archives in tests/fixtures that earlier releases made."""

from contextlib import contextmanager
from datetime import UTC, datetime

from ledger import Ledger
from tests.fixtures.make_waiting_close import make_key
from tests.releases.frozen import clock_running_from
from tests.support import ROOT

_SOON_AFTER = datetime(2026, 12, 31, tzinfo=UTC)


@contextmanager
def restored(name, target):
    with clock_running_from(_SOON_AFTER), Ledger(target, by="Ana") as ledger:
        ledger.restore(ROOT / "tests/fixtures" / name / "archive.gz")
        yield ledger


@contextmanager
def restored_for_lee(name):
    """In the current folder, with the key of its approver."""
    make_key("lee")
    with restored(name, "pitledger.db"), Ledger("pitledger.db", sign_with="lee.key") as lee:
        yield lee
