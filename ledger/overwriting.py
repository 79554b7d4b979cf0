"""Keeps an output file from taking the place of a play log, a count sheet or a house file."""

import re
from pathlib import Path

from domain.problems import LedgerError, Problem, Refused
from ledger.files import read_start, refuse_to_replace_the_irreplaceable
from ledger.reading.input_file import InputFile
from ledger.reading.layout import Header
from ledger.reading.options import ReadOptions
from ledger.session import Session

_HEAD_BYTES = 65_536
_HOUSE_FILE = re.compile(rb"^\[(casino\]|tables\.)", re.MULTILINE)
_SIMULATED = re.compile(rb",buy-in,P[0-9]+,[0-9.]+,,B[0-9]{8}-[0-9]+,")
_OUR_JSON = (b"[\n  {", b'{"position"', b'{\n "format": "pitledger-receipt"')
_FIELD = re.compile(r"[a-z0-9_]+")


def refuse_to_overwrite_input(path: Path, session: Session) -> None:
    """A simulated log can be dealt again, and a report drawn again, so those may go."""
    refuse_to_replace_the_irreplaceable(path)  # first: opening a ledger drops its locks
    head = read_start(path, _HEAD_BYTES)
    if _SIMULATED.search(head) or head.startswith(_OUR_JSON):
        return
    if what := "house file" if _HOUSE_FILE.search(head) else _sheet_title(path, session):
        cause = f"this is a {what}, and writing here would destroy it"
        raise Refused(Problem(cause, "Choose another name, or move that file away.", path.name))


def _sheet_title(path: Path, session: Session) -> str | None:
    try:
        with session.books() as books, InputFile(path, books.house, ReadOptions()) as file:
            header = file.header
            return None if _is_of_a_report(header) else header.layout.title
    except LedgerError:  # no sheet; or a fault of the ledger's, which the command will tell of
        return None


def _is_of_a_report(header: Header) -> bool:
    """Some reports have a sheet's columns among their own."""
    if not all(_FIELD.fullmatch(name) for name in header.names):
        return False
    if "action" in header.places:
        return bool({"position", "entry"} & set(header.ignored))
    return len(header.ignored) > 1
