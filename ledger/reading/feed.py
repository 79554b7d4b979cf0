"""A table feed: standard input, or a file that is still being written."""

import io
import os
import select
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from domain.entries import Entry, Source
from domain.house import House
from domain.problems import refusal
from ledger.reading.content import CHUNK_BYTES, STDIN, source_name, standard_input
from ledger.reading.input_file import naming_file, open_sheet
from ledger.reading.kinds import reader_for
from ledger.reading.options import Notices, Reading, ReadOptions
from ledger.reading.sheet import Rejected
from ledger.reading.text import open_text

_POLL_SECONDS = 0.05
_BYTES_COMPARED = 256
Stop = Callable[[], bool]


class _Stopped(Exception):
    """Unwinds the readers without their taking a half-written line for the last one."""


class _Replaced(Exception):
    """The followed file is no longer the one that was being read."""


def follow(
    path: Path | str, house: House, options: ReadOptions, stop: Stop, notices: Notices | None = None
) -> Iterator[Entry | Rejected]:
    """Each entry as soon as it is whole, from the top, until `stop()` or the end of a pipe."""
    source = Source(source_name(path), None)
    reading = Reading(source, house, options, Notices() if notices is None else notices)
    with naming_file(source.name):
        while not stop():
            try:
                for entry in _entries(_chunks(path, stop), reading):
                    yield entry
                    if stop():
                        break
            except _Replaced:
                reading.notices.add(
                    "the file was truncated or replaced, and read again from the top"
                )
            except _Stopped:
                return
            else:
                return


def _entries(chunks: Iterator[bytes], reading: Reading) -> Iterator[Entry | Rejected]:
    if (opened := open_text(chunks, reading)) is None:
        return
    sheet, rows = open_sheet(opened, reading)
    reader = reader_for(sheet)
    try:
        yield from reader.read(rows)
    except _Replaced:
        yield from reader.unfinished()  # their other rows, if any come, are in another file
        raise
    yield from reader.unfinished()


def _chunks(path: Path | str, stop: Stop) -> Iterator[bytes]:
    if str(path) == STDIN:
        yield from _piped(standard_input(), stop)
        return
    # Opening a named pipe would otherwise wait for its writer, deaf to stop().
    unblocked = getattr(os, "O_NONBLOCK", 0)
    with open(path, "rb", 0, opener=lambda name, flags: os.open(name, flags | unblocked)) as stream:
        is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        yield from _growing(stream, Path(path), stop) if is_file else _piped(stream, stop)


def _piped(stream: IO[bytes], stop: Stop) -> Iterator[bytes]:
    try:
        handle = stream.fileno()
    except io.UnsupportedOperation:  # held in memory, so that it never waits
        yield from iter(lambda: stream.read(CHUNK_BYTES), b"")
        return
    while not stop():
        if os.name != "posix" or select.select([handle], [], [], _POLL_SECONDS)[0]:
            if not (chunk := os.read(handle, CHUNK_BYTES)):
                return
            yield chunk
    raise _Stopped


def _growing(stream: IO[bytes], path: Path, stop: Stop) -> Iterator[bytes]:
    position, tail = 0, b""
    while not stop():
        is_replaced = _is_replaced(stream, path)  # asked first, so that its last rows are read
        # The last bytes are read again: a file can be emptied and refilled between two polls.
        stream.seek(position - len(tail))
        read = stream.read(len(tail) + CHUNK_BYTES)
        if not read.startswith(tail):
            raise _Replaced
        if not position and read.startswith((b"PK\x03\x04", b"\x1f\x8b")):
            raise refusal("only CSV and JSON Lines can be followed", "Import it without --follow.")
        if chunk := read[len(tail) :]:
            position, tail = position + len(chunk), read[-_BYTES_COMPARED:]
            yield chunk
        elif is_replaced:
            raise _Replaced
        else:
            time.sleep(_POLL_SECONDS)
    raise _Stopped


def _is_replaced(stream: IO[bytes], path: Path) -> bool:
    try:
        return not os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    except FileNotFoundError:
        return False  # moved away, and its successor is not there yet
