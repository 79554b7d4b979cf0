import pytest

from ledger import Ledger
from tests.accounting.casino import HOUSE


@pytest.fixture
def set_up(target, tmp_path):
    """Sets the one ledger up, or changes it, from a house file's text."""
    with Ledger(target, by="Ana") as opened:

        def apply(text=HOUSE, **details):
            (tmp_path / "house.toml").write_text(text, encoding="utf-8")
            opened.setup(tmp_path / "house.toml", **details)
            return opened

        yield apply


@pytest.fixture
def room(set_up):
    return set_up()
