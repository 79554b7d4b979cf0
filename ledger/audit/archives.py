"""The archive file: gzip over a header line, one leaf a line, and a trailer."""

import gzip
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

from domain.problems import Damaged, Problem, Refused, refusal
from ledger.audit.replacing import refuse_to_lose_evidence
from ledger.audit.results import LogState
from ledger.files.writing import file_error, whole_file
from ledger.log.databases.schema import FORMAT_VERSION
from ledger.log.log import PAGE_EVENTS, Log, StoredRow, leaf
from ledger.log.merkle import Frontier, leaf_hash
from ledger.log.rehashing.ranges import over_ranges
from ledger.progress import Progress

MOST_LINE_BYTES = 16 * 1024 * 1024  # with its line feed
_MOST_TRAILER_BYTES = 100
_COMPRESSION = 5  # higher levels take far longer and save little
_HEADER = re.compile(rb"pitledger-archive ([1-9][0-9]{0,8})\n")
_TRAILER = re.compile(rb"end (0|[1-9][0-9]{0,17}) ([0-9a-f]{64})\n")
_LEAF = re.compile(rb"([1-9][0-9]{0,17})\t([^\0-\x1f]+)\t([1-9][0-9]{0,17})\t([!-~]+)\t(.+)")
ANOTHER_COPY = "Nothing was restored. Use another copy of the archive."


def write_archive(log: Log, path: Path, progress: Progress) -> LogState:
    """The hashes are checked on the way, so a damaged log leaves no file."""
    refuse_to_lose_evidence(log, path, "archive", _size_and_root)
    size, root = log.head.position, log.frontier.root.hex()
    with whole_file(path) as file, closing(over_ranges(log, _packed_range, progress)) as members:
        file.write(_packed(b"pitledger-archive %d\n" % log.head.format_version))
        file.writelines(members)
        file.write(_packed(f"end {size} {root}\n".encode()))
    return LogState(size, root, size)


def _size_and_root(path: Path) -> tuple[int, bytes]:
    """What an archive's trailer states. Unpacking it is much quicker than hashing its events."""
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as stream:
        end = b""
        if _HEADER.fullmatch(stream.readline(_MOST_TRAILER_BYTES)):
            while chunk := stream.read(1024 * 1024):
                end = (end + chunk)[-_MOST_TRAILER_BYTES:]
        if trailer := _TRAILER.fullmatch(end[end.rfind(b"\n", 0, -1) + 1 :]):
            return int(trailer[1]), bytes.fromhex(trailer[2].decode())
    raise Damaged(Problem("this is not a whole archive", ANOTHER_COPY, str(path)))


def _packed_range(pages: Iterator[list[StoredRow]], _: int) -> Iterator[bytes]:
    for page in pages:
        leaves = [leaf(*row[:5]) for row in page]
        if max(map(len, leaves)) >= MOST_LINE_BYTES:
            cause = f"an event after position {page[0][0] - 1} is too long for an archive"
            raise refusal(cause, "Back the database up with its own tools.")
        yield _packed(b"\n".join(leaves) + b"\n")


def _packed(lines: bytes) -> bytes:
    """A gzip file is a series of members, which can be made apart and are read as one."""
    return gzip.compress(lines, _COMPRESSION, mtime=0)


def row_of(data: bytes) -> StoredRow:
    """A leaf as the row that would store it. Raises ValueError if it is not one."""
    match = _LEAF.fullmatch(data)
    if not match:
        raise ValueError("not a leaf")
    position, entry, version, topic, state = match.groups()
    return int(position), entry.decode(), int(version), topic.decode(), state, leaf_hash(data)


class ArchiveReader:
    """Reads an archive once. Only when `pages` ends without an error is what it gave sound."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.frontier = Frontier()

    def pages(self) -> Iterator[list[StoredRow]]:
        try:
            with gzip.open(self._path) as stream:
                self._check_header(stream.readline(100))
                trailer = yield from self._events(stream)
                self._check_trailer(trailer, stream.read(1))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            size = self.frontier.size
            where = f" after position {size}" if size else ", or is not an archive"
            raise self._damage(f"the file is corrupt or cut short{where}") from None
        except OSError as error:
            raise file_error(error, self._path) from error

    def _events(self, stream: gzip.GzipFile) -> Generator[list[StoredRow], None, bytes]:
        """Returns the first line that is not an event's."""
        page: list[StoredRow] = []
        position = page_bytes = 0
        while (line := stream.readline(MOST_LINE_BYTES)) and not line.startswith(b"end "):
            position += 1
            page.append(self._row(line, position))
            page_bytes += len(line)
            if len(page) == PAGE_EVENTS or page_bytes >= MOST_LINE_BYTES:
                yield self._hashed(page)
                page, page_bytes = [], 0
        if page:
            yield self._hashed(page)
        return line

    def _hashed(self, page: list[StoredRow]) -> list[StoredRow]:
        self.frontier.extend([row[5] for row in page])
        return page

    def _row(self, line: bytes, position: int) -> StoredRow:
        if not line.endswith(b"\n"):
            raise self._damage("the line is cut short, or longer than any event", position + 1)
        try:
            row = row_of(line[:-1])
        except ValueError:
            raise self._damage("the line is not an event", position + 1) from None
        if row[0] != position:
            raise self._damage(f"position {position} is due, and this is {row[0]}", position + 1)
        return row

    def _check_header(self, line: bytes) -> None:
        match = _HEADER.fullmatch(line)
        if not match:
            raise self._damage("this is not the header of a pitledger archive", 1)
        if (version := int(match[1])) > FORMAT_VERSION:
            cause = (
                f"the archive is in format {version}, newer than this program's {FORMAT_VERSION}"
            )
            raise Refused(Problem(cause, "Upgrade pitledger.", str(self._path)))

    def _check_trailer(self, line: bytes, rest: bytes) -> None:
        size, match = self.frontier.size, _TRAILER.fullmatch(line)
        if not match or rest:
            raise self._damage("the archive does not end with its trailer", size + 2)
        if int(match[1]) != size or not size:
            raise self._damage(f"the trailer counts {int(match[1])} events, of {size}", size + 2)
        if match[2].decode() != self.frontier.root.hex():
            raise self._damage("the events do not give the root that the trailer states")

    def _damage(self, cause: str, line: int | None = None) -> Damaged:
        return Damaged(Problem(cause, ANOTHER_COPY, str(self._path), line))
