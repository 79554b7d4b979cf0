"""An archive, checkpoint or receipt may replace a file only if nothing is lost by that."""

from collections.abc import Callable
from pathlib import Path

from domain.problems import Damaged, Problem, Refused
from ledger.files.writing import STANDARD_OUTPUT, file_error, refuse_to_replace_the_irreplaceable
from ledger.log.log import Log
from ledger.log.tree import stored_root

KEEP_IT = "Nothing was written. Keep that file, and choose another name."


def holds_something(path: Path) -> bool:
    return path != STANDARD_OUTPUT and path.is_file() and path.stat().st_size > 0


def refuse_to_lose_evidence(
    log: Log, path: Path, kind: str, read_size_and_root: Callable[[Path], tuple[int, bytes]]
) -> None:
    """Refuse unless `path` is free, or is a file of this `kind` for a log that this one extends."""
    if not holds_something(path):
        return
    refuse_to_replace_the_irreplaceable(path)  # first, because opening a ledger drops its locks
    try:
        size, root = read_size_and_root(path)
    except Damaged:
        cause = f"this file is not a sound {kind}, and writing here would destroy it"
        raise Refused(Problem(cause, KEEP_IT, str(path))) from None
    except OSError as error:
        raise file_error(error, path) from error
    if size > log.head.position:
        cause = (
            f"this {kind} is of a log of {size:,} events, and the ledger has only"
            f" {log.head.position:,}: it is another ledger, or was put back from an older copy"
        )
        raise Refused(Problem(cause, KEEP_IT, str(path)))
    if stored_root(log.db, size) != root:
        cause = f"this {kind} is of another ledger, or of a history that this ledger no longer has"
        raise Refused(Problem(cause, KEEP_IT, str(path)))
