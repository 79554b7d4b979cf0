"""A program that copies a workbook's cells from standard input to standard output.

It is a process of its own because the parser holds a whole sheet and aborts when memory runs
out, and a small file can ask for any amount. It imports nothing of ours, to start quickly.

Its output is pickles: for each sheet, a tuple of what is known about it, and then its rows in
batches, each a pickled list of (row number, values). A cell that holds an error, or a formula
with no stored value, is None.

calamine reads the values quickly, but says nothing of how cells look. So openpyxl, odfdo or xlrd
finds the hidden and struck-out rows. The first two are slow, and are asked only where the file
has the words for such things.
"""

import io
import pickle
import posixpath
import re
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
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
_XLSX_HIDDEN = re.compile(rb"""row [^>]*?(?:hidden=["'][1t]|\bht=["']0)""")
_XLSX_STRUCK = re.compile(rb"""strike(?<=[<:]strike)(?! val=["'][0f])""")
_ODS_UNSEEN = re.compile(rb'visibility=|rows-spanned=|value-type="error"|through-style="(?!none)')


class _Unseen(NamedTuple):
    """Facts about cells that calamine leaves out. For example, it reads an error cell as empty."""

    size: tuple[int, int]  # how many rows and columns to look at
    valueless: dict[int, list[int]]  # columns, by row number
    hidden_rows: set[int]
    struck_out: dict[int, list[int]]  # columns, by row number
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # corners, counted from 0


def _holds(archive: zipfile.ZipFile, member: str, pattern: re.Pattern[bytes]) -> bool:
    with archive.open(member) as stream:
        chunk = b""
        while more := stream.read(_CHUNK_BYTES):
            if pattern.search(chunk := chunk[-1000:] + more):
                return True
    return False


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
    links = _links(archive, book)
    shared = [links[kind] for kind in ("styles", "sharedStrings") if kind in links]
    may_be_unseen = any(_holds(archive, member, _XLSX_STRUCK) for member in shared)
    rest = b""
    with archive.open(links[link]) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            rows, _, rest = (rest[-_CHUNK_BYTES:] + chunk).rpartition(b"row>")
            may_be_unseen |= bool(_XLSX_HIDDEN.search(rows) or _XLSX_STRUCK.search(rows))
            for cell in _CELL.finditer(rows) if _MAY_LACK_VALUE.search(rows) else ():
                if _lacks_value(cell[1], cell[2]) and (place := _REFERENCE.search(cell[1])):
                    digits = enumerate(reversed(place[1]))
                    column = sum((letter - ord("A") + 1) * 26**power for power, letter in digits)
                    unseen.valueless[int(place[2])].append(column - 1)
    if may_be_unseen:
        _look_at_xlsx_styles(_xlsx_book(archive.fp)[name], unseen)


@cache
def _xlsx_book(stream: IO[bytes]) -> Any:
    import openpyxl

    return openpyxl.load_workbook(stream, data_only=True, keep_links=False, rich_text=True)


def _look_at_xlsx_styles(sheet: Any, unseen: _Unseen) -> None:
    sizes = sheet.row_dimensions.items()
    unseen.hidden_rows.update(
        row for row, size in sizes if size.hidden or (size.height is not None and size.height < 1)
    )
    for cells in sheet.iter_rows(max_row=unseen.size[0], max_col=unseen.size[1]):
        for cell in (cell for cell in cells if cell.value is not None):
            pieces = [cell, *cell.value] if isinstance(cell.value, list) else [cell]
            if any(hasattr(piece, "font") and piece.font.strike for piece in pieces):
                unseen.struck_out[cell.row].append(cell.column - 1)


def _look_in_ods(archive: zipfile.ZipFile, name: str, unseen: _Unseen) -> None:
    parts = {"content.xml", "styles.xml"} & {*archive.namelist()}
    if not any(_holds(archive, part, _ODS_UNSEEN) for part in parts):
        return
    import odfdo

    archive.fp.seek(0)  # type: ignore[union-attr]
    book = odfdo.Document(io.BytesIO(archive.fp.read()))  # type: ignore[union-attr]

    @cache
    def is_struck(family: str, style_name: str | None) -> bool:
        style: Any = book.get_style(family, style_name) if style_name else None
        if style is None:
            return False
        line = (style.get_properties("text") or {}).get("style:text-line-through-style")
        return bool(line != "none") if line else is_struck(family, style.parent_style)

    table = next(table for table in book.body.tables if table.name == name)
    rows, columns = unseen.size
    column_styles = [column.default_cell_style for column in table.iter_columns(0, columns - 1)]
    for number, row in enumerate(table.iter_rows(0, rows - 1), start=1):
        if row.get_attribute("table:visibility") in ("collapse", "filter"):
            unseen.hidden_rows.add(number)
        row_style = row.get_attribute_string("table:default-cell-style-name")
        for place, (cell, column_style) in enumerate(
            zip(row.iter_cells(), column_styles, strict=False)
        ):
            if cell.get_attribute("calcext:value-type") == "error":
                unseen.valueless[number].append(place)
            if (span := cell.get_attribute_integer("table:number-rows-spanned") or 1) > 1:
                unseen.merged.append(((number - 1, place), (number + span - 2, place)))
            pieces = (is_struck("text", piece.style) for piece in cell.spans)
            if is_struck("table-cell", cell.style or row_style or column_style) or any(pieces):
                unseen.struck_out[number].append(place)


def _look_in_xls(content: bytes, name: str, unseen: _Unseen) -> None:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    for row in range(sheet.nrows):
        for place, cell in enumerate(sheet.row(row)):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                unseen.valueless[row + 1].append(place)
            fonts = [font for _, font in sheet.rich_text_runlist_map.get((row, place), ())]
            fonts.append(book.xf_list[cell.xf_index].font_index)
            if any(book.font_list[font].struck_out for font in fonts):
                unseen.struck_out[row + 1].append(place)
    unseen.hidden_rows.update(row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden)


def _look_in(stream: IO[bytes], name: str, unseen: _Unseen) -> None:
    stream.seek(0)
    if stream.read(2) != b"PK":
        stream.seek(0)
        _look_in_xls(stream.read(), name, unseen)
    elif "content.xml" in (archive := zipfile.ZipFile(stream)).namelist():
        _look_in_ods(archive, name, unseen)
    else:
        has_links = "_rels/.rels" in archive.namelist()
        book = _links(archive, "")["officeDocument"] if has_links else "xl/workbook.xml"
        _look_in_xlsx(archive, book, name, unseen)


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
        height, width = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
        if height * width > most_cells:
            return TOO_LARGE
        merged = list(sheet.merged_cell_ranges or ())
        unseen = _Unseen((height, width), defaultdict(list), set(), defaultdict(list), merged)
        if height:
            _look_in(sys.stdin.buffer, about.name, unseen)
        is_hidden = about.visible != SheetVisibleEnum.Visible
        known = about.name, is_hidden, unseen.hidden_rows, dict(unseen.struck_out), merged
        pickle.dump(known, sys.stdout.buffer)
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
