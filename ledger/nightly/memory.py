"""What the last whole run did, and which ledger the reports folder belongs to.

A reports folder serves one ledger for good. Were another ledger let in, or this one with a
different past, its figures would take the place of reports that people have signed.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from domain.calendar import BEGINNING, FOREVER, parse_day
from domain.problems import Damaged, Problem, Refused
from domain.steps import parameter, words
from ledger.audit.notes import claimed_checkpoint, read_note
from ledger.files.writing import write_whole
from ledger.log.tree import origin_of, stored_root
from projections.books import Books

CHECKPOINTS, PAGE = "checkpoints", "audit.html"
_MEMORY_FILE = ".nightly.json"
_PAGE_FOOTER = re.compile(r"log position ([0-9,]+) · root ([0-9a-f]{16})".encode())


class Memory(msgspec.Struct, frozen=True):
    origin: str = ""  # the log's name
    position: Annotated[int, msgspec.Meta(gt=0)] = 0  # verified and reported up to here
    root: str = ""  # the log's root at that position
    today: str = BEGINNING  # the first day that had not finished
    files: dict[str, str] = msgspec.field(default_factory=dict)  # each imported file's version
    unwritten: tuple[str, ...] = ()  # the days with a report that could not be replaced
    signed: str | None = None  # the last checkpoint, in case its file is taken away
    months: tuple[str, ...] = ()  # the months whose packs are up to date
    open_from: str = FOREVER  # earlier days were closed when reported; if unknown, all may be

    @property
    def since(self) -> tuple[int, str] | None:
        return (self.position, self.root) if self.position else None

    def save(self, folder: Path) -> None:
        write_whole(folder / _MEMORY_FILE, msgspec.json.format(msgspec.json.encode(self)))


class _Sighting(NamedTuple):
    """A file's word for what the log was when the file was written."""

    file: Path
    position: int
    root: str  # in hex; a page gives only its start
    origin: str | None = None  # a page does not give it


def recall(folder: Path, open_books: Callable[[], AbstractContextManager[Books]]) -> Memory:
    """The folder's memory, which is empty if it is lost. Refuses a folder that is another's."""
    memory = _read(folder / _MEMORY_FILE)
    sightings = list(_sightings(folder, memory))  # first, or another run could get ahead of us
    with open_books() as books:
        for seen in sightings:
            if cause := _disagreement(seen, books):
                raise _not_ours(folder, f"{cause} (see {seen.file.relative_to(folder)})")
    return memory


def _disagreement(seen: _Sighting, books: Books) -> str | None:
    if seen.origin not in (None, origin_of(books.as_logged)):
        return "this folder holds another ledger's reports"
    is_reached = 0 < seen.position <= books.position
    if is_reached and stored_root(books.as_logged, seen.position).hex().startswith(seen.root):
        return None
    return (
        "this folder's reports come from a log that this ledger does not continue: the events up"
        f" to position {seen.position} are missing or different"
    )


def is_unreadable(folder: Path, memory: Memory) -> bool:
    return not memory.position and (folder / _MEMORY_FILE).exists()


def _read(path: Path) -> Memory:
    with suppress(OSError, ValueError, Refused):
        memory = msgspec.json.decode(path.read_bytes(), type=Memory)
        parse_day(memory.today)
        return memory
    return Memory()


def _sightings(folder: Path, memory: Memory) -> Iterator[_Sighting]:
    """The memory speaks for all that was written before it. Without one, every file is asked."""
    if memory.position:
        yield _Sighting(folder / _MEMORY_FILE, memory.position, memory.root, memory.origin)
    if memory.signed:
        yield from _signed_in(folder / _MEMORY_FILE, memory.signed)
    for path in (folder / CHECKPOINTS).glob("*.checkpoint"):
        if path.name >= f"{memory.position:012d}":  # each is named for its position
            yield from _signed_in(path, None)
    for path in () if memory.position else folder.glob(f"*/{PAGE}"):
        if path.is_file() and (footer := _PAGE_FOOTER.search(path.read_bytes())):
            yield _Sighting(path, int(footer[1].replace(b",", b"")), footer[2].decode())


def _signed_in(path: Path, note: str | None) -> Iterator[_Sighting]:
    with suppress(Damaged):  # a file that is no checkpoint says nothing
        signed = claimed_checkpoint(note or read_note(path))
        yield _Sighting(path, signed.size, signed.root.hex(), signed.origin)


def _not_ours(folder: Path, cause: str) -> Refused:
    remedy = words(
        "Nothing was done. Check that this is the right ledger. If it is meant to be new, or was"
        " restored from a backup, tell the auditor, keep this folder as it is, and give ",
        parameter("reports"),
        " a new folder. After a restore, sign checkpoints with a new key.",
    )
    return Refused(Problem(cause, remedy, str(folder)))
