import pytest

from ledger import Ledger
from tests.ledger.audit.history import book_everything


@pytest.fixture(scope="session")
def everything_archived(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everything")
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        book_everything(ledger, folder)
        ledger.archive(folder / "everything.gz")
    return folder / "everything.gz"


@pytest.fixture
def everything(target, everything_archived):
    """A ledger with every type of event."""
    with Ledger(target, by="Ana") as ledger:
        ledger.restore(everything_archived)
        yield ledger


@pytest.fixture
def keys(tmp_path):
    """The private key and the public one."""
    return Ledger.keygen(tmp_path / "audit")
