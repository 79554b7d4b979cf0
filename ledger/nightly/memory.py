"""What the last whole run had done. It only saves work: without it, all is done again.

It is believed only if the log still has the root that it names. So it cannot hide a file from a
ledger that was restored from an older backup, or from another ledger.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from domain.calendar import BEGINNING, parse_day
from domain.problems import Problem, Refused
from ledger.files import write_whole
from ledger.log.tree import origin_of, stored_root
from ledger.nightly.results import Night
from projections.books import Books

_MEMORY_FILE = ".nightly.json"


@dataclass(frozen=True, slots=True)
class Memory:
    origin: str = ""  # the log's name
    position: int = 0  # all up to here was verified, and is in the reports
    root: str = ""
    today: str = BEGINNING  # the first day that had not finished
    files: dict[str, str] = field(default_factory=dict)  # each imported file's version

    @property
    def since(self) -> tuple[int, str] | None:
        return (self.position, self.root) if self.position else None

    def save(self, folder: Path) -> None:
        write_whole(folder / _MEMORY_FILE, json.dumps(asdict(self), indent=1).encode())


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
    return Memory()


def _read(path: Path) -> Memory | None:
    try:
        memory = Memory(**json.loads(path.read_bytes()))
        is_sound = [*map(type, asdict(memory).values())] == [str, int, str, str, dict]
        return memory if is_sound and memory.position > 0 and parse_day(memory.today) else None
    except (OSError, TypeError, ValueError, Refused):
        return None
