"""A shared fund's counts, and its roll-forward. Amounts are in cents."""

import pytest

from domain.house.casino import Casino
from domain.house.funds import Fund
from domain.house.house import House, Table
from domain.problems import Refused
from domain.rules.counts import PlaceShift
from domain.rules.jackpots.funds import (
    FundFacts,
    FundPlace,
    cells_to_keep,
    fund_checks,
    fund_takings,
)
from domain.rules.jackpots.paying import Balance
from domain.rules.jackpots.roll_forward import (
    PlayPosting,
    RollForwardLine,
    contribution,
    rolled_forward,
)

DAY = "2026-03-02"
HOUSE = House(
    Casino(timezone="UTC"),
    {
        "dy1": Table("DY1", "dynamite", {}, has_jackpot=True),
        "bj1": Table("BJ1", "blackjack", {}, has_jackpot=True, opens_logged=False),
    },
    funds={"big": Fund("Big", tables={"DY1": DAY})},
)


def checks(meter, reserve, **facts):
    places = (
        FundPlace(opening, [PlaceShift(None, *shift)]) for opening, *shift in (meter, reserve)
    )
    return {check.name: check.status for check in fund_checks(FundFacts("Big", *places, **facts))}


def test_a_reserve_is_due_a_count_only_if_it_is_used():
    assert checks((100, 20, 120), (0, 0, None)) == {"jackpot": "ok"}
    assert checks((100, 20, 110), (5, 0, None)) == {"jackpot": "short", "reserve": "not-counted"}


def test_a_count_that_the_books_were_made_from_is_not_called_ok():
    found = checks((100, 20, 120), (5, 0, 4), has_counted_tables=True)
    assert found == {"jackpot": "unchecked", "reserve": "short"}


@pytest.mark.parametrize(
    ("posted", "variances", "change"),
    [
        (Balance(), {"jackpot": 80, "reserve": 20}, (100, 20)),
        (Balance(80, 20), {"jackpot": -8, "reserve": -2}, (-10, -2)),  # a logged hand came later
        (Balance(80, 20), {}, (-100, -20)),  # the count was reversed
        (Balance(), {"jackpot": -50, "reserve": 0}, None),  # short, which the close posts
    ],
)
def test_what_a_count_shows_of_play_at_counted_tables(posted, variances, change):
    event = fund_takings("Big", posted, variances)
    assert (event and (event.amount, event.reserved)) == change


def test_a_fund_is_counted_in_its_own_row_from_the_day_that_a_table_joins():
    row = {"closer": 900, "jackpot": 0, "reserve": 0}
    assert cells_to_keep(HOUSE, "DY1", "2026-03-01", row) == {"closer": 900, "jackpot": 0}
    assert cells_to_keep(HOUSE, "DY1", DAY, row) == {"closer": 900}
    with pytest.raises(Refused, match="count the fund once, in a row whose table is Big"):
        cells_to_keep(HOUSE, "DY1", DAY, {"jackpot": 5})
    with pytest.raises(Refused, match="Big is a jackpot fund, and has no closer"):
        cells_to_keep(HOUSE, "Big", DAY, row)


@pytest.mark.parametrize(
    ("opening", "rows"),
    [(0, [("contributions", 700), ("award", 200)]), (500, [("award", 0), ("contributions", 700)])],
)
def test_counted_contributions_come_before_an_award_that_needed_them(opening, rows):
    ends = "2026-03-03T05:59:59+00:00"
    counted = PlayPosting("jackpot:BJ1", "takings/bj1", "takings", DAY, "BJ1", None, ends, 700)
    award = RollForwardLine("BJ1", DAY, f"{DAY} {DAY}T20:00", "award", "BJ1", Balance(-500))
    lines = rolled_forward(HOUSE, Balance(opening), [award, contribution(HOUSE, counted)])
    assert [(line.movement, left.meter) for line, left in lines] == rows
