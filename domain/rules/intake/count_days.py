"""The gaming day of a count that gives a date and a time of day."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta

from domain.calendar import add_days
from domain.house.house import House
from domain.ids import id_key
from domain.problems import refusal
from domain.steps import parameter, words

_AT_THE_CHANGE = timedelta(hours=1)  # a count this near the day's start may belong to either day


def gaming_day_of_count(
    written: str, at: time, cells: Collection[str], shift: str, dates: str | None, house: House
) -> str:
    """`dates` is "gaming" or "calendar", where somebody has said which the written date is."""
    if dates == "gaming":
        return written
    day_starts = house.casino.calendar.day_starts
    midnight = datetime.combine(date.fromisoformat(written), time())
    after_start = datetime.combine(midnight, at) - datetime.combine(midnight, day_starts)
    is_opening = set(cells) == {"opener"}
    shifts = [id_key(name) for name in house.shift_times_on(written)]
    ends_the_day = not is_opening and (not shift or shifts[-1:] in ([], [id_key(shift)]))
    starts_the_day = is_opening and (not shift or shifts[:1] in ([], [id_key(shift)]))
    # The day's last shift cannot have been counted before it began.
    last_shift_starts = [*house.shift_times_on(written).values()][-1] if shift and shifts else ""
    is_early = bool(last_shift_starts) and (
        last_shift_starts < f"{day_starts:%H:%M}" or f"{at:%H:%M}" < last_shift_starts
    )
    is_just_after = ends_the_day and (is_early or after_start < _AT_THE_CHANGE)
    if after_start >= timedelta() and not is_just_after:
        return written
    before = add_days(written, -1)
    cause = f"a count at {at:%H:%M} on {written} may be of gaming day {before} or {written}"
    if dates is None:
        remedy = words(
            "If the date is the calendar's, give ",
            parameter("dates", "calendar"),
            ". If it is the gaming day, give ",
            parameter("dates", "gaming"),
            ". Or set dates under [casino] in the house file.",
        )
        raise refusal(cause, remedy)
    # A closing count just after the day's start ends the day before. An opening count just before
    # the start begins the day to come.
    return written if starts_the_day and after_start >= -_AT_THE_CHANGE else before
