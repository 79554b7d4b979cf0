"""Files that are written whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from domain.problems import LedgerError, Problem, Refused, Unavailable

if sys.platform == "win32":
    from ledger.files.windows_access import create_private

PRIVATE, SHARED = 0o600, 0o666  # modes of new files
STANDARD_OUTPUT = Path("-")
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_EVIDENCE = {b"\x1f\x8b": "an archive", b"pitledger/": "a checkpoint"}  # by how each begins


def file_error(error: OSError, path: Path | str | None = None) -> LedgerError:
    """An operating system's complaint, in the shape of our own."""
    name = str(path or error.filename or "") or None
    cause = (error.strerror or str(error)).lower()
    if error.errno in _OUT_OF_ROOM:
        return Unavailable(Problem(cause, "Free some space and run the command again.", name))
    if sys.platform == "win32" and isinstance(error, PermissionError):
        if name and Path(name).is_dir():
            return Refused(Problem(f"{cause}; it is a directory", "Check the path.", name))
        remedy = "If it is open in Excel or another program, close it. Else check its permissions."
        return Refused(Problem(cause, remedy, name))
    return Refused(Problem(cause, "Check the path and its permissions.", name))


def read_start(path: Path, most_bytes: int) -> bytes:
    """A small file's content, bounded in case it is not the file that was meant."""
    try:
        with path.open("rb") as stream:
            return stream.read(most_bytes)
    except OSError as error:
        raise file_error(error, path) from error


def create(path: Path, mode: int) -> BinaryIO:
    """Open a file that must not exist yet."""
    if sys.platform == "win32" and not mode & ~PRIVATE:
        return os.fdopen(create_private(path), "wb")
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    with whole_file(path, private=private) as stream:
        stream.write(content)


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path`, then durably rename into place. A private file is its owner's only."""
    try:
        if path == STANDARD_OUTPUT:
            yield sys.stdout.buffer
            sys.stdout.flush()
        elif _is_stream(path):
            with path.open("ab") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(path)), PRIVATE if private else SHARED) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error(error, path) from error


def _is_stream(path: Path) -> bool:
    """A pipe or device cannot be renamed over. Nor may the file that stdout was sent to."""
    is_inherited = str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return is_inherited or (path.exists() and not path.is_file())


@contextmanager
def _replacing(path: Path, mode: int) -> Iterator[BinaryIO]:
    refuse_to_replace_the_irreplaceable(path)
    stem = os.fsdecode(os.fsencode(path.name)[:200])
    draft = path.with_name(f".{stem}.{os.urandom(4).hex()}.part")
    with suppress(FileNotFoundError):
        mode &= path.stat().st_mode  # a file that was kept from others stays so
    try:
        with create(draft, mode) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _refuse_to_replace_evidence(path, draft)
        draft.replace(path)
        sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_to_replace_the_irreplaceable(path: Path) -> None:
    # Known by its companion first: closing any handle on an open SQLite file drops its locks.
    is_open = path.with_name(f"{path.name}-shm").exists()
    if path.is_file() and (is_open or _starts_with(path, b"SQLite format 3\0")):
        cause = "this file is a database, and writing here would destroy it"
        raise Refused(Problem(cause, "Choose another name.", path.name))
    if path.is_file() and (path.suffix in (".key", ".pub") or _starts_with(path, b"PRIVATE+KEY+")):
        cause = "this looks like a key, and a key is never overwritten"
        raise Refused(Problem(cause, "Choose another name.", path.name))


def _refuse_to_replace_evidence(path: Path, draft: Path) -> None:
    """Only a later one of its own kind may take its place."""
    for magic, what in _EVIDENCE.items():
        if path.is_file() and _starts_with(path, magic) and not _starts_with(draft, magic):
            cause = f"this is {what}, and writing here would destroy it"
            raise Refused(Problem(cause, "Choose another name.", path.name))


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(magic)) == magic


def sync_folder(folder: Path) -> None:
    """Make a new name in this folder outlast a power cut, wherever the system allows it."""
    try:
        handle = os.open(folder, os.O_RDONLY)
    except PermissionError:  # Windows, or a drop folder that cannot be listed
        return
    try:
        os.fsync(handle)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # as some network shares answer
            raise
    finally:
        os.close(handle)


def try_to_lock_folder(folder: Path, holder: ExitStack) -> bool:
    """False if another holds the lock. It lasts until `holder` closes, or the process ends."""
    try:
        import fcntl

        handle = os.open(folder, os.O_RDONLY)
        holder.callback(os.close, handle)
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        holder.close()
        return False
    except (ImportError, OSError):  # where nobody can take it, nobody holds it
        pass
    return True
