"""The night's checkpoint. A key never signs two logs that contradict each other."""

from collections.abc import Iterator
from pathlib import Path

from domain.problems import Problem
from ledger.audit.checkpoints import IF_FORKED
from ledger.audit.notes import own_checkpoint, read_note
from ledger.files.keys import PrivateKey
from ledger.log.tree import origin_of, stored_root
from projections.books import Books

CHECKPOINTS = "checkpoints"  # in the reports folder


def contradiction(
    books: Books, key: PrivateKey, folder: Path, last_note: str | None
) -> Problem | None:
    """Why this key must not sign the log: it has signed a history that the log does not extend."""
    origin = origin_of(books.db)
    for path, note in _earlier_notes(folder, last_note):
        signed = own_checkpoint(note, key)
        if signed is None or signed.origin != origin:
            continue
        if signed.size > books.position or stored_root(books.db, signed.size) != signed.root:
            cause = (
                f"nothing was signed or closed: {key.path.name} has signed this ledger at position"
                f" {signed.size}, and the log no longer extends that checkpoint"
            )
            return Problem(cause, IF_FORKED, None if path is None else str(path))
    return None


def _earlier_notes(folder: Path, last_note: str | None) -> Iterator[tuple[Path | None, str]]:
    for path in sorted(folder.glob("*.checkpoint")):
        yield path, read_note(path)
    if last_note:
        yield None, last_note
