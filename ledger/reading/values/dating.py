"""A row's time, from its time cell and whatever the date and zone beside it say."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from domain.calendar import Calendar
from domain.ids import id_key
from domain.problems import Refused, refusal
from domain.steps import parameter, words
from ledger.reading.cells import RawRows, excerpt
from ledger.reading.layout import Header
from ledger.reading.values.times import (
    PLAIN_TIME_OF_DAY,
    TimeReader,
    has_only_time_of_day,
    join_date_and_time,
    read_offset,
)

Named = Mapping[str, str]
_REGIONS = {
    "America/New_York": "eastern",
    "America/Chicago": "central",
    "America/Denver": "mountain",
    "America/Los_Angeles": "pacific",
}
ZONE_NAME = (
    r"(?:utc|gmt)(?: ?[-+][0-9:]+)?|zulu|[ecmp][sd]?t|eastern|central|mountain|pacific"
    r"|ces?t|ae[sd]t|ak[sd]t|[abhij]st|(?:america|europe|asia|australia|us)/[\w/]+"
)
_MAY_BE_ZONE = re.compile(rf"(?i){ZONE_NAME}|[-+][0-9:]+")
_LEAST_STEP_BACK = timedelta(hours=6)  # more than rows that are merely out of order


@lru_cache(maxsize=64)
def zone_named(text: str) -> tuple[tzinfo, str] | None:
    """The zone, and its abbreviation if that is the one of a single season."""
    name = " ".join(text.lower().split()).removesuffix(" time")
    if offset := read_offset("z" if name in ("0", "zulu", "coordinated universal") else name):
        return offset, ""
    for key, region in _REGIONS.items():
        in_windows = rf"(\(utc.*\) )?{region}( standard| daylight| time \(us.*)?"
        if re.fullmatch(f"{region[0]}t|{in_windows}", name):
            return ZoneInfo(key), ""
        if name in (f"{region[0]}st", f"{region[0]}dt"):
            return ZoneInfo(key), name.upper()
    keys = (key for key in available_timezones() if key.lower() == name) if "/" in name else ()
    return next(((ZoneInfo(key), "") for key in keys), None)


@dataclass
class Dating:
    _header: Header
    _calendar: Calendar
    _times: TimeReader
    _dates: str | None  # as stated
    _notice: Callable[[str], None]
    _look_ahead: Iterable[Named] | None  # read once, if a time needs settling; None in a feed
    _latest: dict[str, datetime] = field(default_factory=dict)  # by table
    _step_back: str = ""

    def __post_init__(self) -> None:
        self._day_starts = self._calendar.day_starts.isoformat()
        self._is_calendar = self._dates == "calendar"

    def joined_where_plain(self, rows: RawRows) -> RawRows:
        """For speed, joins each date to its time where the date can have only one meaning."""
        date_place, time_place = self._header.places["date"], self._header.places["time"]
        for row in rows:
            _, cells, _ = row
            time = cells[time_place] if len(cells) > max(date_place, time_place) else ""
            is_settled = self._is_calendar or time >= self._day_starts
            if is_settled and PLAIN_TIME_OF_DAY.fullmatch(time):
                cells[time_place] = join_date_and_time(cells[date_place], time)
            yield row

    def zone_of(self, named: Named) -> str:
        """A column called Zone may hold parts of the floor, and then says nothing."""
        loose = named.get("zone", "").strip()
        is_zone = loose and (zone_named(loose) or _MAY_BE_ZONE.fullmatch(loose))
        zone = named.get("time_zone", "").strip() or (loose if is_zone else self._header.zone)
        return "" if zone.lower() in ("local", "local time") else zone

    def is_by_gaming_day(self, named: Named) -> bool:
        is_gaming = self._dates == "gaming" if named.get("date") else named.get("gaming_date")
        return bool(is_gaming) and has_only_time_of_day(named.get("time", ""))

    def unread(self, named: Named) -> str:
        """For a rejects file, which has none of the other columns."""
        mark = "(on that gaming day)" if self.is_by_gaming_day(named) else ""
        return " ".join(filter(None, (as_written(named), self.zone_of(named), mark)))

    def text_of(self, named: Named) -> str:
        """One time that needs no other cell."""
        text, zone = as_written(named), self.zone_of(named)
        is_gaming = self.is_by_gaming_day(named)
        if named.get("date") and not (self._dates or self._is_calendar):
            self._check_dates_are_calendar(named)
        if not zone and not is_gaming:
            return text
        moment, zone_name = self._times.read(text)
        if zone and not moment.tzinfo and not zone_name:
            moment = self._in_zone(moment, zone)
        if is_gaming:
            moment = self._in_gaming_day(moment)
        if zone and moment.tzinfo:
            _check_zone(moment, zone, text)
        return f"{moment.isoformat(' ')} {zone_name}".strip()

    def _in_zone(self, wall: datetime, name: str) -> datetime:
        found = zone_named(name)
        if not found:
            raise refusal(
                f"'{excerpt(name)}' is not a time zone that is known",
                "Write UTC, an offset such as -05:00, or a name such as America/New_York.",
            )
        zone, abbreviation = found
        late = wall.replace(tzinfo=zone, fold=1)
        moment = late if late.tzname() == abbreviation else late.replace(fold=0)
        seasons = (wall.replace(month=month, day=1, tzinfo=self._calendar.zone) for month in (1, 7))
        if abbreviation in (season.tzname() for season in seasons):
            # Many systems say PST all year, and a heading has to.
            is_exact = name != self._header.zone and moment.tzname() == abbreviation
            return moment if is_exact else wall
        return wall if zone == self._calendar.zone and not abbreviation else moment

    def _in_gaming_day(self, moment: datetime) -> datetime:
        """The moment with this time of day, in the gaming day that has this date."""
        if not moment.tzinfo:
            return moment + timedelta(days=moment.time() < self._calendar.day_starts)
        start = self._calendar.start_of(moment.date().isoformat())
        candidates = (moment + timedelta(days=shift) for shift in (-1, 0, 1))
        return next((each for each in candidates if each >= start), moment + timedelta(days=2))

    def _check_dates_are_calendar(self, named: Named) -> None:
        """Check the rows between midnight and the day's start, the only ones that read two ways."""
        moment = self._dated(named)
        if moment and self._look_ahead is None:
            self._see(named.get("table", ""), moment)
        if not moment or moment.time() >= self._calendar.day_starts:
            return
        if self._look_ahead is not None:
            self._survey(self._look_ahead)
        if self._step_back:
            raise refusal(
                f"the dates may be gaming dates, since {self._step_back}",
                words(
                    "Give ",
                    parameter("dates", "gaming"),
                    " if a date runs on past midnight, or else ",
                    parameter("dates", "calendar"),
                    "; or set dates in the house file.",
                ),
            )
        self._notice(
            words(
                f"took the dates for calendar dates, so times before {self._day_starts[:5]} are"
                " in the gaming day before; if they are gaming dates, give ",
                parameter("dates", "gaming"),
            )
        )

    def _survey(self, rows: Iterable[Named]) -> None:
        """Looks at the rows where a table changes date or crosses the start of the gaming day."""
        before: dict[str, tuple[object, Named]] = {}
        for row in rows:
            table, time = row.get("table", ""), row["time"]
            is_plain = PLAIN_TIME_OF_DAY.fullmatch(time)
            side = row.get("date"), time >= self._day_starts if is_plain else time
            side_before, row_before = before.get(table, (None, row))
            for each in (row_before, row) if side != side_before else ():
                if moment := self._dated(each):
                    self._see(table, moment)
            before[table] = side, row
        self._is_calendar = not self._step_back

    def _dated(self, named: Named) -> datetime | None:
        with suppress(Refused):
            if named.get("date") and has_only_time_of_day(named["time"]):
                return self._times.read(as_written(named)).moment.replace(tzinfo=None)
        return None

    def _see(self, table: str, moment: datetime) -> None:
        before = self._latest.get(key := id_key(table[:200]), moment)
        self._latest[key] = moment
        is_across = moment.time() < self._calendar.day_starts <= before.time()
        if is_across and before.date() == moment.date() and before - moment > _LEAST_STEP_BACK:
            self._step_back = self._step_back or (
                f"the times at {excerpt(table.strip()) or 'the cage'} step back from"
                f" {before:%H:%M} to {moment:%H:%M} within {moment.date()}"
            )


def as_written(named: Named) -> str:
    day, time = named.get("date") or named.get("gaming_date"), named.get("time", "")
    return join_date_and_time(day, time) if day else time


def _check_zone(moment: datetime, name: str, text: str) -> None:
    zone, abbreviation = zone_named(name) or (None, "")
    is_unclear = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
    if moment.tzinfo is zone and (moment.tzname() != abbreviation if abbreviation else is_unclear):
        raise refusal(
            f"'{excerpt(text)}' is not one moment in {excerpt(name)}, as the clocks change",
            "Write the offset from UTC in place of the zone, such as -05:00.",
        )
