"""Which new rows may be what an earlier release booked at another time."""

import pytest

from domain import events as ev
from domain.booking import Booking
from domain.counts import counted_event
from domain.entries.entries import Count, Row, Slip, Source
from domain.entries.rows import slip_event
from domain.rules.intake.misread import may_be_misread_as

SOURCE = Source("new.csv", None)


def booked(kind, event):
    """An entry of 1 March, recorded at 07:00 the next morning in Nevada."""
    days = {"day": "2026-03-01", "posting_day": "2026-03-01"}
    heading = ev.EntryBooked(kind=kind, size=2, recorded_at="2026-03-02T15:00:00Z", by="A", **days)
    return Booking.of(1, f"{kind}/old", 1, heading, [event])


def fill(at):
    return Slip(SOURCE, "BJ1", at[:10], Row(at, "fill", amount=500_00))


@pytest.mark.parametrize(
    ("was", "now", "is_in_doubt"),
    [
        ("2026-03-01T20:00:00-08:00", "2026-03-01T12:00:00-08:00", True),
        ("2026-03-01T20:00:00-03:30", "2026-03-01T16:30:00-03:30", True),
        ("2026-03-01T20:00:00-08:00", "2026-03-01T16:30:00-08:00", False),
        ("2026-03-01T20:00:00-08:00", "2026-03-02T20:00:00-08:00", False),  # after it was recorded
        ("2026-03-01T06:30:00-08:00", "2026-03-02T06:30:00-08:00", False),  # the next day's
    ],
)
def test_a_slip_in_another_hour(was, now, is_in_doubt):
    booking = booked("fill", slip_event(fill(was)))
    assert may_be_misread_as(fill(now), booking, by_release_1=True) == is_in_doubt
    assert not may_be_misread_as(fill(now), booking, by_release_1=False)


def test_release_2_could_swap_the_day_and_the_month():
    booking = booked("fill", slip_event(fill("2026-03-01T20:00:00-08:00")))
    assert may_be_misread_as(fill("2026-01-03T20:00:00-08:00"), booking, by_release_1=False)


@pytest.mark.parametrize("by_release_1", [True, False])
@pytest.mark.parametrize(
    ("was", "now", "is_in_doubt"), [("JosÃ©", "José", True), ("José", "Bob", False)]
)
def test_a_garbled_player(was, now, is_in_doubt, by_release_1):
    def tip(player):
        return Slip(
            SOURCE, "BJ1", "2026-03-01", Row("2026-03-01T20:00:00-08:00", "tip", player, 500)
        )

    booking = booked("tip", slip_event(tip(was)))
    assert may_be_misread_as(tip(now), booking, by_release_1=by_release_1) == is_in_doubt


@pytest.mark.parametrize(
    ("cells", "is_in_doubt"),
    [
        ({"drop": 900}, True),
        ({"opener": 500, "closer": 400}, True),
        ({"opener": 500, "closer": 500, "drop": 0}, False),
    ],
)
def test_the_same_count_on_the_day_before(cells, is_in_doubt):
    count = Count(SOURCE, "BJ1", "2026-02-28", cells)
    booking = booked("count", counted_event(cells))
    assert may_be_misread_as(count, booking, by_release_1=False) == is_in_doubt


def test_release_2_never_dated_a_count_a_day_early():
    count = Count(SOURCE, "BJ1", "2026-03-02", {"drop": 900})
    booking = booked("count", counted_event(count.cells))
    assert not may_be_misread_as(count, booking, by_release_1=False)
