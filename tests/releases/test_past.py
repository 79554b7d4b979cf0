"""An earlier release's past moments, before its upgrade and after."""

import random

import pytest

from ledger import Ledger
from ledger.log.databases.schema import FORMAT_VERSION
from tests.ledger.test_past import assert_the_past_is_its_replay
from tests.releases.frozen import RELEASES


@pytest.mark.parametrize(
    ("release", "stored"),
    [*((release, "sqlite") for release in RELEASES), (RELEASES[-1], "postgresql")],
    indirect=True,
    ids=str,
)
def test_any_moment_of_an_upgraded_ledger(release, stored):
    with Ledger(stored.target, schema=stored.schema) as ledger:
        days = [row["day"] for row in ledger.days()]
        if release.version < FORMAT_VERSION:
            assert_the_past_is_its_replay(ledger, days, 1, random.Random(1))
            ledger.rebuild()
        assert_the_past_is_its_replay(ledger, days, 2, random.Random(2))
