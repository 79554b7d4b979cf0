"""Finding the inbox's new files, and importing each by itself. The inbox is never changed."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import file_digest
from pathlib import Path
from time import sleep

from domain.calendar import BEGINNING, FOREVER
from domain.house.house import House
from domain.problems import Refused
from ledger.files.writing import file_error
from ledger.nightly.results import Night, NightFile
from ledger.reading import InputFile, ReadOptions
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


class Inbox:
    def __init__(self, folder: Path, house: House, night: Night) -> None:
        self._folder = folder.absolute()  # so that a file named - is not standard input
        self._house = house
        self._night = night
        self.imported: dict[str, str] = {}  # each file that is wholly booked, with its version
        # The first gaming day that may have entries in a file that could not be booked.
        self.incomplete_from = FOREVER

    def take(
        self, known: Mapping[str, str], settle_seconds: float, book: Callable[[Path], ImportResult]
    ) -> None:
        versions = self._versions()
        self.imported = dict(versions.items() & known.items())
        self._night.known_files = len(self.imported)
        new = {name: versions[name] for name in versions.keys() - self.imported}
        settled = self._settled(new, settle_seconds)
        began = {name: self._first_time(name) for name in new}
        for name in sorted(new, key=lambda name: (began[name] or _NEVER, name)):
            file = self._import(name, settled.get(name), book)
            if file is None:
                continue
            self._night.files.append(file)
            if file.status == "imported":
                self.imported[name] = settled[name]
            else:
                moment = began[name]
                day = self._house.casino.calendar.gaming_day(moment) if moment else BEGINNING
                self.incomplete_from = min(self.incomplete_from, day)

    def _versions(self) -> dict[str, str]:
        try:
            paths = sorted(self._folder.iterdir())
        except OSError as error:
            raise file_error(error, self._folder) from error
        versions = {}
        for path in paths:
            if _is_hidden(path.name) or os.path.isdir(path):  # noqa: PTH112 (never raises)
                continue
            if _may_be_input(path) and (version := self._version(path.name)):
                versions[path.name] = version
            else:
                self._night.notices.append(
                    f"left {source_name(path)} alone: it is not a finished log"
                )
        return versions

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

    def _first_time(self, name: str) -> datetime | None:
        with suppress(Refused), InputFile(self._folder / name, self._house, ReadOptions()) as file:
            return file.first_time
        return None

    def _import(
        self, name: str, version: str | None, book: Callable[[Path], ImportResult]
    ) -> NightFile | None:
        """None for a file that has been taken away meanwhile."""
        path = self._folder / name
        shown = source_name(path)
        if version is not None and self._version(name) == version:
            try:
                return NightFile(shown, "imported", book(path))
            except Refused as error:
                if self._version(name) == version:
                    return NightFile(shown, "refused", None, tuple(error.problems), error.unlisted)
        return NightFile(shown, "growing") if self._version(name) else None


def _is_hidden(name: str) -> bool:
    name = name.lower()
    return name.startswith(_HIDDEN) or name in _LITTER or name.endswith(_DOWNLOAD_MARK)


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()
    except OSError:
        return "unreadable"  # its import will say why


def _may_be_input(path: Path) -> bool:
    # A pipe would never end, and to open a database that is in use would drop its locks.
    is_database = os.path.exists(f"{path}-shm")  # noqa: PTH110 (never raises)
    is_file = os.path.isfile(path)  # noqa: PTH113 (never raises)
    return is_file and not is_database and not path.name.lower().endswith(_NOT_INPUT)
