"""Files that are written whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from domain.problems import LedgerError, Problem, Refused, Unavailable
from ledger.files.access import create, create_folder

STANDARD_OUTPUT = Path("-")
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_STAMP_NS, _STAMP_STEP_NS = 31_415_900, 100_000_000  # Windows keeps times to 100 ns
_EVIDENCE = {  # by how each begins
    b"\x1f\x8b": "an archive",
    b"pitledger/": "a checkpoint",
    b'{\n "format": "pitledger-receipt"': "a receipt",
}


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


def make_folder(folder: Path) -> Path:
    """Make a private folder, and any that it must be in, unless it is there already."""
    try:
        for path in (*reversed(folder.parents), folder):
            if not path.is_dir():
                _create_unless_another_does(path)
    except OSError as error:
        raise file_error(error, folder) from error
    return folder


def _create_unless_another_does(folder: Path) -> None:
    try:
        create_folder(folder)
    except FileExistsError:
        if not folder.is_dir():
            raise


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as stream:
        stream.write(content)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, then durably rename into place."""
    try:
        if path == STANDARD_OUTPUT:
            yield sys.stdout.buffer
            sys.stdout.flush()
        elif _is_stream(path):
            with path.open("ab") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(path))) as stream:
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
def _replacing(path: Path) -> Iterator[BinaryIO]:
    refuse_to_replace_the_irreplaceable(path)
    stem = os.fsdecode(os.fsencode(path.name)[:200])
    draft = path.with_name(f".{stem}.{os.urandom(4).hex()}.part")
    try:
        with create(draft) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _refuse_to_replace_evidence(path, draft)
        _stamp(draft)
        draft.replace(path)
        sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def _stamp(path: Path) -> None:
    """Mark a file as our output, in the last digits of its modification time.

    Whatever saves the file again sets a new time, which removes the mark. A disk that keeps coarse
    times holds no mark, so its files are all treated as somebody else's, which is safe.
    """
    with suppress(OSError):
        now = path.stat().st_mtime_ns
        os.utime(path, ns=(now, now - now % _STAMP_STEP_NS + _STAMP_NS))


def is_our_output(path: Path) -> bool:
    """Whether pitledger wrote this file, and nothing has changed it since."""
    return path.stat().st_mtime_ns % _STAMP_STEP_NS == _STAMP_NS


def refuse_to_replace_the_irreplaceable(path: Path) -> None:
    # Look for the side file first: reading an open SQLite file would drop our locks on it.
    is_open = path.with_name(f"{path.name}-shm").exists()
    if path.is_file() and (is_open or _starts_with(path, b"SQLite format 3\0")):
        cause = "this file is a database, and writing here would destroy it"
        raise Refused(Problem(cause, "Choose another name.", path.name))
    if path.is_file() and (path.suffix in (".key", ".pub") or _starts_with(path, b"PRIVATE+KEY+")):
        cause = "this looks like a key, and a key is never overwritten"
        raise Refused(Problem(cause, "Choose another name.", path.name))


def is_evidence(path: Path) -> bool:
    """Whether a file is an archive, a checkpoint or a receipt, which have a rule of their own."""
    return any(_starts_with(path, magic) for magic in _EVIDENCE)


def _refuse_to_replace_evidence(path: Path, draft: Path) -> None:
    """An archive, a checkpoint or a receipt may be replaced only by one of its own kind."""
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
    except (ImportError, OSError):  # on a system with no such lock, nobody holds it
        pass
    return True
