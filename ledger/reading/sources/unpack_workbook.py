"""A program that copies a workbook's cells from standard input to standard output.

It is a process of its own because the parser holds a whole sheet and aborts when memory runs
out, and a small file can ask for any amount. It imports nothing of ours, to start quickly.

Its output is pickles: for each sheet, a tuple of what is known about it, and then its rows in
batches, each a pickled list of (row number, values). A cell that holds an error, or a formula
with no stored value, is None.
"""

import io
import pickle
import posixpath
import re
import struct
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

TOO_LARGE = 3  # an exit code
_BATCH_ROWS = 200
_CHUNK_BYTES = 1 << 20
_MAY_LACK_VALUE = re.compile(rb"""t=["']e["']|f[ >]""")
_CELL = re.compile(rb"<(?:\w+:)?c( [^<>]*)(?<!/)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_REFERENCE = re.compile(rb""" r=["']([A-Z]{1,3})([0-9]{1,7})""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_VALUE = re.compile(rb"<(?:\w+:)?v>[^<]")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^>]* hidden=["'][1t])[^>]* r=["']([0-9]{1,7})""")
_MOST_ROWS = 1 << 20
# An xlsb part is records. Each starts with its kind and its size, in seven bits a byte.
_RECORD_HEAD = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
_ROW, _ERRORS, _SHEET, _MERGE = b"\0", (b"\x03", b"\x0b"), b"\x9c\x01", b"\xb0\x01"


class _Unseen(NamedTuple):
    """What the parser does not tell. It gives an error as an empty cell, which would hide it."""

    valueless: dict[int, list[int]]  # columns, by row number
    hidden_rows: set[int]
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # corners, counted from 0


def _links(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The members that a part points to, by each link's id and by its type."""
    folder, name = posixpath.split(part)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        key: posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        for link in links
        for key in (link.get("Id", ""), link.get("Type", "").rpartition("/")[2])
    }


def _lacks_value(attributes: bytes, body: bytes) -> bool:
    attributes = attributes.replace(b"'", b'"')
    if b't="e"' in attributes:
        return True
    return bool(_FORMULA.search(body)) and not _VALUE.search(body) and b't="str"' not in attributes


def _look_in_xlsx(archive: zipfile.ZipFile, book: str, name: str, unseen: _Unseen) -> None:
    sheets = ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    rest = b""
    with archive.open(_links(archive, book)[link]) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            rows, _, rest = (rest[-_CHUNK_BYTES:] + chunk).rpartition(b"row>")
            if b"hidden" in rows:
                unseen.hidden_rows.update(map(int, _HIDDEN_ROW.findall(rows)))
            for cell in _CELL.finditer(rows) if _MAY_LACK_VALUE.search(rows) else ():
                if _lacks_value(cell[1], cell[2]) and (place := _REFERENCE.search(cell[1])):
                    digits = enumerate(reversed(place[1]))
                    column = sum((letter - ord("A") + 1) * 26**power for power, letter in digits)
                    unseen.valueless.setdefault(int(place[2]), []).append(column - 1)


def _records(part: bytes) -> Iterator[tuple[bytes, bytes]]:
    end = 0
    while head := _RECORD_HEAD.match(part, end):
        end = head.end() + sum((byte & 0x7F) << 7 * place for place, byte in enumerate(head[2]))
        yield head[1], part[head.end() : end]


def _look_in_xlsb(archive: zipfile.ZipFile, book: str, name: str, unseen: _Unseen) -> None:
    sheets = (body[8:] for kind, body in _records(archive.read(book)) if kind == _SHEET)
    texts = ((body[4:].decode("utf-16-le", "replace"), body[0]) for body in sheets)
    link = next(text[:size] for text, size in texts if text[size + 2 :] == name)
    row = 0
    for kind, body in _records(archive.read(_links(archive, book)[link])):
        if kind == _ROW:
            row = int.from_bytes(body[:4], "little") + 1
            unseen.hidden_rows.update([row] if body[11] & 0x10 else [])
        elif kind in _ERRORS:
            unseen.valueless.setdefault(row, []).append(int.from_bytes(body[:2], "little"))
        elif kind == _MERGE:
            top, bottom, left, right = struct.unpack("<4I", body)
            unseen.merged.append(((top, left), (bottom, right)))


def _look_in_ods(content: IO[bytes], name: str, unseen: _Unseen) -> None:
    is_inside, row, column = False, 0, 0
    for event, element in ElementTree.iterparse(content, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        said = {key.rpartition("}")[2]: value for key, value in element.items()}
        if tag == "table":
            is_inside, row = said.get("name") == name, 0
        elif tag == "table-row" and event == "end":
            first, row, column = row, row + int(said.get("number-rows-repeated", 1)), 0
            if is_inside and said.get("visibility", "visible") != "visible":
                unseen.hidden_rows.update(range(first + 1, min(row, _MOST_ROWS) + 1))
            element.clear()
        elif tag.endswith("table-cell") and event == "end" and is_inside:
            repeats = int(said.get("number-columns-repeated", 1))
            if said.get("value-type") == "error":
                unseen.valueless.setdefault(row + 1, []).extend(range(column, column + repeats))
            if (span := int(said.get("number-rows-spanned", 1))) > 1:
                unseen.merged.append(((row, column), (row + span - 1, column)))
            column += repeats


def _look_in_xls(content: bytes, name: str, unseen: _Unseen) -> None:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    for row in range(sheet.nrows):
        kinds = enumerate(sheet.row_types(row))
        unseen.valueless[row + 1] = [place for place, kind in kinds if kind == xlrd.XL_CELL_ERROR]
    unseen.hidden_rows.update(row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden)


def _look_in(stream: IO[bytes], name: str, unseen: _Unseen) -> None:
    stream.seek(0)
    if stream.read(2) != b"PK":
        stream.seek(0)
        _look_in_xls(stream.read(), name, unseen)
    elif "content.xml" in (archive := zipfile.ZipFile(stream)).namelist():
        _look_in_ods(archive.open("content.xml"), name, unseen)
    else:
        has_links = "_rels/.rels" in archive.namelist()
        book = _links(archive, "")["officeDocument"] if has_links else "xl/workbook.xml"
        look_in = _look_in_xlsb if book.endswith(".bin") else _look_in_xlsx
        look_in(archive, book, name, unseen)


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
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):  # not every system can cap memory
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most_memory_bytes, most_memory_bytes))
    sys.stdin.buffer.seek(0)
    book = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > most_cells:
            return TOO_LARGE
        unseen = _Unseen({}, set(), list(sheet.merged_cell_ranges or ()))
        _look_in(sys.stdin.buffer, about.name, unseen)
        is_hidden = about.visible != SheetVisibleEnum.Visible
        pickle.dump((about.name, is_hidden, unseen.hidden_rows, unseen.merged), sys.stdout.buffer)
        rows = _rows(sheet, unseen.valueless)
        while batch := list(islice(rows, _BATCH_ROWS)):
            pickle.dump(pickle.dumps(batch), sys.stdout.buffer)
        del sheet
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(*map(int, sys.argv[1:])))
    except MemoryError:
        sys.exit(TOO_LARGE)
