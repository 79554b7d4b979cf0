"""Tail probabilities against plain enumeration in exact fractions."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.rules.review.chance import chance_of_at_least


def exactly(hits, tries, chance):
    return comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits)


@given(
    hits=st.integers(0, 30),
    groups=st.lists(
        st.tuples(st.integers(0, 14), st.fractions(0, 1, max_denominator=50)), max_size=2
    ),
)
def test_the_tail_is_the_sum_of_every_way_to_reach_it(hits, groups):
    ways = product(*(range(tries + 1) for tries, _ in groups))
    expected = sum(
        prod(exactly(count, *group) for count, group in zip(way, groups, strict=True))
        for way in ways
        if sum(way) >= hits
    )
    found = chance_of_at_least(hits, [(tries, float(chance)) for tries, chance in groups])
    assert found == pytest.approx(float(expected), rel=1e-9, abs=0)


@pytest.mark.parametrize("hits", [2, 30, 150])
def test_a_long_or_tiny_tail_keeps_its_digits(hits):
    expected = 1 - sum(exactly(count, 2000, Fraction(1, 100)) for count in range(hits))
    found = chance_of_at_least(hits, [(2000, 0.01)])
    assert found == pytest.approx(float(expected), rel=1e-9, abs=0)
