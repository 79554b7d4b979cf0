"""A folder for each closed month: its reports, one workbook of them, and its audit page."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path

from domain.calendar import BEGINNING, Period, shift_day
from domain.problems import Problem
from ledger.nightly.calls import Calls
from ledger.nightly.memory import Memory
from ledger.nightly.reports_folder import ReportsFolder
from ledger.nightly.results import Night
from projections.books import Books
from projections.facts.touched_days import days_touched_after
from projections.models.days import closes_in, first_open_day
from projections.report import Report
from projections.reports import REPORTS

WorkbookRenderer = Callable[[Mapping[str, Report]], bytes]  # a sheet for each, by its name

_MONTH_FOLDERS = "[0-9][0-9][0-9][0-9]-[0-9][0-9]"
# What a month has beside each day's reports, with their options.
_OF_A_MONTH: Mapping[str, Mapping[str, bool]] = {
    "tax": {},
    "journal": {"summary": True, "no_opening": True},
}


class MonthPacks:
    def __init__(
        self, ledger: Calls, folder: ReportsFolder, workbook: WorkbookRenderer | None, night: Night
    ) -> None:
        self._ledger = ledger
        self._folder = folder
        self._workbook = workbook
        self._night = night
        self._names: list[str] = []
        self._open_from = BEGINNING[:7]  # the first month that is not wholly closed
        self._closed: list[str] = []
        self._due: list[str] = []

    def survey(self, books: Books, memory: Memory) -> None:
        """Find the closed months that have no pack yet, or whose reports may have changed."""
        self._names = [
            kind.name
            for kind in REPORTS.values()
            if kind.name in _OF_A_MONTH or (kind.nightly and kind.applies(books))
        ]
        first_open = first_open_day(books.db)
        self._open_from = first_open[:7]
        # A month that a later close shut still has a return, and may hold prior-period items.
        month = min(closes_in(books.db, Period()), default=first_open)[:7]
        self._closed = []
        while month < self._open_from:
            self._closed.append(month)
            month = shift_day(Period.of(month=month).last, 1)[:7]
        moved_from, touched = days_touched_after(books.db, memory.position)
        standing = set(memory.months) - {day[:7] for day in touched}
        # Older packs may have been archived, so only the latest is put back.
        standing -= {month for month in self._closed[-1:] if self._lacks_a_file(month)}
        self._due = [
            month for month in self._closed if month not in standing or month >= moved_from[:7]
        ]

    def write(self) -> tuple[str, ...]:
        """Returns the months whose packs are up to date."""
        for path in sorted(self._folder.path.glob(_MONTH_FOLDERS)):
            if path.is_dir() and path.name >= self._open_from:
                self._withdraw(path)
        if self._workbook or self._folder.file_names(self._names):
            self._night.months += filter(self._write, self._due)
        behind = set(self._due).difference(self._night.months)
        return tuple(month for month in self._closed if month not in behind)

    def _write(self, month: str) -> bool:
        drawn = {
            name: self._ledger.report(name, month=month, **_OF_A_MONTH.get(name, {}))
            for name in self._names
        }
        return self._folder.file(
            month, Period.of(month=month), drawn, self._workbook_of(month, drawn)
        )

    def _workbook_of(self, month: str, drawn: Mapping[str, Report]) -> Iterator[tuple[str, bytes]]:
        if self._workbook:
            yield _workbook_name(month), self._workbook(drawn)

    def _lacks_a_file(self, month: str) -> bool:
        names = self._folder.file_names(self._names)
        names += [_workbook_name(month)] if self._workbook else []
        return not all((self._folder.path / month / name).exists() for name in names)

    def _withdraw(self, pack: Path) -> None:
        """It is kept under another name, since a return may have been filed from it."""
        names = (pack.with_name(f"{pack.name}-withdrawn-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            pack.rename(aside)
        except OSError:
            cause = f"{pack.name} is open again, so this pack is not final, and it cannot be moved"
            remedy = "Close any of its files that are open, and run this again."
            self._night.problems.append(Problem(cause, remedy, str(pack)))
        else:
            self._night.notices.append(f"{pack.name} is open again, so its pack is now in {aside}")


def _workbook_name(month: str) -> str:
    return f"{month}.xlsx"
