"""What a cage should hold, and what happens when more is paid out than was held."""

from datetime import time
from zoneinfo import ZoneInfo

from domain.calendar import Calendar
from domain.house.cages import Cage
from domain.house.shifts import shifts_of
from domain.rules.cage import (
    CageDay,
    CageShift,
    Leg,
    Moved,
    opening_holdings,
    overdrafts,
    roll_forward,
    shortfalls,
)

DAY = "2026-03-01"
FIRST, SECOND = shifts_of(Calendar(ZoneInfo("UTC"), time(6)), DAY, {"a": "06:00", "b": "18:00"})
MAIN, VAULT = Cage("cage", 1000, 5000), Cage("vault", 300, 0)


def rolled(cage, day):
    holdings = roll_forward(cage, opening_holdings(cage, {}), day)
    return {(one.shift.name, one.name): one for one in holdings}


def test_a_shortage_shows_in_one_shift_and_the_boxes_arrive_in_the_last():
    cashed = Moved("patrons", "cash-out", 200)
    shifts = [CageShift(FIRST, [cashed], {"cash": 780}), CageShift(SECOND, [], {})]
    held = rolled(MAIN, CageDay(shifts, drop=50, fees=7))
    assert (held["a", "cash"].expected, held["a", "chips"].expected) == (800, 5200)
    assert (held["b", "cash"].expected, held["b", "chips"].expected) == (830, 5207)


def test_another_cage_holds_no_markers_and_is_counted_only_when_it_is_used():
    sent = Moved("cash:vault", "transfer", -100)
    held = rolled(VAULT, CageDay([CageShift(FIRST, [], {}), CageShift(SECOND, [sent], {})]))
    assert [name for shift, name in held if shift == "a"] == ["cash", "chips", "checks"]
    assert (held["a", "cash"].is_due, held["b", "cash"].is_due) == (False, True)
    assert held["b", "cash"].expected == 200


def test_a_late_entry_comes_before_the_day_unless_the_opening_count_held_it():
    day = CageDay([CageShift(FIRST, [], {})], late=[Moved("cash:cage", "bank-deposit", -40)])
    assert rolled(MAIN, day)["a", "cash"].before_play == 960
    assert rolled(Cage("cage", 1000, 5000, DAY), day)["a", "cash"].before_play == 1000


def leg(entry, hour, cents):
    return Leg(hour, entry, "slip", None, DAY, DAY, f"{DAY}T{hour:02}:00:00+00:00", cents)


def test_each_payment_lacks_only_what_had_not_come_in_by_its_time():
    legs = [leg("later", 9, 5), leg("paid", 8, -100), leg("tip", 8, 20), leg("again", 10, -30)]
    assert [(one.entry, cents) for one, cents in shortfalls(10, legs)] == [
        ("paid", 70),
        ("again", 25),
    ]


def test_a_reversed_payment_lacks_nothing():
    assert list(shortfalls(0, [leg("paid", 8, -100), leg("paid", 8, 100)])) == []


def test_front_money_is_overdrawn_only_by_more_than_was_held():
    legs = [leg("in", 7, 100), leg("all", 8, -100), leg("more", 9, -1)]
    assert [(one.entry, one.excess) for one in overdrafts("Fay", legs)] == [("more", 1)]
