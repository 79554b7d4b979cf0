"""The reports folder: a sub-folder for each finished gaming day, kept in step with the books."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from domain.calendar import BEGINNING, Period, shift_day
from ledger.files import file_error, write_whole
from ledger.nightly.calls import Calls
from ledger.nightly.memory import Memory
from projections.books import Books
from projections.models.days import active_days, first_open_day
from projections.report import Report
from projections.reports import REPORTS
from projections.reports.audit_page.page import AuditPage

Formats = Mapping[str, Callable[[Report], bytes]]  # by the ending of the files' names
PageRenderer = Callable[[AuditPage], bytes]

_PAGE = "audit.html"


class ReportsFolder:
    def __init__(
        self, ledger: Calls, folder: Path, formats: Formats, page: PageRenderer | None
    ) -> None:
        self._ledger = ledger
        self._folder = folder
        self._formats = formats
        self._page = page
        self._reports: dict[str, Callable[..., Report]] = {
            "reconciliation": lambda day: ledger.reconcile(day).report,
            "findings": ledger.findings,
            "players": partial(ledger.balances, "players"),
            "tables": partial(ledger.balances, "tables"),
            **{name: partial(ledger.report, name) for name in REPORTS if REPORTS[name].nightly},
        }

    def days_due(self, books: Books, memory: Memory, today: str) -> list[str]:
        """The finished days that are new or changed, and any open one that lacks a file."""
        if not self._formats and not self._page:
            return []
        yesterday, first_open = shift_day(today, -1), first_open_day(books.db)
        changed_from, touched = _changes(books, memory, first_open)
        candidates = active_days(books.db, Period(min(changed_from, first_open), yesterday))
        due = {day for day in candidates if day >= changed_from or self._lacks_a_file(day)}
        # A late entry changes its own day's worklists. A day may also have lost all its entries.
        return sorted(due.union(day for day in touched if day <= yesterday))

    def write(self, day: str) -> list[str]:
        """Write a day's files, each whole or not at all, and name its worklists that have rows."""
        folder = make_folder(self._folder / day)
        for draft in folder.glob(".*.part"):  # left by a run that was killed
            draft.unlink(missing_ok=True)
        drawn = {name: draw(day=day) for name, draw in self._reports.items()}
        for name, content in self._files(day, drawn):
            write_whole(folder / name, content)
        return [
            name for name in REPORTS if REPORTS[name].nightly == "worklist" and drawn[name].rows
        ]

    def _files(self, day: str, drawn: Mapping[str, Report]) -> Iterator[tuple[str, bytes]]:
        for name, report in drawn.items():
            yield from ((f"{name}.{it}", render(report)) for it, render in self._formats.items())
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


def _changes(books: Books, memory: Memory, first_open: str) -> tuple[str, set[str]]:
    """The first day whose balances may differ from those reported, and the new bookings' days."""
    if not memory.position:
        return BEGINNING, set()
    changed_from, touched = memory.today, set[str]()
    for kind, day, posting_day in books.db.rows(
        "SELECT DISTINCT kind, day, posting_day FROM bookings WHERE position > ?", memory.position
    ):
        if kind in ("casino", "table"):  # settings and new tables show in every open day
            changed_from = min(changed_from, posting_day, first_open)
        else:
            changed_from = min(changed_from, posting_day)
            touched.update((day, posting_day))
    return changed_from, touched
