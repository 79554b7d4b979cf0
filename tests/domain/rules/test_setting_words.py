from dataclasses import fields

import pytest

from domain.house.casino import Controls
from domain.house.house_file import read_house
from domain.rules.house_changes.settings import value_in_words

NUMBERS = [each.name for each in fields(Controls) if isinstance(each.default, int)]


@pytest.mark.parametrize("key", NUMBERS)
def test_a_control_is_told_as_the_number_that_was_typed(key):
    house, _ = read_house({"casino": {"timezone": "UTC"}, "controls": {key: 20}})
    stored = getattr(house.casino.controls, key)
    assert value_in_words(("controls", key), stored) in ("20", "20.00")
