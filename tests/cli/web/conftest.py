import shutil

import pytest

from ledger import Ledger
from tests.cli.web.helpers import PASSPHRASE, Person, open_desk
from tests.support import EXAMPLE

STAFF = """
[staff.Ana]
key = "ana.pub"
[staff.Lee]
key = "lee.pub"
approves = true
[staff.Kim]
key = "kim.pub"
approves = true
"""


@pytest.fixture(scope="package")
def made(tmp_path_factory):
    """A folder with the example's ledger, the same with staff, and their keys. Kim's is sealed."""
    folder = tmp_path_factory.mktemp("desk")
    with Ledger(folder / "plain.db", by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
    for name in ("ana", "lee", "kim", "stranger"):
        Ledger.keygen(folder / name, passphrase=PASSPHRASE if name == "kim" else None)
    (folder / "house.toml").write_text((EXAMPLE / "house.toml").read_text() + STAFF)
    shutil.copy(folder / "plain.db", folder / "staffed.db")
    with Ledger(folder / "staffed.db", by="Ana") as ledger:
        ledger.setup(folder / "house.toml", reason="keys", approved_by="Lee")
    return folder


@pytest.fixture
def plain(made, tmp_path):
    return shutil.copy(made / "plain.db", tmp_path / "books.db")


@pytest.fixture
def staffed(made, tmp_path):
    return shutil.copy(made / "staffed.db", tmp_path / "books.db")


@pytest.fixture
def books(tmp_path):
    """The same ledger as the desk's, to check it and to change it behind the desk's back."""
    with Ledger(tmp_path / "books.db", by="Max") as ledger:
        yield ledger


@pytest.fixture
def desk(plain, tmp_path):
    return open_desk(plain, tmp_path)


@pytest.fixture
def clerk(desk):
    return Person(desk)
