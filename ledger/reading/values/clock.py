"""Places written times on the casino's clock, across its changes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import lru_cache

from domain.calendar import Calendar
from domain.ids import id_key
from domain.problems import Refused, refusal
from ledger.reading.cells import Memo, excerpt
from ledger.reading.values.times import TimeReader, Written, check_year

TimedRow = tuple[int, str, str]  # line, time, table
_SIXTY = [f":{number:02}" for number in range(60)]
MINUTES_AND_SECONDS = frozenset(minute + second for minute in _SIXTY for second in _SIXTY)
_MOST_HOURS_REMEMBERED = 20_000
_PLAIN_LENGTH = len("2026-03-01T20:00:00-08:00")
_JITTER = timedelta(minutes=1)  # rows that are out of order by less than this prove nothing


@dataclass(slots=True)
class _RepeatedHour:
    """One table's rows in an hour that the clocks ran twice."""

    latest: datetime
    steps_back: list[int] = field(default_factory=list)  # the lines where the time fell
    is_in_order: bool = True

    def see(self, line: int, wall: datetime) -> None:
        if wall <= self.latest - _JITTER:
            self.steps_back.append(line)
        self.latest = wall

    def fold_at(self, line: int) -> int | None:
        """Which pass the line is in. Only a single step back proves that."""
        is_proven = self.is_in_order and len(self.steps_back) == 1
        return int(line >= self.steps_back[0]) if is_proven else None


@lru_cache(maxsize=8)
def _memory(calendar: Calendar) -> tuple[dict[str, tuple[str, str]], Memo[str]]:
    """Stored hours and gaming days hold for every file, so that a feed's calls share them."""
    return {}, Memo(lambda at: calendar.gaming_day(datetime.fromisoformat(at)))


@dataclass
class CasinoClock:
    """Turns one file's time cells into stored times.

    `hours` lets a caller skip the call: for an ISO time, the key `text[:13] + text[19:]` gives
    what goes before and after its minutes and seconds, `text[13:19]`.
    """

    _calendar: Calendar
    _times: TimeReader
    _notice: Callable[[str], None]
    _look_ahead: Iterable[TimedRow] | None  # read once, if a time needs settling; None in a feed
    _repeated: dict[tuple[str, date], _RepeatedHour] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._zone = self._calendar.zone
        self.hours, self._days = _memory(self._calendar)

    def stored_time(self, text: str, table: str, line: int) -> str:
        hour = self.hours.get(text[:13] + text[19:])
        if hour and text[13:19] in MINUTES_AND_SECONDS:
            return f"{hour[0]}{text[13:19]}{hour[1]}"
        written = self._times.read(text)
        if written.moment.tzinfo:
            local = written.moment.astimezone(self._zone)
            check_year(local.year, text)
        else:
            local = self._place(written, text, table, line)
        stored = local.isoformat()
        self._remember_hour(text, local, stored)
        return stored

    def gaming_day(self, at: str) -> str:
        # The last second of the hour stands for all of it, unless the day starts inside an hour.
        starts = self._calendar.day_starts
        is_on_the_hour = not (starts.minute or starts.second)
        return self._days.read(
            f"{at[:13]}:59:59{at[-6:]}" if is_on_the_hour and len(at) == _PLAIN_LENGTH else at
        )

    def _remember_hour(self, text: str, local: datetime, stored: str) -> None:
        is_iso = text[13:19] == stored[13:19] and text[4:11:3] in ("-- ", "--T")
        if not is_iso or not text[:4].isdigit() or local.microsecond:
            return
        first, last = local.replace(minute=0, second=0), local.replace(minute=59, second=59)
        if first.replace(fold=0).utcoffset() == last.replace(fold=1).utcoffset():
            if len(self.hours) >= _MOST_HOURS_REMEMBERED:
                self.hours.clear()
            self.hours[text[:13] + text[19:]] = stored[:13], stored[19:]

    def _readings(self, wall: datetime) -> tuple[datetime, datetime, timedelta]:
        """The wall time before and after a change, and how far back the clocks went."""
        early, late = wall.replace(tzinfo=self._zone), wall.replace(tzinfo=self._zone, fold=1)
        return early, late, (early.utcoffset() or timedelta()) - (late.utcoffset() or timedelta())

    def _place(self, written: Written, text: str, table: str, line: int) -> datetime:
        early, late, set_back = self._readings(written.moment)
        if set_back < timedelta():
            raise refusal(
                f"'{excerpt(text)}' never happened in {self._zone}: the clocks skipped that hour",
                "Correct the time, or add its offset from UTC.",
            )
        if written.zone_name:
            named = [moment for moment in (early, late) if moment.tzname() == written.zone_name]
            if not named:
                raise refusal(
                    f"{written.zone_name} is not the casino's time zone at '{excerpt(text)}'",
                    f"Write the offset from UTC in its place, such as {early.isoformat()[-6:]}.",
                )
            return named[0]
        if not set_back:
            return early
        which = self._fold(written.moment, id_key(table), line)
        if which is None:
            raise refusal(
                f"'{excerpt(text)}' came twice when the clocks went back, "
                "and the order of the table's rows does not show which this is",
                f"Add the offset: {early.isoformat()[-6:]} for the first time, "
                f"{late.isoformat()[-6:]} for the second.",
            )
        self._notice("placed times in the repeated autumn hour by the order of each table's rows")
        return late if which else early

    def _fold(self, wall: datetime, table: str, line: int) -> int | None:
        if self._look_ahead is None:
            self._see(wall, table, line)
        else:
            self._survey(self._look_ahead)
        hour = self._repeated.get((table, wall.date()))
        return hour.fold_at(line) if hour else None

    def _see(self, wall: datetime, table: str, line: int) -> _RepeatedHour:
        hour = self._repeated.setdefault((table, wall.date()), _RepeatedHour(wall))
        hour.see(line, wall)
        return hour

    def _survey(self, rows: Iterable[TimedRow]) -> None:
        previous: dict[str, tuple[datetime, _RepeatedHour | None]] = {}  # by table
        for line, text, table in rows:
            try:
                wall = self._times.read(text).moment
            except Refused:
                continue  # reported when the row is read
            if wall.tzinfo:
                wall = wall.astimezone(self._zone).replace(tzinfo=None, fold=0)
            is_repeated = self._readings(wall)[2] > timedelta()
            hour = self._see(wall, id_key(table), line) if is_repeated else None
            wall_before, hour_before = previous.get(id_key(table), (wall, None))
            # Falling into the hour or out of it shows that the rows are not in time order.
            if hour is not hour_before and wall < wall_before:
                for touched in filter(None, (hour, hour_before)):
                    touched.is_in_order = False
            previous[id_key(table)] = wall, hour
