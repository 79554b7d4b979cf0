"""Dates and times as people write them. Placing them on the casino's clock is clock.py's job."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from domain.calendar import YEARS
from domain.problems import Refused, refusal
from domain.steps import parameter, words
from ledger.reading.cells import excerpt

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for length in (3, 4, None)
}
_ORDER_NAMES = {"mdy": "month first", "dmy": "day first", "ymd": "year first"}
_FLAGS = re.ASCII | re.IGNORECASE
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:[0-5]\d)?", re.ASCII)
_COMPACT = re.compile(r"\A(\d{8})T(\d\d)(\d\d)(\d\d)", re.ASCII)
_TIME_OF_DAY = re.compile(
    r"(?:\A|(?<=\d)T|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>[a-z]{1,5})?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?)?\Z",
    _FLAGS,
)
PLAIN_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d", re.ASCII)
# A weekday, or the day that a database or spreadsheet gives to a bare time
_NO_DATE = re.compile(
    r"\A(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |\A(?:1899-12-3\d|.*/1899)\Z", _FLAGS
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_PLAIN_DATES = [
    re.compile(form, _FLAGS)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?|[a-z]+)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}\.?[ /-]?(?P<month>[a-z]+)\.?,?[ /-]?{_YEAR}",
        rf"(?P<month>[a-z]+)\.?[ /-]{_DAY},?[ /-]{_YEAR}",
    )
]
_EITHER_ORDER = re.compile(rf"(\d\d?)(?:[/-]|\. ?)(\d\d?)(?:[/-]|\. ?){_YEAR}", _FLAGS)
_ALL_TWO_DIGITS = re.compile(r"(\d\d)[-/.](\d\d?|[a-z]{3})[-/.](\d\d)", _FLAGS)
_LIKELY_YEARS_BACK = 5
_OFFSET = re.compile(
    r"(?P<zone>z|utc|gmt|) ?(?:(?P<sign>[+-])(?P<hours>[01]?\d)"
    r"(?:\.0|(?::|(?<=\d\d))(?P<minutes>[0-5]\d))?)?",  # -300 may be minutes, and so is no offset
    _FLAGS,
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?", re.ASCII)
_LONGEST_TIME = 80
_NO_DATE_REMEDY = 'Add one, or map its column to "date" or "gaming_date" under [columns].'


class Written(NamedTuple):
    """A time as its cell gives it: aware only if the cell has an offset."""

    moment: datetime
    zone_name: str = ""  # such as PST


@lru_cache(maxsize=64)  # several steps look at the same cell
def _split(text: str) -> tuple[str, re.Match[str] | None]:
    """The date's text, and the time of day after it."""
    text = _COMPACT.sub(r"\1 \2:\3:\4", " ".join(text.split()))
    clock = _TIME_OF_DAY.search(text) if len(text) <= _LONGEST_TIME else None
    return _NO_DATE.sub("", text[: clock.start()] if clock else text), clock


def has_only_time_of_day(text: str) -> bool:
    return bool(PLAIN_TIME_OF_DAY.fullmatch(text) or (_split(text)[1] and not _split(text)[0]))


def split_time_of_day(text: str) -> tuple[str, time | None]:
    """A cell's date as it is written, and its time of day, if it has one."""
    day, clock = _split(text)
    try:
        return day, _time_of_day(clock) if clock else None
    except ValueError:
        raise _unreadable(text, "time", "05:45") from None


def read_offset(text: str) -> timezone | None:
    match = _OFFSET.fullmatch(text)
    return _offset(match, match["zone"].upper()) if match else None


def join_date_and_time(day: str, clock: str) -> str:
    """One time from two columns. A time that has its own date needs no other."""
    if PLAIN_TIME_OF_DAY.fullmatch(clock):
        return f"{_split(day)[0]} {clock}"
    own_date, time_of_day = _split(clock)
    if own_date or not time_of_day:
        return clock if clock.strip() else day
    return f"{_split(day)[0]} {time_of_day[0].lstrip('T, ')}"


def order_shown(text: str) -> str | None:
    """The date order that this cell proves, if it reads only one way."""
    match = _EITHER_ORDER.fullmatch(_split(text)[0])
    if not match:
        return None
    first, second = int(match[1]), int(match[2])
    if 1 <= first <= 12 < second <= 31:
        return "mdy"
    return "dmy" if 1 <= second <= 12 < first <= 31 else None


def day_of_text(text: str) -> date | None:
    """The day of a cell such as 13/03/2026, which reads only one way."""
    if "/" not in text and text[4:5] == "-":
        return None
    day_text = _split(text)[0]
    with suppress(ValueError, Refused):
        if order := order_shown(day_text):
            return date.fromisoformat(TimeReader(order, lambda _: None).read_day(day_text))
    return None


class TimeReader:
    """Reads one file's dates. `look_ahead` gives all of them, where that is possible."""

    def __init__(
        self,
        stated_order: str | None,
        notice: Callable[[str], None],
        look_ahead: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        self._is_year_first = stated_order == "ymd"
        self._stated_order = None if self._is_year_first else stated_order
        self.doubts_year = stated_order is None  # whether 26-03-01 may have its year first
        self._notice = notice
        # Each is read once, and only if a date needs settling.
        self._for_year, self._for_order = look_ahead(), look_ahead()
        self._orders_shown: set[str | None] = set()

    def read(self, text: str) -> Written:
        try:
            if _ISO.fullmatch(text):
                written = Written(datetime.fromisoformat(text))
            else:
                written = self._read_loosely(text)
        except ValueError:
            raise _unreadable(text, "time", "2026-03-01 20:00:00") from None
        check_year(written.moment.year, text)
        return written

    def read_day(self, text: str) -> str:
        day_text, clock = _split(text)
        try:
            day = self._date(day_text)
            has_time = clock is not None and _time_of_day(clock) != time()
        except ValueError:
            raise _unreadable(text, "day", "2026-03-01") from None
        if has_time:
            raise refusal(
                f"'{excerpt(text)}' is a time, not a gaming day",
                "Write only the date on which the gaming day began.",
            )
        check_year(day.year, text)
        return day.isoformat()

    def _read_loosely(self, text: str) -> Written:
        day_text, clock = _split(text)
        if clock and not day_text:
            raise refusal(f"'{excerpt(text.strip())}' has no date", _NO_DATE_REMEDY)
        day = self._date(day_text)
        if not clock:
            raise refusal(
                f"'{excerpt(text)}' has no time of day", "Add one, such as 2026-03-01 20:00:00."
            )
        zone_name = (clock["zone"] or "").upper()
        offset = _offset(clock, zone_name)
        moment = datetime.combine(day, _time_of_day(clock), offset)
        return Written(moment, "" if offset else zone_name)

    def _date(self, text: str) -> date:
        if short := _ALL_TWO_DIGITS.fullmatch(text):
            if self._is_year_first:
                self._notice("read dates with the year first (date order ymd), in 2000 to 2099")
                text = f"20{text}"
            elif self.doubts_year and short[2].isdigit():
                self._check_year_is_last(text)
        if match := _EITHER_ORDER.fullmatch(text):
            month, day = int(match[1]), int(match[2])
            if month != day and self._order(text, min(month, day), max(month, day)) == "dmy":
                month, day = day, month
            return date(self._year(match["year"]), month, day)
        for form in _PLAIN_DATES:
            if match := form.fullmatch(text):
                month = _MONTHS.get(match["month"].lower()) or int(match["month"])
                return date(self._year(match["year"]), month, int(match["day"]))
        raise ValueError(text)

    def _check_year_is_last(self, text: str) -> None:
        dates = (_split(cell)[0] for cell in chain([text], self._for_year))
        self.doubts_year = min(map(_may_start_with_year, dates))  # to the end, to close the file
        if self.doubts_year and text[:2] != text[-2:]:
            raise refusal(
                f"'{text}' may have the year or the day first, and the file does not settle it",
                _say_the_order("ymd", "dmy"),
            )

    def _year(self, digits: str) -> int:
        if len(digits) == 4:
            return int(digits)
        self._notice("read two-digit years as the date's last part, in 2000 to 2099")
        return 2000 + int(digits)

    def _order(self, text: str, lesser: int, greater: int) -> str:
        if not 1 <= lesser <= 12 or greater > 31:
            raise ValueError(text)
        shown = order_shown(text)
        if shown and self._stated_order not in (None, shown):
            raise refusal(
                f"'{text}' is not a date in the order {self._stated_order}",
                words("Correct the date, or give ", parameter("date_order", shown), "."),
            )
        self._orders_shown.add(shown)
        order = self._stated_order or shown or self._proven_order(text)
        self._notice(f"read dates with the {_ORDER_NAMES[order]} (date order {order})")
        return order

    def _proven_order(self, text: str) -> str:
        self._orders_shown.update(map(order_shown, self._for_order))
        orders = [order for order in self._orders_shown if order]
        if len(orders) != 1:
            raise refusal(
                f"'{text}' may have the month or the day first, and the file does not settle it",
                _say_the_order("mdy", "dmy"),
            )
        return orders[0]


def _say_the_order(one: str, other: str) -> str:
    choice = parameter("date_order", one)
    return words("Give ", choice, f" or {other}, or set date_order in the house file.")


def _may_start_with_year(text: str) -> bool:
    """False only if a short date, read year first, is impossible or further from today."""
    if not (short := _ALL_TWO_DIGITS.fullmatch(text)) or not short[2].isdigit():
        return True
    first, month, last = map(int, short.groups())
    this_year = datetime.now(UTC).year % 100
    is_recent = this_year - _LIKELY_YEARS_BACK <= first <= this_year + 1
    is_nearer = abs(first - this_year) < abs(last - this_year)
    return 1 <= month <= 12 and 1 <= last <= 31 and (is_recent or is_nearer)


def _time_of_day(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond)


def _offset(clock: re.Match[str], zone_name: str) -> timezone | None:
    if not clock["sign"]:
        return UTC if zone_name in ("Z", "UTC", "GMT") else None
    if zone_name not in ("", "UTC", "GMT"):
        raise ValueError(zone_name)
    span = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    return timezone(-span if clock["sign"] == "-" else span)


def check_year(year: int, text: str) -> None:
    if year not in YEARS:
        raise refusal(
            f"'{excerpt(text)}' is outside the years {YEARS[0]} to {YEARS[-1]}", "Check the year."
        )


def _unreadable(text: str, what: str, example: str) -> Refused:
    text = text.strip()
    if not text:
        return refusal(f"the row has no {what}", f"Write one, such as {example}.")
    if _SERIAL.fullmatch(text):
        return refusal(
            f"'{excerpt(text)}' looks like a spreadsheet's serial number, not a {what}",
            "Format the column as dates and save the file again.",
        )
    return refusal(f"'{excerpt(text)}' is not a {what}", f"Write it as {example}.")
