"""A table feed: standard input, or a file that is still being written."""

import io
import os
import select
import stat
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from domain.entries.actions import ACTIONS
from domain.entries.entries import Source
from domain.house.house import House
from domain.problems import refusal
from domain.steps import parameter, words
from ledger.reading.cells import Broken, RawRow
from ledger.reading.input_file import naming_file, open_sheet
from ledger.reading.layout import Header
from ledger.reading.options import Notices, Reading, ReadOptions
from ledger.reading.sheets.header import HeaderSearch, Opened
from ledger.reading.sheets.kinds import reader_for
from ledger.reading.sheets.sheet import Read, SheetReader
from ledger.reading.sources.content import (
    CHUNK_BYTES,
    GZIP,
    STDIN,
    WORKBOOK_STARTS,
    source_name,
    standard_input,
)
from ledger.reading.sources.lines import Lines
from ledger.reading.sources.text import open_text

if sys.platform == "win32":
    import _winapi
    import msvcrt

_POLL_SECONDS = 0.05
_BYTES_COMPARED = 256
_HOLE = bytes(4)
Stop = Callable[[], bool]


class _Stopped(Exception):
    """Stops the readers in such a way that they do not book a half-written line."""


class _Replaced(Exception):
    """The followed file is no longer the one that was being read."""


def follow(
    path: Path | str, house: House, options: ReadOptions, stop: Stop, notices: Notices | None = None
) -> Iterator[Read]:
    """Each entry as soon as it is whole, from the top, until `stop()` or the end of a pipe."""
    source = Source(source_name(path), None)
    reading = Reading(source, house, options, Notices() if notices is None else notices)
    with naming_file(source.name):
        yield from _entries(path, reading, stop)


def _entries(path: Path | str, reading: Reading, stop: Stop) -> Iterator[Read]:
    """Log rotation may empty the file, which then goes on with no header. It is still one feed."""
    opened: Opened | None = None
    reader: SheetReader | None = None
    was_replaced = False
    while True:
        lines = Lines(_chunks(path, stop), reading, reading.options.encoding)
        search = _LiveSearch(reading)
        search.has_no_file_before = opened is None
        try:
            if (opened := open_text(lines, search, opened)) is None:
                return
            sheet, rows = open_sheet(opened, reading)
            if not (reader and opened.continues):
                yield from reader.unfinished() if reader else ()  # the rest will never come
                reader = reader_for(sheet)
            search.titles.clear()
            for entry in reader.read(rows):
                yield entry
                if stop():
                    raise _Stopped
            yield from reader.unfinished()
            return
        except _Replaced:
            was_replaced = True
            reading.notices.add("the file was truncated or replaced, and read again from the top")
            yield from _set_aside(reader, [*search.titles, (0, [], lines.pending)])
        except _Stopped:
            if reader and was_replaced:  # starting again would not bring these back
                yield from _set_aside(reader, search.titles)
                yield from reader.unfinished()
            return


def _set_aside(reader: SheetReader | None, lines: list[RawRow]) -> Iterator[Read]:
    error = refusal("the line was cut when the file was emptied or replaced", "Retype it whole.")
    rows = ((line, Broken(cells, error), text) for line, cells, text in lines if text.strip())
    return reader.read(rows) if reader else iter(())


class _LiveSearch(HeaderSearch):
    """Does not wait for a header once rows are coming."""

    has_no_file_before = True

    def header_in(self, row: RawRow) -> Header | None:
        header = super().header_in(row)
        if not header and self.has_no_file_before and _is_play(row):
            self.titles.append(row)
            raise self.failure()
        return header


def _is_play(row: RawRow) -> bool:
    _, cells, text = row
    return ":" in text and any(cell.strip().lower() in ACTIONS for cell in cells)


def _unlocked(name: str, flags: int) -> int:
    """Opens a file so that it can still be rotated, and a named pipe without waiting."""
    if sys.platform == "win32":
        share_everything = 0b111  # reading, writing, and renaming or deleting
        handle = _winapi.CreateFile(
            os.fspath(name), _winapi.GENERIC_READ, share_everything, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return msvcrt.open_osfhandle(handle, os.O_RDONLY)
    return os.open(name, flags | os.O_NONBLOCK)


def _chunks(path: Path | str, stop: Stop) -> Iterator[bytes]:
    if str(path) == STDIN:
        yield from _piped(standard_input(), stop)
        return
    with open(path, "rb", 0, opener=_unlocked) as stream:
        is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        yield from _growing(stream, Path(path), stop) if is_file else _piped(stream, stop)


def _piped(stream: IO[bytes], stop: Stop) -> Iterator[bytes]:
    try:
        handle = stream.fileno()
    except io.UnsupportedOperation:  # held in memory, so that it never waits
        yield from iter(lambda: stream.read(CHUNK_BYTES), b"")
        return
    while not stop():
        if _is_ready(handle):
            if not (chunk := os.read(handle, CHUNK_BYTES)):
                return
            yield chunk
    raise _Stopped


def _is_ready(pipe: int) -> bool:
    """Whether reading would not wait. If it would, this has waited a moment."""
    if sys.platform == "win32":
        try:
            waiting_bytes, _ = _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))
        except OSError:  # closed, or no pipe at all
            return True
        time.sleep(0 if waiting_bytes else _POLL_SECONDS)
        return bool(waiting_bytes)
    return bool(select.select([pipe], [], [], _POLL_SECONDS)[0])


def _growing(stream: IO[bytes], path: Path, stop: Stop) -> Iterator[bytes]:
    position, tail, is_hole = 0, b"", True
    while not stop():
        is_replaced = _is_replaced(stream, path)  # asked first, so that its last rows are read
        # The last bytes are read again: a file can be emptied and refilled between two polls.
        stream.seek(position - len(tail))
        read = stream.read(len(tail) + CHUNK_BYTES)
        if not read.startswith(tail):
            raise _Replaced
        if not position and read.startswith((*WORKBOOK_STARTS, GZIP)):
            raise refusal(
                "only CSV and JSON Lines can be followed",
                words("Import it without ", parameter("follow"), "."),
            )
        if chunk := read[len(tail) :]:
            position, tail = position + len(chunk), read[-_BYTES_COMPARED:]
            # A writer that keeps its place in an emptied file leaves a hole of zeros before it.
            is_hole = is_hole and (position > len(chunk) or chunk.startswith(_HOLE))
            if chunk := chunk.lstrip(b"\0") if is_hole else chunk:
                is_hole = False
                yield chunk
        elif is_replaced:
            raise _Replaced
        else:
            time.sleep(_POLL_SECONDS)
    raise _Stopped


def _is_replaced(stream: IO[bytes], path: Path) -> bool:
    try:
        return not os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    except (FileNotFoundError, PermissionError):
        return False  # moved away or being deleted, and its successor is not there yet
