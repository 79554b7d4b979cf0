"""A file's bytes: hashed once, and then read as often as is needed."""

import gzip
import hashlib
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO

from domain.problems import refusal
from ledger.files.writing import file_error
from ledger.reading.cells import printable
from ledger.reading.limits import GZIP_ALLOWANCE_BYTES, MOST_GZIP_RATIO

STDIN = "-"
CHUNK_BYTES = 1 << 16
GZIP = b"\x1f\x8b"


def source_name(path: Path | str) -> str:
    return "stdin" if str(path) == STDIN else printable(Path(path).name or str(path))


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise refusal("standard input is closed", "Pipe the rows in, or name a file.")
    return sys.stdin.buffer


class Content:
    """Holds no file open between readings. A pipe is first copied to a temporary file."""

    def __init__(self, path: Path | str, cleanup: ExitStack) -> None:
        self._name, self._path = printable(str(path)), Path(path)
        self._version: tuple[int, int] | None = None
        self.position = 0  # in the file's own bytes, of the reading that reports progress
        try:
            if str(path) == STDIN or not self._path.is_file():
                pipe = standard_input() if str(path) == STDIN else self._path.open("rb")
                self._path = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "piped")
                with self._path.open("wb") as copy, ExitStack() if str(path) == STDIN else pipe:
                    shutil.copyfileobj(pipe, copy)
        except OSError as error:
            raise file_error(error, self._name) from error
        self._cleanup = cleanup.enter_context(ExitStack())
        with self.opened() as stream:
            self.is_gzip = stream.read(len(GZIP)) == GZIP
            stream.seek(0)
            self.sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
            self.size_bytes = stream.tell()

    @contextmanager
    def opened(self) -> Iterator[BufferedReader]:
        try:
            with self._path.open("rb") as stream:
                # An abandoned reading would hold it, and Windows cannot replace an open file.
                self._cleanup.callback(stream.close)
                self._check_unchanged(stream)
                yield stream
                self._check_unchanged(stream)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise refusal("the gzip file is damaged or cut off", "Get the whole file.") from None
        except OSError as error:
            raise file_error(error, self._name) from error

    def chunks(self, *, reports_progress: bool = False) -> Iterator[bytes]:
        """The content, unpacked. Several readings may be under way at once."""
        with self.opened() as stream:
            unpacked = gzip.GzipFile(fileobj=stream) if self.is_gzip else stream
            while chunk := unpacked.read(CHUNK_BYTES):
                if unpacked.tell() > GZIP_ALLOWANCE_BYTES + MOST_GZIP_RATIO * stream.tell():
                    raise refusal(
                        f"the file unpacks to over the limit of {MOST_GZIP_RATIO} times its size",
                        "If it really is a play log, unpack it first.",
                    )
                if reports_progress:
                    self.position = stream.tell()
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
