"""Shifts: the parts into which a gaming day may be cut for counting."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from domain.calendar import Calendar, utc_text
from domain.play_order import count_order


class Shift(NamedTuple):
    """One shift of one gaming day, or the whole of that day."""

    day: str
    name: str | None  # None for the whole day
    starts: datetime
    ends: datetime  # the first instant that is no longer in it

    def holds(self, moment: datetime) -> bool:
        return self.starts <= moment < self.ends

    @property
    def last_moment(self) -> datetime:
        return self.ends - timedelta(microseconds=1)

    @property
    def start_order(self) -> str:
        """Where it begins in play order."""
        return f"{self.day} {utc_text(self.starts)}" if self.name else self.day

    @property
    def end_order(self) -> str:
        """Where its count stands in play order: after all else in it."""
        return count_order(self.day, self.name and utc_text(self.ends))

    def __str__(self) -> str:
        return f"the {self.name} shift of {self.day}" if self.name else self.day


@lru_cache(maxsize=1024)
def whole_day(calendar: Calendar, day: str) -> Shift:
    return Shift(day, None, calendar.start_of(day), calendar.end_of(day))


def shifts_of(calendar: Calendar, day: str, starts: Mapping[str, str]) -> tuple[Shift, ...]:
    """`starts` has each shift's time of day, in order from the start of the gaming day."""
    return _shifts_of(calendar, day, tuple(starts.items())) if starts else ()


@lru_cache(maxsize=1024)
def _shifts_of(
    calendar: Calendar, day: str, starts: tuple[tuple[str, str], ...]
) -> tuple[Shift, ...]:
    def begins(clock: time) -> datetime:
        on = date.fromisoformat(day) + timedelta(days=clock < calendar.day_starts)
        return datetime.combine(on, clock, calendar.zone).astimezone(UTC)

    # When the clocks go forward, a shift that starts in the lost hour may never happen.
    whole, shifts = whole_day(calendar, day), []
    ends = whole.ends
    for name, clock in reversed(starts):
        moment = max(begins(time.fromisoformat(clock)), whole.starts)
        if moment < ends:
            shifts.append(Shift(day, name, moment, ends))
            ends = moment
    return tuple(reversed(shifts))
