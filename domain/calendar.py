"""Gaming days and times.

A day is `2026-03-01`. A time is `2026-03-01T20:00:00-08:00`: the casino's local time with its
offset, and with six decimals only when the second has a fraction.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from domain.problems import Refused, refusal
from domain.steps import parameter, words

BEGINNING = "0001-01-01"  # the posting day of openings: before any play
FOREVER = "9999-12-31"
YEARS = range(1970, 2200)
_FIRST_AND_LAST = words(parameter("first"), " and ", parameter("last"))


def add_days(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days=days)).isoformat()


def days_between(first: str, last: str) -> int:
    """Negative if `last` is the earlier day."""
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def month_end(day: str) -> str:
    """The last day of this day's month. A month such as 2026-03 will do as well."""
    year, month = day[:4], int(day[5:7])
    return f"{year}-12-31" if month == 12 else add_days(f"{year}-{month + 1:02}-01", -1)


def months_before(first: str, last: str) -> Iterator[str]:
    """Each month, such as 2026-03, from that of the `first` day to the one before the `last`'s."""
    month = first[:7]
    while month < last[:7]:
        yield month
        month = add_days(month_end(month), 1)[:7]


def parse_day(day: str | date) -> str:
    try:
        parsed = date.fromisoformat(str(day).strip())
    except ValueError:
        parsed = None
    if parsed is None or parsed.year not in YEARS:
        remedy = f"Write year-month-day, such as 2026-03-01, in {YEARS[0]} to {YEARS[-1]}."
        raise refusal(f"'{day}' is not a day", remedy)
    return parsed.isoformat()


def utc_text(moment: datetime) -> str:
    """A moment in UTC as fixed-width text, so that sorting the text sorts by time."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z"


class Period(Struct, frozen=True):
    """Gaming days, both ends included."""

    first: str = BEGINNING
    last: str = FOREVER

    @classmethod
    def of(
        cls,
        day: str | date | None = None,
        first: str | date | None = None,
        last: str | date | None = None,
        month: str | None = None,
    ) -> "Period":
        if month is not None:
            if any(other is not None for other in (day, first, last)):
                remedy = words("Give ", parameter("month"), " by itself.")
                raise refusal("a month and days were both given", remedy)
            return cls._of_month(month)
        if day is not None:
            if first is not None or last is not None:
                remedy = words("Give ", parameter("day"), ", or ", _FIRST_AND_LAST, ".")
                raise refusal("a day and a range were both given", remedy)
            first = last = parse_day(day)
        period = cls(
            BEGINNING if first is None or str(first) == BEGINNING else parse_day(first),
            FOREVER if last is None or str(last) == FOREVER else parse_day(last),
        )
        if period.first > period.last:
            raise refusal(
                f"the period starts on {period.first}, after it ends on {period.last}",
                words("Swap ", _FIRST_AND_LAST, "."),
            )
        return period

    @classmethod
    def _of_month(cls, month: str) -> "Period":
        try:
            first = parse_day(f"{month.strip()}-01")
        except Refused:
            raise refusal(f"'{month}' is not a month", "Write it as 2026-03.") from None
        return cls(first, month_end(first))

    def holds(self, day: str) -> bool:
        return self.first <= day <= self.last

    def __str__(self) -> str:
        if self.first == self.last:
            return self.first
        if self.first == BEGINNING:
            return "all days" if self.last == FOREVER else f"up to {self.last}"
        return f"from {self.first}" if self.last == FOREVER else f"{self.first} to {self.last}"


class Calendar(Struct, frozen=True):
    """The casino's clock."""

    zone: ZoneInfo
    day_starts: time

    def local_text(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).isoformat()

    def gaming_day(self, moment: datetime) -> str:
        # Instants are compared, so that a cut inside the repeated autumn hour happens once.
        today = moment.astimezone(self.zone).date()
        began = moment >= self._start(today)
        return (today if began else today - timedelta(days=1)).isoformat()

    def start_of(self, day: str) -> datetime:
        return self._start(date.fromisoformat(day))

    def end_of(self, day: str) -> datetime:
        """The first instant that is no longer in the day."""
        return self.start_of(add_days(day, 1))

    def parse_time(self, moment: str | datetime) -> datetime:
        """An ISO time typed as an argument. A bare day means the start of that gaming day."""
        text = str(moment).strip()
        try:
            parsed = datetime.fromisoformat(text)
        except ValueError:
            parsed = None
        if parsed is None or parsed.year not in YEARS:
            raise refusal(f"'{text}' is not a time", "Write it as '2026-03-01 20:00'.")
        if len(text) <= len(FOREVER):
            return self._start(parsed.date())
        if parsed.tzinfo is None:
            parsed = parsed.replace(tzinfo=self.zone)
            if parsed.utcoffset() != parsed.replace(fold=1).utcoffset():
                raise refusal(
                    f"the clocks change at {text}, so it is not one moment",
                    "Add the offset from UTC, such as -08:00.",
                )
        return parsed.astimezone(UTC)

    def _start(self, day: date) -> datetime:
        return datetime.combine(day, self.day_starts, self.zone).astimezone(UTC)
