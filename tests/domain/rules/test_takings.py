"""A table's win, and what a counted table posts."""

import pytest

from domain.events import TakingsPosted
from domain.rules.takings import UnratedPlay, takings_to_post
from tests.domain.rules.tables import BLACKJACK, POKER, line


def test_the_win_is_what_came_out_less_what_went_in():
    slips = {"fills": 5000, "credits": 700, "markers": 400, "adjustments": 25}
    day = line(booked=slips, opener=10000, closer=13000, drop=3000)
    assert (day.counted_drop, day.counted_win, day.gross_revenue) == (3400, 2075, 2075)


@pytest.mark.parametrize("missing", ["opener", "closer", "drop"])
def test_the_win_is_unknown_without_any_one_count_and_the_books_stand_in(missing):
    cells = {"opener": 100, "closer": 90, "drop": 50}
    del cells[missing]
    day = line(booked={"win": 7}, **cells)
    assert (day.counted_win, day.gross_revenue, day.taxable) == (None, None, 7)


def test_a_game_that_the_house_does_not_bank_earns_only_its_fees():
    assert line(POKER, opener=1000, closer=500, drop=450, fees=80).gross_revenue == 80


@pytest.mark.parametrize(
    ("table", "posted", "variances", "is_final", "change"),
    [
        (BLACKJACK, {}, {"tray": -3600, "drop": 5300}, False, {"drop": 5300, "win": 1700}),
        # A fill of 1,000 comes after the count.
        (BLACKJACK, {"drop": 5300, "win": 1700}, {"tray": -1000, "drop": 0}, False, {"win": -1000}),
        (BLACKJACK, {"drop": 5300, "win": 1700}, {"tray": 0, "drop": 0}, False, None),
        # The count was reversed.
        (BLACKJACK, {"drop": 5300, "win": 1700}, {}, False, {"drop": -5300, "win": -1700}),
        # The win waits for the drop, until the close.
        (BLACKJACK, {}, {"tray": -2100}, False, None),
        (BLACKJACK, {}, {"tray": -2100}, True, {"win": -2100}),
        # A box or a jackpot that holds less than its slips is short, and is not play.
        (BLACKJACK, {}, {"tray": 50, "drop": -100, "jackpot": -5}, False, {"win": 50}),
        (POKER, {}, {"tray": -500, "drop": 450, "fees": 80}, False, {"drop": 450, "fees": 80}),
    ],
)
def test_a_counted_table_posts_only_the_change(table, posted, variances, is_final, change):
    event = takings_to_post(table, UnratedPlay(**posted), variances, is_final=is_final)
    assert event == (change and TakingsPosted(**change))
