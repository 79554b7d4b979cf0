"""A period's gross revenue, its comparison with another, and the hold alert."""

from fractions import Fraction
from random import Random

import pytest

from domain.calendar import Period
from domain.house.casino import Controls
from domain.rules.revenue.gross_revenue import (
    Earnings,
    added,
    counted_only,
    earnings_of,
    split_change,
)
from domain.rules.revenue.hold import Took, base_hold, base_periods, hold_alert
from tests.domain.rules.tables import line

COUNTED = line(name="day", opener=1000, closer=1000, drop=5000, booked={"win": 5000, "drop": 5000})
UNCOUNTED = line(name="swing", booked={"win": 40, "drop": 300})


@pytest.mark.parametrize(
    ("is_closed", "revenue", "master"),
    [(False, (None, None), (None, None, 5040)), (True, (5040, 5300), (5000, 5000, 40))],
)
def test_the_books_stand_in_for_a_count_once_the_day_is_closed(is_closed, revenue, master):
    whole = added(earnings_of(one, is_closed=is_closed) for one in (COUNTED, UNCOUNTED))
    assert (whole.gross_revenue, whole.counted_drop, whole.uncounted) == (*revenue, 1)
    assert counted_only([COUNTED, UNCOUNTED], is_closed=is_closed) == master


@pytest.mark.parametrize(
    ("before", "now", "parts"),
    [
        ((2000, 10000), (3000, 15000), (1000, 0)),
        ((2000, 10000), (1500, 10000), (0, -500)),
        ((2000, 10000), (1800, 12000), (400, -600)),
        ((0, 0), (700, 3000), (700, 0)),  # a new table
        ((700, 3000), (0, 0), (-700, 0)),  # a retired one
        ((80, 0), (90, 0), (0, 10)),
        ((None, None), (90, 100), None),
    ],
)
def test_a_change_comes_from_drop_and_from_hold(before, now, parts):
    assert split_change(Earnings(*before), Earnings(*now)) == parts


def test_the_two_parts_add_up_to_the_cent():
    rng = Random(1)
    for _ in range(300):
        before, now = (Earnings(rng.randint(-999, 9999), rng.randint(0, 30)) for _ in range(2))
        assert sum(split_change(before, now)) == now.gross_revenue - before.gross_revenue


def test_the_base_is_last_years_hold_and_in_a_first_year_this_years_so_far():
    last_year, so_far = base_periods(Period("2026-07-01", "2026-07-31"))
    assert (last_year, so_far.last) == (Period("2025-01-01", "2025-12-31"), "2026-06-30")

    def base(*past):
        return base_hold(Controls(), "BJ1", "blackjack", past)

    assert base(Took(20, 100), Took(50, 200)) == Fraction(1, 5)
    assert base(Took(0, 0), Took(30, 100)) == Fraction(3, 10)
    assert base(Took(0, 0), Took(0, 0)) is None


@pytest.mark.parametrize(
    ("month", "is_out"), [((230, 1000), False), ((231, 1000), True), ((5, 0), None)]
)
def test_a_hold_more_than_three_points_from_its_base_raises_an_alert(month, is_out):
    assert hold_alert(Controls(), "BJ1", Took(*month), Fraction(1, 5)).is_out is is_out
