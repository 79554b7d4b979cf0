"""The rules on one patron's cash and chips: what is seen, and what comes near and is not."""

from datetime import UTC, datetime, time

import pytest
from msgspec.structs import replace

from domain.calendar import Calendar, Period
from domain.house.casino import Controls
from domain.rules.patterns.chip_walking import chip_walking
from domain.rules.patterns.minimal_play import minimal_play
from domain.rules.patterns.patrons import Patron, PatronSlip, Room
from domain.rules.patterns.sightings import Clue
from domain.rules.patterns.structuring import structuring

ROOM = Room(
    Calendar(UTC, time(6)),
    lambda _: Controls(),
    "2026-12-01",
    lambda _: True,
    lambda _: 0,
    lambda _: 0,
)


def slip(when, kind, dollars, tender="cash", table=None):
    at = datetime.fromisoformat(f"2026-{when if ':' in when else f'{when} 20:00'}Z")
    day, clue = ROOM.calendar.gaming_day(at), f"{kind}/{when}"
    return PatronSlip(
        Clue(clue, day, day, round(dollars * 100)), kind, tender, at, table, table == "BJ1"
    )


def seen(rule, *slips, wagered=0, **room):
    patron = Patron("P1", sorted(slips, key=lambda one: one.at), lambda _: wagered * 100)
    found = rule(patron, replace(ROOM, **room), Period())
    return [(sighting.day[5:], sighting.cents // 100) for sighting in found]


@pytest.mark.parametrize(
    ("amounts", "first_seen"),
    [
        ([9900, 9900], None),
        ([9900, 9000, 10000], "03-03"),  # a report is due only above 10,000
        ([9900, 9900, 10000.01], None),
        ([8000, 8500, 8900], None),
        ([8000, 8500, 8900, 8000], "03-04"),
        ([7500] * 5, None),
        ([7500, 7000, 9900, 7200, 8000, 7900], "03-06"),
        ([9900, 50, 9900, 4000, 9900], "03-05"),
        ([15000, 6000, 12000, 9500, 9500, 9500], None),  # a high roller's days are of every size
    ],
)
def test_days_just_under_the_currency_report(amounts, first_seen):
    slips = (slip(f"03-0{day}", "cash-out", one) for day, one in enumerate(amounts, start=1))
    assert next((day for day, _ in seen(structuring, *slips)), None) == first_seen


def test_a_day_s_slips_are_added_up_and_the_two_directions_are_not():
    halves = [slip(f"03-0{day} {hour}:00", "cash-out", 4900) for day in "123" for hour in (12, 20)]
    assert seen(structuring, *halves) == [("03-03", 29400)]
    assert not seen(
        structuring, *(replace(one, kind="buy-in") for one in halves[::2]), *halves[1::2]
    )


def test_structuring_follows_the_house_s_threshold_and_forgets_after_thirty_days():
    slips = [slip(day, "cash-out", 2900) for day in ("03-01", "03-15", "03-30", "04-20")]
    lower = Controls(currency_report=3000_00)
    assert seen(structuring, *slips, controls_on=lambda _: lower) == [("03-30", 8700)]


@pytest.mark.parametrize(
    ("before", "second", "is_seen"),
    [
        ("05:50", 6000, True),
        ("03:59", 6000, False),
        ("05:50", 4000, False),
        ("05:50", 11000, False),
    ],
)
def test_cash_split_across_the_day_s_end(before, second, is_seen):
    slips = slip(f"03-02 {before}", "buy-in", 6000), slip("03-02 06:10", "buy-in", second)
    assert seen(structuring, *slips) == [("03-02", 12000)] * is_seen


def test_minimal_play_needs_cash_in_a_check_out_and_play_that_can_be_seen():
    cash, check = slip("03-01", "buy-in", 8000), slip("03-02", "cash-out", 7900, "check")
    assert seen(minimal_play, cash, check, wagered=790) == [("03-02", 7900)]
    assert not seen(minimal_play, cash, check, wagered=791)
    assert not seen(minimal_play, cash, check, logs_play_on=lambda _: False)
    assert not seen(minimal_play, slip("03-01", "buy-in", 8000, table="BJ1"), check)
    assert not seen(minimal_play, slip("03-01", "buy-in", 8000, "check"), check)
    assert not seen(minimal_play, cash, slip("03-02", "cash-out", 7900))
    assert not seen(minimal_play, cash, slip("03-08", "cash-out", 7900, "check"))
    front = slip("03-01", "front-money", 8000), slip("03-03", "front-money-out", 8000, "wire")
    assert seen(minimal_play, *front) == [("03-03", 8000)]


def test_chips_that_changed_much_may_have_been_played_at_a_counted_table():
    slips = slip("03-01", "buy-in", 8000), slip("03-02", "cash-out", 6000, "check")
    assert seen(minimal_play, *slips)
    assert not seen(minimal_play, *slips, best_unlogged_win=lambda _: 1)


def test_small_purchases_beside_counted_tables_must_pass_the_currency_report():
    def visits(days):
        for day in range(1, days + 1):
            yield slip(f"03-0{day}", "buy-in", 2500)
            yield slip(f"03-0{day} 22:00", "cash-out", 2500, "check")

    assert seen(minimal_play, *visits(2)) == [("03-02", 5000)]  # where all play is logged
    assert seen(minimal_play, *visits(5), best_unlogged_win=lambda _: 1) == [("03-05", 12500)]
    at_once = slip("03-01", "buy-in", 5000), slip("03-02", "cash-out", 5000, "check")
    assert seen(minimal_play, *at_once, best_unlogged_win=lambda _: 1) == [("03-02", 5000)]


def test_chips_walk_unless_they_are_played_cashed_or_still_in_their_days_of_grace():
    bought = slip("03-01", "buy-in", 12000)
    assert seen(chip_walking, bought, slip("03-01 22:00", "cash-out", 2000)) == [("03-03", 10000)]
    assert not seen(chip_walking, bought, today="2026-03-03")
    assert not seen(chip_walking, bought, wagered=1300)
    assert not seen(chip_walking, bought, slip("03-15", "marker-payment", 7000, "chips"))
    assert not seen(chip_walking, bought, best_win_beyond_drop=lambda _: 6000_00)
    assert seen(chip_walking, bought, best_unlogged_win=lambda _: 6000_00)
    earlier = slip("02-20", "buy-in", 100, table="BJ1")  # so they do play where no hand is logged
    assert not seen(chip_walking, earlier, bought, best_unlogged_win=lambda _: 6000_00)
    assert not seen(chip_walking, slip("03-01", "buy-in", 12000, table="BJ1"))
    assert not seen(chip_walking, slip("03-01", "buy-in", 4999))
