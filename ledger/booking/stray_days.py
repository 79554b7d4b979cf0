"""Points out days that are more likely a wrong date than real play."""

from collections import Counter
from datetime import date

from domain.calendar import BEGINNING, FOREVER, shift_day
from domain.commands import command_line
from domain.entries import Entry, first_line
from ledger.booking.writer import Writer
from projections.models.register import Subject, had_entries_between

_FAR_DAYS = 180
_LONG_AGO_YEARS = 5
_MOST_NOTICES = 5


class StrayDays:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._entries: Counter[str] = Counter()
        self._lonely: dict[
            str, tuple[str, Subject]
        ] = {}  # by day that had none near: its first entry
        self._had_entries: bool | None = None

    def see(self, entry: Entry, subject: Subject) -> None:
        day, db, position = entry.day, self._writer.db, self._writer.journal.log.head.position
        self._entries[day] += 1
        if self._entries[day] > 1:
            return
        if not had_entries_between(
            db, shift_day(day, -_FAR_DAYS), shift_day(day, _FAR_DAYS), position
        ):
            self._lonely[day] = f"{entry.source.name}, line {first_line(entry)}", subject
            if self._had_entries is None:
                self._had_entries = had_entries_between(db, BEGINNING, FOREVER, position)

    def notices(self) -> list[str]:
        runs: list[list[str]] = []
        for day in sorted(self._entries):
            if not runs or shift_day(runs[-1][-1], _FAR_DAYS) < day:
                runs.append([])
            runs[-1].append(day)
        today = date.fromisoformat(self._writer.today)
        busiest = max(runs, key=lambda run: sum(map(self._entries.__getitem__, run)), default=[])
        notices = []
        for run in (run for run in runs if self._lonely.keys() >= set(run)):
            years = (today - date.fromisoformat(run[-1])).days // 365
            if run[0] > today.isoformat():
                continue  # a day that has not begun has a notice of its own
            if years >= _LONG_AGO_YEARS:
                how = f"{years} years from today"
            elif self._had_entries or run is not busiest:
                how = "far from the ledger's other days"
            else:
                continue
            where, subject = self._lonely[run[0]]
            when = f" ({subject.at[:16].replace('T', ' ')})" if subject.at else ""
            notices.append(
                f"{where}: gaming day {run[0]}{when} is {how}. Days close in order, so if the date"
                f" is wrong: {command_line('reverse', '--entry', subject.entry)}"
            )
        return notices[:_MOST_NOTICES]
