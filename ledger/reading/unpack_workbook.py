"""A program that copies an xlsx file's cells from standard input to standard output.

It is a process of its own because the parser holds a whole sheet and aborts when memory runs
out, and a small file can ask for any amount. It imports nothing of ours, to start quickly.

Its output is pickled (sheet name, pickled list of (row number, values)), batch after batch.
A cell that holds an error, or a formula with no stored value, is None.
"""

import pickle
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any
from xml.etree import ElementTree

TOO_LARGE = 3  # an exit code
_BATCH_ROWS = 200
_CHUNK_BYTES = 1 << 20
_MAY_LACK_VALUE = re.compile(rb"""t=["']e["']|f[ >]""")
_CELL = re.compile(rb"<(?:\w+:)?c( [^<>]*)(?<!/)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_REFERENCE = re.compile(rb""" r=["']([A-Z]{1,3})([0-9]{1,7})""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_VALUE = re.compile(rb"<(?:\w+:)?v>[^<]")


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The archive member of each sheet, by the sheet's name."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        parts[sheet.get("name", "")] = target[1:] if target[0] == "/" else f"xl/{target}"
    return parts


def _lacks_value(attributes: bytes, body: bytes) -> bool:
    attributes = attributes.replace(b"'", b'"')
    if b't="e"' in attributes:
        return True
    return bool(_FORMULA.search(body)) and not _VALUE.search(body) and b't="str"' not in attributes


def _valueless_cells(archive: zipfile.ZipFile, part: str) -> dict[int, list[int]]:
    """Columns by row number. The parser gives these cells as empty, which would hide them."""
    found: dict[int, list[int]] = {}
    rest = b""
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            rows, _, rest = (rest[-_CHUNK_BYTES:] + chunk).rpartition(b"row>")
            for cell in _CELL.finditer(rows) if _MAY_LACK_VALUE.search(rows) else ():
                if _lacks_value(cell[1], cell[2]) and (place := _REFERENCE.search(cell[1])):
                    digits = enumerate(reversed(place[1]))
                    column = sum((letter - ord("A") + 1) * 26**power for power, letter in digits)
                    found.setdefault(int(place[2]), []).append(column - 1)
    return found


def _rows(sheet: Any, valueless: dict[int, list[int]]) -> Iterator[tuple[int, list[object]]]:
    if sheet.start is None:
        return
    margin: list[object] = [""] * sheet.start[1]  # the parser leaves out empty columns on the left
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        values = margin + cells if len(cells) == sheet.width else cells
        for column in valueless.get(number, ()):
            values += [""] * (column + 1 - len(values))
            values[column] = None
        if values.count("") < len(values):
            yield number, values


def main(most_memory_bytes: int, most_cells: int) -> int:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    with suppress(ImportError, ValueError, OSError):  # not every system can cap memory
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most_memory_bytes, most_memory_bytes))
    sys.stdin.buffer.seek(0)
    book = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    archive = zipfile.ZipFile(sys.stdin.buffer)
    parts = _sheet_parts(archive)
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > most_cells:
            return TOO_LARGE
        rows = _rows(sheet, _valueless_cells(archive, parts[about.name]))
        while batch := list(islice(rows, _BATCH_ROWS)):
            pickle.dump((about.name, pickle.dumps(batch)), sys.stdout.buffer)
        del sheet
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(*map(int, sys.argv[1:])))
    except MemoryError:
        sys.exit(TOO_LARGE)
