"""Numbers that are missing from a series of slips."""

import pytest

from domain.rules.status.slip_gaps import Serial, gaps_in_pad


def missing(**numbers):
    slips = [
        Serial("s#", kind.replace("_", "-"), number, number, f"S{number:03}", "2026-03-01")
        for kind, of_kind in numbers.items()
        for number in of_kind
    ]
    return [gap.detail for gap in gaps_in_pad(slips)]


@pytest.mark.parametrize(
    ("numbers", "gaps"),
    [
        ({"fill": [1, 2, 5]}, ["no slip S003 to S004, after fill S002"]),
        ({"fill": [1, 3], "void_slip": [2]}, []),
        ({"fill": [1, 3], "credit": [2]}, []),  # they share a pad
        ({"fill": [1, 3], "credit": [1, 2]}, ["no slip S002, after fill S001"]),  # they cannot
        ({"fill": [1, 2], "credit": [501, 502]}, []),
    ],
)
def test_gaps(numbers, gaps):
    assert missing(**numbers) == gaps
