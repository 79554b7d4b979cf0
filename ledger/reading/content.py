"""A file's bytes: hashed once, and then read as often as is needed."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from domain.problems import refusal
from ledger.files import file_error
from ledger.reading.cells import printable
from ledger.reading.limits import GZIP_ALLOWANCE_BYTES, MOST_GZIP_RATIO

STDIN = "-"
CHUNK_BYTES = 1 << 16
_GZIP = b"\x1f\x8b"


def source_name(path: Path | str) -> str:
    return "stdin" if str(path) == STDIN else printable(Path(path).name or str(path))


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise refusal("standard input is closed", "Pipe the rows in, or name a file.")
    return sys.stdin.buffer


class Content:
    """Holds no file open between readings, unless it had to copy a pipe."""

    def __init__(self, path: Path | str, cleanup: ExitStack) -> None:
        self._path = Path(path)
        self._copy: IO[bytes] | None = None
        self._version: tuple[int, int] | None = None
        self.position = 0  # in the file's own bytes, of the reading that reports progress
        with self._os_errors():
            if str(path) == STDIN:
                self._copy = _copied(standard_input(), cleanup)
            elif not stat.S_ISREG(self._path.stat().st_mode):
                with self._path.open("rb") as pipe:
                    self._copy = _copied(pipe, cleanup)
        with self.opened() as stream:
            self.head = stream.read(8)
            digest = hashlib.sha256(self.head)
            while chunk := stream.read(CHUNK_BYTES):
                digest.update(chunk)
            self.sha256, self.size_bytes = digest.hexdigest(), stream.tell()

    @property
    def is_gzip(self) -> bool:
        return self.head.startswith(_GZIP)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        with self._os_errors():
            if self._copy:
                self._copy.seek(0)
                yield self._copy
                return
            with self._path.open("rb") as stream:
                self._check_unchanged(stream)
                yield stream
                self._check_unchanged(stream)

    def chunks(self, *, reports_progress: bool = False) -> Iterator[bytes]:
        """The content, unpacked. Several readings may be under way at once."""
        with self.opened() as stream:
            reading = _Reading(stream)
            for chunk in _unpacked(reading) if self.is_gzip else iter(reading.read, b""):
                if reports_progress:
                    self.position = reading.position
                yield chunk

    def _check_unchanged(self, stream: IO[bytes]) -> None:
        status = os.fstat(stream.fileno())
        version = status.st_size, status.st_mtime_ns
        if self._version not in (None, version):
            raise refusal(
                "the file changed while it was being read",
                "Import it once it is complete, or read it as it grows with --follow.",
            )
        self._version = version

    @contextmanager
    def _os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise file_error(error, printable(str(self._path))) from error


def _copied(pipe: IO[bytes], cleanup: ExitStack) -> IO[bytes]:
    copy = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)
    shutil.copyfileobj(pipe, copy)
    return copy


class _Reading:
    """A position of its own in a stream that others may share."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.position = 0

    def read(self, size: int = CHUNK_BYTES, /) -> bytes:
        self._stream.seek(self.position)
        chunk = self._stream.read(size)
        self.position += len(chunk)
        return chunk

    def seek(self, position: int, /) -> None:
        self.position = position


def _unpacked(packed: _Reading) -> Iterator[bytes]:
    import gzip
    import zlib

    size_bytes = 0
    try:
        with gzip.GzipFile(fileobj=packed, mode="rb") as stream:
            while chunk := stream.read(CHUNK_BYTES):
                size_bytes += len(chunk)
                if size_bytes > GZIP_ALLOWANCE_BYTES + MOST_GZIP_RATIO * packed.position:
                    raise refusal(
                        f"the file unpacks to over the limit of {MOST_GZIP_RATIO} times its size",
                        "If it really is a play log, unpack it first.",
                    )
                yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise refusal("the gzip file is damaged or cut off", "Get the whole file.") from None
