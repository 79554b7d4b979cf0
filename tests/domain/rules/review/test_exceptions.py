"""What counts as an exception."""

from dataclasses import asdict

import pytest

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.house.casino import Casino
from domain.rules.review.exceptions import bears_on, departures, reposting

DAY = "2026-03-31"
FILL = ev.TrayFilled(at=f"{DAY}T12:00:00+00:00", amount=800_00)


def booking(kind, *events, heading=ev.EntryBooked, posted=DAY, day=DAY, label="F1"):
    fields = {"kind": kind, "size": len(events) + 1, "table": "BJ1", "label": label}
    made = heading(**fields, day=day, posting_day=posted, recorded_at="", by="Ana")
    return Booking.of(1, f"{kind}/f1", 1, made, events)


def settings(threshold, *dates, posted=DAY):
    values = asdict(Casino.from_settings({"timezone": "UTC"}))
    values["controls"]["variance_threshold"] = threshold
    dated = [ev.SettingDated(path=("controls", "variance_threshold"), day=day) for day in dates]
    return booking(
        "casino", *dated, ev.CasinoConfigured(settings=values), posted=posted, day=posted
    )


def test_a_slip_is_an_exception_only_if_it_came_after_its_day_had_closed():
    assert list(departures([booking("fill", FILL)])) == []
    late = booking("fill", FILL, posted="2026-04-01")
    assert list(departures([late])) == [("late-entry", f"fill F1 of {DAY}", 800_00)]


def test_a_reversal_gives_the_amount_that_it_undid_and_moving_it_gives_none():
    undoing = booking(
        "fill",
        *ev.mirrors(booking("fill", FILL).transfers, ev.PostingReversed),
        heading=ev.EntryReversed,
    )
    assert list(departures([booking("fill", FILL), undoing])) == [("reversal", "fill F1", 800_00)]
    [moved] = reposting(undoing)
    assert (moved.detail.startswith("the reversal of fill F1"), moved.cents) == (True, None)


def test_a_change_of_settings_gives_both_values_and_its_first_day():
    [change] = departures([settings(0), settings(500_00, "2026-04-01")])
    assert (
        change.detail == "controls.variance_threshold from 0.00 to 500.00, starting on 2026-04-01"
    )


@pytest.mark.parametrize(
    ("posted", "starts", "is_listed"),
    [
        ("2026-02-10", "2026-03-15", True),  # it was planned, and starts in the month
        ("2026-04-10", "2026-03-15", True),
        ("2026-04-10", "2026-01-01", True),  # it was made afterwards, and reaches back
        ("2026-04-10", "2026-04-01", False),
        ("2026-02-10", "2026-02-10", False),
        ("2026-03-10", "2026-03-15", False),  # it is listed anyway, as posted in the month
    ],
)
def test_a_change_made_outside_a_month_is_listed_if_it_changes_the_month(posted, starts, is_listed):
    assert bears_on(settings(1, starts, posted=posted), Period.of(month="2026-03")) == is_listed
