import shutil
from contextlib import chdir

import pytest

from tests.ledger.commands.approvals.staff import hire
from tests.support import EXAMPLE, run_cli


def _staffed(cli):
    hire(cli)
    assert cli("import", EXAMPLE / "play.csv", EXAMPLE / "counts.csv").code == 0
    return cli


@pytest.fixture
def staffed(cli):
    """The command line of the example's room, with staff."""
    return _staffed(cli)


@pytest.fixture(scope="module")
def _first_desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with chdir(folder):
        _staffed(lambda *arguments: run_cli("--db", "pitledger.db", *arguments))
    return folder


@pytest.fixture
def desk(_first_desk, tmp_path, monkeypatch):
    """The same room as a copied pitledger.db, which is quicker."""
    monkeypatch.chdir(shutil.copytree(_first_desk, tmp_path / "desk"))
    return run_cli
