import pytest

from tests.ledger.reading.helpers import Reader


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)
