"""The reports folder: a sub-folder for each finished gaming day, kept in step with the books."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from domain.calendar import Period, shift_day
from domain.problems import Refused
from ledger.files.writing import file_error, write_whole
from ledger.nightly.calls import Calls
from ledger.nightly.memory import Memory
from ledger.nightly.results import Night
from projections.books import Books
from projections.facts.touched_days import booked_days, days_touched_after
from projections.models.days import active_days, first_open_day
from projections.report import Report
from projections.reports import REPORTS
from projections.reports.audit_page.page import AuditPage

Formats = Mapping[str, Callable[[Report], bytes]]  # by the ending of the files' names
PageRenderer = Callable[[AuditPage], bytes]

_PAGE = "audit.html"


class ReportsFolder:
    def __init__(
        self, ledger: Calls, folder: Path, formats: Formats, page: PageRenderer | None, night: Night
    ) -> None:
        self._ledger = ledger
        self.path = folder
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
        due.update(day for day in booked_days(books.db, changed) if (self.path / day).is_dir())
        due.update(filter(self._lacks_a_file, active_days(books.db, Period(first_open, yesterday))))
        return sorted(due.union(day for day in touched if day <= yesterday))

    def write(self, day: str) -> bool:
        drawn = {name: draw(day=day) for name, draw in self._reports.items()}
        listed = (name for name in REPORTS if REPORTS[name].nightly == "worklist")
        if worklists := [name for name in listed if drawn[name].rows]:
            self._night.notices.append(f"{day} has items on: {', '.join(worklists)}")
        return self.file(day, Period(day, day), drawn)

    def file(
        self,
        name: str,
        period: Period,
        drawn: Mapping[str, Report],
        further: Iterable[tuple[str, bytes]] = (),
    ) -> bool:
        """Write a sub-folder's files, each whole or not at all. One that fails stops no other."""
        folder, night = make_folder(self.path / name), self._night
        for draft in folder.glob(".*.part"):  # left by a run that was killed
            draft.unlink(missing_ok=True)
        problems = len(night.problems)
        files = dict(self._files(period, drawn))
        with self._noting_refusals():  # as of a report that is too long for a worksheet
            files.update(further)
        for file_name, content in files.items():
            with self._noting_refusals():
                _write_if_changed(folder / file_name, content)
        others = (
            path for path in folder.iterdir() if path.stem in drawn and path.name not in files
        )
        if endings := sorted({path.suffix for path in others}):
            night.notices.append(
                f"the {', '.join(endings)} reports of {name} are not kept up to date:"
                " this run was not asked for that format"
            )
        return len(night.problems) == problems

    def file_names(self, reports: Iterable[str]) -> list[str]:
        names = [f"{name}.{ending}" for name in reports for ending in self._formats]
        return [*names, _PAGE] if self._page else names

    @contextmanager
    def _noting_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            self._night.problems += error.problems

    def _files(self, period: Period, drawn: Mapping[str, Report]) -> Iterator[tuple[str, bytes]]:
        for name, report in drawn.items():
            for ending, render in self._formats.items():
                yield f"{name}.{ending}", render(report)
        if self._page:
            yield _PAGE, self._page(self._ledger.audit_page(first=period.first, last=period.last))

    def _lacks_a_file(self, day: str) -> bool:
        return not all((self.path / day / name).exists() for name in self.file_names(self._reports))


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
