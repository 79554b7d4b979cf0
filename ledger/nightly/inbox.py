"""Finding the inbox's new files, and importing each by itself. The inbox is never changed."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import file_digest
from pathlib import Path
from time import sleep
from typing import NamedTuple

from domain.calendar import BEGINNING, FOREVER
from domain.house.house import House
from domain.problems import Problem, Refused
from domain.rules.status.left_out import InputSeen
from ledger.files.writing import file_error
from ledger.nightly.results import Night, NightFile
from ledger.reading import InputFile, ReadOptions
from ledger.reading.cells import printable
from ledger.reading.input_file import CutRow
from ledger.reading.sources.content import source_name
from ledger.results import ImportResult

_MOST_LOOKS = 3  # at a file that keeps changing
_NEVER = datetime.max.replace(tzinfo=UTC)
_HIDDEN = (".", "~$")  # the second is Excel's mark on an open workbook
# What Windows and macOS leave in a folder. Elsewhere, nothing marks these as hidden.
_LITTER = ("desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r")
_DOWNLOAD_MARK = "zone.identifier"  # a file's hidden stream, which some copies turn into a file
_NOT_INPUT = (
    ".part",
    ".partial",
    ".filepart",
    ".crdownload",
    ".tmp",
    "~",
    ".db",
    "-wal",
    "-shm",
    ".key",
    ".pub",
    ".toml",
)
_MAY_BE_CUT = (
    "the last row has no line break and may be cut off, so it waits and its day stays open"
)
_IF_IT_IS_WHOLE = (
    "If the row is whole, end the line or import the file by hand. If this sender never ends its"
    ' last line, set unended_last_row = "book" under [casino] and run setup.'
)
_Book = Callable[..., ImportResult]  # import_unattended, for one ledger


class _Glance(NamedTuple):
    """What a file shows before it is imported."""

    is_sheet: bool
    began: datetime | None
    cut: CutRow | None


class Inbox:
    def __init__(self, folder: Path, house: House, night: Night, reports: Path) -> None:
        self._reports = reports.absolute()  # which may be inside the inbox
        self._folder = folder.absolute()  # so that a file named - is not standard input
        self._house = house
        self._night = night
        self.imported: dict[str, str] = {}  # each file that is wholly booked, with its version
        # The first gaming day that may have entries in a file that could not be booked.
        self.incomplete_from = FOREVER
        self.left_out: list[tuple[InputSeen, str]] = []  # each such file, with that day

    def take(self, known: Mapping[str, str], settle_seconds: float, book: _Book) -> None:
        versions = self._versions()
        self.imported = dict(versions.items() & known.items())
        self._night.known_files = len(self.imported)
        new = {name: versions[name] for name in versions.keys() - self.imported}
        settled = self._settled(new, settle_seconds)
        glances = {name: self._glance(name) for name in new}
        for name in sorted(
            new, key=lambda name: (_is_below(name), glances[name].began or _NEVER, name)
        ):
            glance = glances[name]
            if _is_below(name):
                file = self._check_below(name, glance, book)
            else:
                file = self._import(name, settled.get(name), glance.cut, book)
            if file is None or file.status == "imported":
                self.imported |= {name: settled[name]} if name in settled else {}
            else:
                self._leave_out(name, file, glance)
            self._night.files += filter(None, [file])

    def _leave_out(self, name: str, file: NightFile, glance: _Glance) -> None:
        begins = self._house.casino.calendar.gaming_day(glance.began) if glance.began else None
        day = glance.cut.day if file.status == "waiting" and glance.cut else begins or BEGINNING
        self.incomplete_from = min(self.incomplete_from, day)
        if file.status != "growing":  # which the next run will take
            path = self._folder / name
            self.left_out.append((InputSeen(source_name(path), _digest(path), begins), day))

    def _versions(self) -> dict[str, str]:
        """By each file's path inside the inbox."""
        versions = {}
        for path in self._paths(self._folder):
            name = path.relative_to(self._folder).as_posix()
            if _may_be_input(path) and (version := self._version(name)):
                versions[name] = version
            elif not _is_below(name):
                self._night.notices.append(
                    f"left {source_name(path)} alone: it is not a finished log"
                )
        return versions

    def _paths(self, folder: Path) -> Iterator[Path]:
        try:
            paths = sorted(path for path in folder.iterdir() if not _is_hidden(path.name))
        except OSError as error:
            if folder == self._folder:
                raise file_error(error, folder) from error
            self._night.notices.append(f"could not look into the folder {source_name(folder)}")
            return
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112 (never raises)
                yield path
            elif path.is_symlink():
                self._night.notices.append(f"did not follow the link {source_name(path)}")
            elif path.resolve() != self._reports.resolve():
                yield from self._paths(path)

    def _version(self, name: str) -> str | None:
        """Changes whenever the content does, even if the copy kept its size and date."""
        path = self._folder / name
        try:
            status = path.stat()
        except OSError:
            return None
        # On Windows, st_ctime is when the file was created, and a copy over it keeps that.
        change = _digest(path) if sys.platform == "win32" else status.st_ctime_ns
        return f"{status.st_size} {status.st_mtime_ns} {change}"

    def _settled(self, versions: Mapping[str, str], seconds: float) -> dict[str, str]:
        """The files that stood still for a while. No clock is trusted, for a share has its own."""
        settled: dict[str, str] = {}
        for _ in range(_MOST_LOOKS):
            if versions:
                sleep(seconds)
            now = {name: self._version(name) for name in versions}
            there = {name: version for name, version in now.items() if version}
            settled |= there.items() & versions.items()
            versions = {name: there[name] for name in there.keys() - settled}
        return settled

    def _glance(self, name: str) -> _Glance:
        may_wait = self._house.casino.unended_last_row != "book"
        with suppress(Refused), InputFile(self._folder / name, self._house, ReadOptions()) as file:
            return _Glance(True, file.first_time, file.cut_row() if may_wait else None)
        return _Glance(False, None, None)

    def _import(
        self, name: str, version: str | None, cut: CutRow | None, book: _Book
    ) -> NightFile | None:
        """None for a file that has been taken away meanwhile."""
        path = self._folder / name
        shown, may_wait = source_name(path), self._house.casino.unended_last_row != "book"
        if version is not None and self._version(name) == version:
            try:
                booked = book(path, last_row_waits=may_wait)
            except Refused as error:
                if self._version(name) == version:
                    return NightFile(shown, "refused", None, tuple(error.problems), error.unlisted)
            else:
                if cut and not _is_booked(path, book):  # a person may have imported it whole
                    waits = Problem(_MAY_BE_CUT, _IF_IT_IS_WHOLE, shown, cut.line)
                    return NightFile(shown, "waiting", booked, (waits,))
                return NightFile(shown, "imported", booked)
        return NightFile(shown, "growing") if self._version(name) else None

    def _check_below(self, name: str, glance: _Glance, book: _Book) -> NightFile | None:
        """A sub-folder may hold files that are done with, or put aside, so none is booked."""
        shown = printable(name)
        if not glance.is_sheet:
            self._night.notices.append(f"left {shown} alone: it is in a sub-folder")
            return None
        if _is_booked(self._folder / name, book):
            return None
        cause = "this file is in a sub-folder of the inbox, and has rows that are not booked"
        remedy = (
            "To book it, move it up into the inbox. If it is not wanted, move it out, and accept"
            " its row of status."
        )
        return NightFile(shown, "refused", None, (Problem(cause, remedy, shown),))


def _is_below(name: str) -> bool:
    return "/" in name


def _is_booked(path: Path, book: _Book) -> bool:
    with suppress(Refused):
        new = book(path, dry_run=True)
        return not (new.hands or new.slips or new.counts)
    return False


def _is_hidden(name: str) -> bool:
    name = name.lower()
    return name.startswith(_HIDDEN) or name in _LITTER or name.endswith(_DOWNLOAD_MARK)


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""  # its import will say why


def _may_be_input(path: Path) -> bool:
    # A pipe would never end, and to open a database that is in use would drop its locks.
    is_database = os.path.exists(f"{path}-shm")  # noqa: PTH110 (never raises)
    is_file = os.path.isfile(path)  # noqa: PTH113 (never raises)
    return is_file and not is_database and not path.name.lower().endswith(_NOT_INPUT)
