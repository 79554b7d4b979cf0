"""Keeps an output file from taking the place of a play log, a count sheet or a house file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from domain.problems import LedgerError, Problem, Refused
from ledger.files.writing import read_start, refuse_to_replace_the_irreplaceable
from ledger.reading.input_file import InputFile
from ledger.reading.layout import Header
from ledger.reading.options import ReadOptions
from ledger.reading.sheets.kinds import READERS
from ledger.session import Session

_HEAD_BYTES = 65_536
_HOUSE_FILE = re.compile(rb"^\[(casino\]|tables\.)", re.MULTILINE)
_SIMULATED = re.compile(rb",buy-in,P[0-9]+,[0-9.]+,,B[0-9]{8}-[0-9]+,")
_FIRST_COUNT = re.compile(rb"day,table,[a-z_,]+\n([0-9]{4})-([0-9]{2})-([0-9]{2}),")
_OUR_JSON = (b"[\n  {", b'{"position"', b'{\n "format": "pitledger-receipt"')
_FIELD = re.compile(r"[a-z0-9_]+")


def refuse_to_overwrite_input(path: Path, session: Session, outputs: Sequence[Path]) -> None:
    """Simulated play can be dealt again, and a report drawn again, so those may go."""
    refuse_to_replace_the_irreplaceable(path)  # first: opening a ledger drops its locks
    head = read_start(path, _HEAD_BYTES)
    if _SIMULATED.search(head) or head.startswith(_OUR_JSON):
        return
    if _counts_simulated_play(head, [*outputs, *path.parent.glob("*.csv")]):
        return
    if _HOUSE_FILE.search(head):
        raise _would_destroy(path, "house file")
    if (header := _header(path, session)) and not _is_of_a_report(header):
        raise _would_destroy(path, header.layout.title)


def refuse_to_put_rejects_over_input(path: Path, session: Session) -> None:
    """A second kind of rejects goes in a file beside the first."""
    beside = (Path(path.parent, f"{path.stem}-{kind.name}{path.suffix}") for kind in READERS)
    for each in filter(Path.is_file, [path, *beside]):
        refuse_to_replace_the_irreplaceable(each)
        header = _header(each, session)
        if header is None or "problem" not in header.names:
            refuse_to_overwrite_input(each, session, [])


def _would_destroy(path: Path, what: str) -> Refused:
    cause = f"this is a {what}, and writing here would destroy it"
    return Refused(Problem(cause, "Choose another name, or move that file away.", path.name))


def _counts_simulated_play(head: bytes, logs: Sequence[Path]) -> bool:
    """Unless it names its counter, such a sheet is known only by the log that began that day."""
    if not (first := _FIRST_COUNT.match(head)):
        return False
    ref = b",B%b%b%b-1," % first.groups()
    starts = (read_start(log, _HEAD_BYTES) for log in logs if _is_readable(log))
    return b",simulator," in head or any(ref in start for start in starts)


def _is_readable(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and not Path(f"{path}-shm").exists()


def _header(path: Path, session: Session) -> Header | None:
    try:
        with session.books() as books, InputFile(path, books.house, ReadOptions()) as file:
            return file.header
    except LedgerError:  # no sheet; or a fault of the ledger's, which the command will tell of
        return None


def _is_of_a_report(header: Header) -> bool:
    """Some reports have a sheet's columns among their own."""
    if not all(_FIELD.fullmatch(name) for name in header.names):
        return False
    if "action" in header.places:
        return bool({"position", "entry"} & set(header.ignored))
    return len(header.ignored) > 1
