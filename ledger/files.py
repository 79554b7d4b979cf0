"""Files that are written whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from domain.problems import LedgerError, Problem, Refused, Unavailable

_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def file_error(error: OSError, path: Path | str | None = None) -> LedgerError:
    """An operating system's complaint, in the shape of our own."""
    name = str(path or error.filename or "") or None
    cause = (error.strerror or str(error)).lower()
    if error.errno in _OUT_OF_ROOM:
        return Unavailable(Problem(cause, "Free some space and run the command again.", name))
    return Refused(Problem(cause, "Check the path and its permissions.", name))


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path`, then durably rename into place. A private file is its owner's only."""
    try:
        if path.exists() and not path.is_file():  # a pipe or device cannot be renamed over
            with path.open("wb") as stream:
                yield stream
        else:
            with _replacing(path.resolve(), 0o600 if private else 0o666) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error(error, path) from error


@contextmanager
def _replacing(path: Path, mode: int) -> Iterator[BinaryIO]:
    _refuse_to_replace_a_database(path)
    draft = path.with_name(f".{path.name[:200]}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _refuse_to_replace_a_database(path: Path) -> None:
    # Known by its companion first: closing any handle on an open SQLite file drops its locks.
    is_open = path.with_name(f"{path.name}-shm").exists()
    if path.is_file() and (is_open or _starts_with(path, b"SQLite format 3\0")):
        cause = "this file is a database, and writing here would destroy it"
        raise Refused(Problem(cause, "Choose another name.", path.name))


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(magic)) == magic


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
