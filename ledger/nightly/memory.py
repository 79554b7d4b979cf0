"""What the last whole run had done. Without it, all is done again.

It is believed only if the log still has the root that it names. So it cannot hide a file from a
ledger that was restored from an older backup, or from another ledger.
"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from domain.calendar import BEGINNING, parse_day
from domain.problems import Problem, Refused
from ledger.files.writing import write_whole
from ledger.log.tree import origin_of, stored_root
from ledger.nightly.results import Night
from projections.books import Books

_MEMORY_FILE = ".nightly.json"


class Memory(msgspec.Struct, frozen=True):
    origin: str = ""  # the log's name
    position: Annotated[int, msgspec.Meta(gt=0)] = (
        0  # all up to here was verified, and is in the reports
    )
    root: str = ""
    today: str = BEGINNING  # the first day that had not finished
    files: dict[str, str] = msgspec.field(default_factory=dict)  # each imported one's version
    unwritten: tuple[str, ...] = ()  # the days with a report that could not be replaced
    signed: str | None = None  # the last checkpoint, in case its file is taken away
    months: tuple[str, ...] = ()  # those whose packs are up to date

    @property
    def since(self) -> tuple[int, str] | None:
        return (self.position, self.root) if self.position else None

    def save(self, folder: Path) -> None:
        write_whole(folder / _MEMORY_FILE, msgspec.json.format(msgspec.json.encode(self)))


def recall(folder: Path, books: Books, night: Night) -> Memory:
    path = folder / _MEMORY_FILE
    if not path.exists():
        return Memory()
    memory = _read(path)
    if memory is None:
        night.notices.append(f"{path} cannot be read, so everything is done afresh")
    elif memory.origin != origin_of(books.db):
        night.notices.append(f"{folder} last served another ledger, so everything is done afresh")
    elif (
        memory.position > books.position
        or stored_root(books.db, memory.position).hex() != memory.root
    ):
        cause = f"the log is no longer the one that was verified up to position {memory.position}"
        remedy = (
            "If it was restored from a backup, repeat the corrections made since; the inbox has"
            " been read again. If not, run verify with your latest checkpoint."
        )
        night.problems.append(Problem(cause, remedy))
    else:
        return memory
    return Memory(signed=memory.signed if memory else None)


def _read(path: Path) -> Memory | None:
    with suppress(OSError, ValueError, Refused):
        memory = msgspec.json.decode(path.read_bytes(), type=Memory)
        parse_day(memory.today)
        return memory
    return None
