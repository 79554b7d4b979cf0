"""Gaming days, and the year, month and day totals that cover a period."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.calendar import Calendar, Period
from projections.models.totals import spans

days = st.dates(date(2022, 11, 20), date(2025, 2, 10))


@given(
    ends=st.lists(days, min_size=2, max_size=2).map(sorted), open_ends=st.sets(st.integers(0, 1))
)
def test_spans_cover_each_day_of_a_period_once(ends, open_ends):
    first, last = (None if side in open_ends else end for side, end in enumerate(ends))
    ranges = spans(Period.of(first=first, last=last))
    for day in (date(2022, 10, 1) + timedelta(days=n) for n in range(900)):
        span = {"day": str(day), "month": str(day)[:7], "year": str(day.year)}
        covered = sum(low <= span[grain] <= high for grain, low, high in ranges)
        assert covered == ((first or day) <= day <= (last or day))


@pytest.mark.parametrize(("cut", "spring", "autumn"), [("06:00", 23, 25), ("01:30", 24, 24)])
def test_the_days_before_clock_changes_have_their_real_length(cut, spring, autumn):
    calendar = Calendar(ZoneInfo("America/Los_Angeles"), time.fromisoformat(cut))
    for day, hours in (("2026-03-07", spring), ("2026-10-31", autumn)):
        midnight = datetime.fromisoformat(day).replace(tzinfo=UTC)
        moments = [midnight + timedelta(minutes=10 * n) for n in range(6 * 72)]
        gaming_days = [calendar.gaming_day(moment) for moment in moments]
        assert gaming_days == sorted(gaming_days)
        assert gaming_days.count(day) == 6 * hours
