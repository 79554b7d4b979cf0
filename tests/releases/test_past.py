"""An earlier release's past moments, before its upgrade and after."""

import random

from ledger import Ledger
from tests.ledger.test_past import assert_the_past_is_its_replay


def test_any_moment_of_an_upgraded_ledger(stored):
    with Ledger(stored.target, schema=stored.schema) as ledger:
        days = [row["day"] for row in ledger.days()]
        assert_the_past_is_its_replay(ledger, days, 1, random.Random(1))
        ledger.rebuild()
        assert_the_past_is_its_replay(ledger, days, 2, random.Random(2))
