"""A file's bytes: hashed once, and then read as often as is needed."""

import gzip
import hashlib
import os
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import IO

from domain.problems import refusal
from domain.steps import parameter, words
from ledger.files.writing import file_error
from ledger.reading.cells import printable
from ledger.reading.limits import (
    ENCODING_SHOWN_WITHIN_BYTES,
    GZIP_ALLOWANCE_BYTES,
    MOST_GZIP_RATIO,
    MOST_LINE_CHARACTERS,
    MOST_PIPED_BYTES,
    MOST_WORKBOOK_BYTES,
)
from ledger.reading.sources.lines import overlong_line

STDIN = "-"
CHUNK_BYTES = 1 << 16
GZIP = b"\x1f\x8b"
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip file, and an Office file of old
_MOST_BYTES_A_CHARACTER = 4


def source_name(path: Path | str) -> str:
    return "stdin" if str(path) == STDIN else printable(Path(path).name or str(path))


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise refusal("standard input is closed", "Pipe the rows in, or name a file.")
    return sys.stdin.buffer


def _copy_within_limits(pipe: IO[bytes], copy: IO[bytes]) -> None:
    """Refuses an endless line or an endless pipe before either can fill the disk."""
    chunk = pipe.read(CHUNK_BYTES)
    is_packed = chunk.startswith((GZIP, *WORKBOOK_STARTS))
    most_bytes = MOST_WORKBOOK_BYTES if is_packed else MOST_PIPED_BYTES
    line_bytes = 0
    while chunk:
        copy.write(chunk)
        last_break = max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
        line_bytes = line_bytes + len(chunk) if last_break < 0 else len(chunk) - last_break
        if line_bytes > _MOST_BYTES_A_CHARACTER * MOST_LINE_CHARACTERS and not is_packed:
            raise overlong_line()
        if copy.tell() > most_bytes:
            cause = f"the pipe brings over the limit of {most_bytes // 1_000_000:,} MB"
            raise refusal(cause, "Save it as a file, and import the file.")
        chunk = pipe.read(CHUNK_BYTES)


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
                    _copy_within_limits(pipe, copy)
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

    def ends_with_line_break(self) -> bool:
        with self.opened() as stream:
            stream.seek(max(self.size_bytes - 2, 0))
            return stream.read().rstrip(b"\0").endswith((b"\n", b"\r"))

    def start(self) -> bytes:
        return b"".join(islice(self.chunks(), ENCODING_SHOWN_WITHIN_BYTES // CHUNK_BYTES))

    def _check_unchanged(self, stream: IO[bytes]) -> None:
        status = os.fstat(stream.fileno())
        version = status.st_size, status.st_mtime_ns
        if self._version not in (None, version):
            raise refusal(
                "the file changed while it was being read",
                words(
                    "Import it once it is complete, or read it as it grows with ",
                    parameter("follow"),
                    ".",
                ),
            )
        self._version = version
