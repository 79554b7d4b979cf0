"""The reports folder: a sub-folder for each finished gaming day and each closed month."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from domain.calendar import Period
from domain.problems import Problem, Refused
from ledger.files.writing import file_error, make_folder, write_whole
from ledger.formats.command_line import typed_report
from ledger.formats.reports import report_bytes
from ledger.nightly.calls import Calls
from ledger.nightly.due import Due, reports_due
from ledger.nightly.memory import PAGE, Memory
from ledger.nightly.results import Night
from projections.books import Books
from projections.report import Report
from projections.reports import REPORTS

SUPERSEDED = "superseded"  # the sub-folder that keeps closed days' and months' earlier reports
_MONTH_FOLDERS = "[0-9][0-9][0-9][0-9]-[0-9][0-9]"
# The reports that only a month's pack has, with their options.
_OF_A_MONTH: Mapping[str, Mapping[str, bool]] = {
    "tax": {},
    "bank": {},
    "journal": {"summary": True, "no_opening": True},
}

_Drawings = dict[str, Callable[..., Report]]  # how to draw each report, by its name


class ReportsFolder:
    def __init__(
        self,
        ledger: Calls,
        snapshot: Callable[[], AbstractContextManager[object]],
        path: Path,
        formats: Sequence[str],
        night: Night,
    ) -> None:
        """Each sub-folder is drawn in one `snapshot`, so its reports agree and share their sums."""
        self._ledger = ledger
        self._snapshot = snapshot
        self._path = path
        self._format_by_ending = {"txt" if form == "table" else form: form for form in formats}
        self._night = night
        self._of_a_day: _Drawings = {
            "reconciliation": lambda day: ledger.reconcile(day).report,
            "findings": ledger.findings,
            "players": partial(ledger.balances, "players"),
            "tables": partial(ledger.balances, "tables"),
        }
        self._of_a_month: _Drawings = {}

    def survey(self, books: Books, memory: Memory, today: str) -> Due:
        """Choose the reports that this casino has a use for, and find which are due."""
        for kind in REPORTS.values():
            draw = partial(self._ledger.report, kind.name, **_OF_A_MONTH.get(kind.name, {}))
            if kind.nightly and kind.applies(books):
                self._of_a_day[kind.name] = self._of_a_month[kind.name] = draw
            elif kind.name in _OF_A_MONTH and kind.applies(books):
                self._of_a_month[kind.name] = draw
        if bank := self._of_a_month.get("bank"):  # a CSV file has no room for a report's notes
            self._of_a_month["bank-bridge"] = partial(bank, bridge=True)
        return reports_due(books, memory, today, self._has_folder, self._is_complete)

    def write(self, due: Due, memory: Memory) -> Memory:
        """Write all that is due. Returns the memory, with what could not be written noted."""
        night, was_open_from = self._night, memory.open_from
        if memory.position and due.first_open_day > was_open_from:
            # Should this run die, the next must still know that these reports are of closed days.
            replace(memory, open_from=due.first_open_day).save(self._path)
        for day in due.days:
            with self._snapshot():
                if self._write_day(day, was_closed=day < was_open_from):
                    night.reported.append(day)
        for pack in sorted(self._path.glob(_MONTH_FOLDERS)):
            if pack.name >= due.first_open_day[:7] and pack.is_dir():
                self._withdraw(pack)
        for month in due.months:
            with self._snapshot():
                if self._write_month(month):
                    night.months.append(month)
        unwritten = tuple(day for day in due.days if day not in night.reported)
        behind = set(due.months).difference(night.months)
        return replace(
            memory,
            unwritten=unwritten,
            months=tuple(month for month in due.closed_months if month not in behind),
            open_from=max(due.first_open_day, was_open_from if unwritten else ""),
        )

    def _write_day(self, day: str, *, was_closed: bool) -> bool:
        drawn = {name: draw(day=day) for name, draw in self._of_a_day.items()}
        listed = (name for name in drawn if name in REPORTS and REPORTS[name].nightly == "worklist")
        if worklists := ", ".join(name for name in listed if drawn[name].rows):
            self._night.notices.append(f"{day} has rows to review in these reports: {worklists}")
        files = self._files(Period(day, day), drawn)
        return self._file(day, files, keep_earlier=was_closed)

    def _write_month(self, month: str) -> bool:
        from ledger.formats.xlsx import pack_bytes

        drawn = {name: draw(month=month) for name, draw in self._of_a_month.items()}
        files = self._files(Period.of(month=month), drawn)
        files[f"{month}.xlsx"] = partial(
            pack_bytes, {name: typed_report(drawn[name]) for name in drawn}
        )
        return self._file(month, files, keep_earlier=True)

    def _files(self, period: Period, drawn: Mapping[str, Report]) -> dict[str, Callable[[], bytes]]:
        """How to make each file, by name. The page goes first, since it names the ledger."""
        files: dict[str, Callable[[], bytes]] = {PAGE: partial(self._page, period)}
        for name, report in drawn.items():
            for ending, form in self._format_by_ending.items():
                files[f"{name}.{ending}"] = partial(report_bytes, report, form)
        return files

    def _page(self, period: Period) -> bytes:
        from ledger.formats.page import page_bytes

        return page_bytes(self._ledger.audit_page(first=period.first, last=period.last))

    def _file(
        self, name: str, files: Mapping[str, Callable[[], bytes]], *, keep_earlier: bool
    ) -> bool:
        """Write a sub-folder's files, each whole or not at all. One that fails stops no other."""
        folder, night = make_folder(self._path / name), self._night
        for draft in folder.glob(".*.part"):  # left by a run that was killed
            draft.unlink(missing_ok=True)
        problems_before = len(night.problems)
        kept_in = _first_free(self._path / SUPERSEDED / name, "")
        for file_name, make in files.items():
            with self._noting_refusals():
                _replace_if_changed(folder / file_name, make(), kept_in if keep_earlier else None)
        if kept_in.exists():
            night.notices.append(f"the earlier reports of {name} are kept in {kept_in}")
        stems = {Path(file_name).stem for file_name in files}
        others = (
            path for path in folder.iterdir() if path.stem in stems and path.name not in files
        )
        if endings := sorted({path.suffix for path in others}):
            night.notices.append(
                f"the {', '.join(endings)} reports of {name} are not kept up to date:"
                " this run was not asked for that format"
            )
        return len(night.problems) == problems_before

    @contextmanager
    def _noting_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            self._night.problems += error.problems

    def _has_folder(self, name: str) -> bool:
        return (self._path / name).is_dir()

    def _is_complete(self, name: str) -> bool:
        """Whether a day's or a month's sub-folder has all of its files."""
        is_month = Path(name).match(_MONTH_FOLDERS)
        reports = self._of_a_month if is_month else self._of_a_day
        files = [f"{report}.{ending}" for report in reports for ending in self._format_by_ending]
        files += [PAGE, f"{name}.xlsx"] if is_month else [PAGE]
        return all((self._path / name / file).exists() for file in files)

    def _withdraw(self, pack: Path) -> None:
        """Keep a reopened month's pack under another name: a return may have been filed from it."""
        aside = _first_free(self._path, f"{pack.name}-withdrawn-")
        try:
            pack.rename(aside)
        except OSError:
            cause = f"{pack.name} is open again, so this pack is not final, and it cannot be moved"
            remedy = "Close any of its files that are open, and run this again."
            self._night.problems.append(Problem(cause, remedy, str(pack)))
        else:
            self._night.notices.append(f"{pack.name} is open again, so its pack is now in {aside}")


def _first_free(folder: Path, prefix: str) -> Path:
    numbered = (folder / f"{prefix}{number}" for number in count(1))
    return next(path for path in numbered if not path.exists())


def _replace_if_changed(path: Path, content: bytes, kept_in: Path | None) -> None:
    """An unchanged file is left alone: Windows would not replace it while Excel has it open."""
    with suppress(OSError):
        if path.is_file() and path.read_bytes() == content:
            return
    if kept_in and path.is_file():
        try:
            path.rename(make_folder(kept_in) / path.name)
        except OSError as error:
            with suppress(OSError):
                kept_in.rmdir()
            raise file_error(error, path) from error
    write_whole(path, content)
