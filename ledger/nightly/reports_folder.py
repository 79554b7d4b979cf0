"""The reports folder: a sub-folder for each finished gaming day, kept in step with the books."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from domain.calendar import Period, shift_day
from domain.problems import Refused
from ledger.files import file_error, write_whole
from ledger.nightly.calls import Calls
from ledger.nightly.memory import Memory
from ledger.nightly.results import Night
from projections.books import Books
from projections.models.days import active_days, first_open_day
from projections.report import Report
from projections.reports import REPORTS
from projections.reports.audit_page.page import AuditPage
from projections.touched_days import booked_days, days_touched_after

Formats = Mapping[str, Callable[[Report], bytes]]  # by the ending of the files' names
PageRenderer = Callable[[AuditPage], bytes]

_PAGE = "audit.html"


class ReportsFolder:
    def __init__(
        self, ledger: Calls, folder: Path, formats: Formats, page: PageRenderer | None, night: Night
    ) -> None:
        self._ledger = ledger
        self._folder = folder
        self._formats = formats
        self._page = page
        self._night = night
        self._reports: dict[str, Callable[..., Report]] = {
            "reconciliation": lambda day: ledger.reconcile(day).report,
            "findings": ledger.findings,
            "players": partial(ledger.balances, "players"),
            "tables": partial(ledger.balances, "tables"),
        }

    def days_due(self, books: Books, memory: Memory, today: str) -> list[str]:
        """The finished days that are new or changed, and any open one that lacks a file."""
        filed = (kind.name for kind in REPORTS.values() if kind.nightly and kind.applies(books))
        self._reports |= {name: partial(self._ledger.report, name) for name in filed}
        if not self._formats and not self._page:
            return []
        yesterday, first_open = shift_day(today, -1), first_open_day(books.db)
        moved_from, touched = days_touched_after(books.db, memory.position)
        changed = Period(min(moved_from, memory.today), yesterday)
        due = {*memory.unwritten, *active_days(books.db, changed)}
        # A day that has lost all of its entries still shows the balances of the days before it.
        due.update(day for day in booked_days(books.db, changed) if (self._folder / day).is_dir())
        due.update(filter(self._lacks_a_file, active_days(books.db, Period(first_open, yesterday))))
        return sorted(due.union(day for day in touched if day <= yesterday))

    def write(self, day: str) -> bool:
        """Write a day's files, each whole or not at all. One that fails holds back no other."""
        folder = make_folder(self._folder / day)
        for draft in folder.glob(".*.part"):  # left by a run that was killed
            draft.unlink(missing_ok=True)
        drawn = {name: draw(day=day) for name, draw in self._reports.items()}
        files, night, is_whole = dict(self._files(day, drawn)), self._night, True
        for name, content in files.items():
            try:
                _write_if_changed(folder / name, content)
            except Refused as error:
                night.problems += error.problems
                is_whole = False
        listed = (name for name in REPORTS if REPORTS[name].nightly == "worklist")
        if worklists := [name for name in listed if drawn[name].rows]:
            night.notices.append(f"{day} has items on: {', '.join(worklists)}")
        others = (
            path for path in folder.iterdir() if path.stem in drawn and path.name not in files
        )
        if endings := sorted({path.suffix for path in others}):
            night.notices.append(
                f"the {', '.join(endings)} reports of {day} are not kept up to date:"
                " this run was not asked for that format"
            )
        return is_whole

    def _files(self, day: str, drawn: Mapping[str, Report]) -> Iterator[tuple[str, bytes]]:
        for name, report in drawn.items():
            for ending, render in self._formats.items():
                yield f"{name}.{ending}", render(report)
        if self._page:
            yield _PAGE, self._page(self._ledger.audit_page(day=day))

    def _lacks_a_file(self, day: str) -> bool:
        names = [f"{name}.{ending}" for name in self._reports for ending in self._formats]
        names += [_PAGE] if self._page else []
        return not all((self._folder / day / name).exists() for name in names)


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(error, folder) from error
    return folder


def _write_if_changed(path: Path, content: bytes) -> None:
    """Someone may have it open, and on Windows it then cannot be replaced."""
    with suppress(OSError):
        if path.is_file() and path.read_bytes() == content:
            return
    write_whole(path, content)
