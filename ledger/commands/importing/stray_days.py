"""Tells an import of the stray days that it has made, and of any that are years old."""

from datetime import date

from domain.calendar import add_days
from domain.entries.entries import Entry, first_line
from domain.rules.status.stray_dates import FAR_DAYS
from domain.steps import step, words
from ledger.commands.writing.writer import Writer
from projections.facts.days.stray_days import runs_of_days
from projections.models.register import Subject, had_entries_between

_LONG_AGO_YEARS = 5
_MOST_NOTICES = 5


class StrayDays:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._seen: set[str] = set()
        # The first entry of each day that had none near it, and where that was.
        self._lonely: dict[str, tuple[str, Subject]] = {}
        self._notices: list[str] = []
        writer.when_settled.append(self._judge)

    def see(self, entry: Entry, subject: Subject) -> None:
        day, db, position = entry.day, self._writer.db, self._writer.journal.log.head.position
        if day in self._seen:
            return
        first, last = add_days(day, -FAR_DAYS), add_days(day, FAR_DAYS)
        may_start_a_run = not any(first <= other < day for other in self._seen)
        self._seen.add(day)
        if may_start_a_run and not had_entries_between(db, first, last, position):
            self._lonely[day] = f"{entry.source.name}, line {first_line(entry)}", subject

    def notices(self) -> list[str]:
        """Complete once the writer has settled."""
        return self._notices

    def _judge(self) -> None:
        if not self._lonely:
            return
        self._writer.journal.flush()
        real, stray = runs_of_days(self._writer.db)
        today, notices = date.fromisoformat(self._writer.today), []
        for run in sorted(real + stray, key=lambda run: run.first):
            if run.first not in self._lonely or run.first > today.isoformat():
                continue  # a day that has not begun has a notice of its own
            years = (today - date.fromisoformat(run.last)).days // 365
            if years >= _LONG_AGO_YEARS:
                notices.append(self._notice(run.first, f"{years} years from today"))
            elif run in stray or any(other.first not in self._seen for other in real + stray):
                notices.append(self._notice(run.first, "far from the ledger's other days"))
        self._notices = notices[:_MOST_NOTICES]

    def _notice(self, day: str, how: str) -> str:
        where, subject = self._lonely[day]
        when = f" ({subject.at[:16].replace('T', ' ')})" if subject.at else ""
        return words(
            f"{where}: gaming day {day}{when} is {how}. Days close in order, so if the date"
            " is wrong: ",
            step("reverse", entry=subject.entry),
        )
