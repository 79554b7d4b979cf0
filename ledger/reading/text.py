"""Finds what a text file holds, without reading past its header."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from domain.problems import Refused, refusal
from ledger.reading.cells import RawRows
from ledger.reading.delimited import SEPARATORS, Delimited, find_header, stated_separator
from ledger.reading.escapes import unescaped_rows
from ledger.reading.header import Header, no_header
from ledger.reading.keyed import Keyed, json_names
from ledger.reading.limits import MOST_LINE_CHARACTERS, MOST_TITLE_LINES
from ledger.reading.lines import Lines, overlong_line
from ledger.reading.sheet import Notices, located

_JSON_ARRAY = re.compile(r"\s*\[\s*(?:\{|\Z)")
_TIME_OF_DAY = re.compile(r"[0-9]:[0-9]{2}")


class Opened(NamedTuple):
    header: Header
    rows: RawRows
    separator: str = ""


def open_text(
    chunks: Iterable[bytes],
    name: str,
    vendor_names: Mapping[str, str],
    encoding: str | None,
    notices: Notices,
) -> Opened | None:
    """None for a file with nothing in it."""
    lines = Lines(chunks, encoding, notices)
    rest = lines.numbered()
    separators = "".join(SEPARATORS)
    titles: list[tuple[int, str]] = []
    near_miss: Refused | None = None
    for line, text in rest:
        if not text.strip(' ,;\t|"'):
            continue
        if text.lstrip().startswith("{") and (not titles or json_names(text)):
            keyed = Keyed(json_names(text), vendor_names, notices)
            # JSON Lines has no titles: any lines above are bad rows.
            return Opened(keyed.header, keyed.json_rows(chain(titles, [(line, text)], rest)))
        if stated := stated_separator(text):
            separators = stated
            continue
        _refuse_other_files(name, line, text)
        try:
            found = find_header(text, separators, vendor_names)
        except Refused as error:
            found, near_miss = None, near_miss or Refused(*located(error, name, line, text))
        if found:
            header, separator = found
            _refuse_rows_above(name, titles, header, separator)
            describe(header, len(titles), notices)
            if separator != ",":
                notices.add(f"read cells separated by {SEPARATORS.get(separator, separator)}")
            rows = Delimited(lines, rest, separator).rows()
            return Opened(header, unescaped_rows(rows) if header.is_of_rejects else rows, separator)
        titles.append((line, text[:1000]))
        if len(titles) > MOST_TITLE_LINES:
            break
    if titles:
        raise near_miss or Refused(*located(no_header(), name, *titles[0]))
    return None


def describe(header: Header, title_lines: int, notices: Notices) -> None:
    if title_lines:
        notices.add(f"skipped {title_lines} title line{'s' * (title_lines > 1)} above the header")
    renamed = [
        f"'{header.names[place].strip()[:60]}' as {column}"
        for column, place in header.places.items()
        if header.names[place].strip().lower() != column
    ]
    if renamed:
        notices.add(f"read the columns {', '.join(renamed)}")
    if header.ignored:
        notices.add(f"ignored unknown columns: {', '.join(header.ignored[:20])}")


def is_row_above_header(cells: list[str], header: Header) -> bool:
    """Sorting a sheet with its header puts rows above it, and those are no titles."""
    named = header.cells_by_column(cells)
    if header.kind == "play":
        return bool(_TIME_OF_DAY.search(named["time"]) and named["action"].strip())
    counted = (cells[place] for place in header.amount_places if place < len(cells))
    return bool(re.match(r"\s*[0-9]", named["day"])) and any(c[:1].isdigit() for c in counted)


def row_above_header() -> Refused:
    return refusal("this row is above the header", "Move the header to the top.")


def _refuse_rows_above(
    name: str, titles: list[tuple[int, str]], header: Header, separator: str
) -> None:
    for line, text in titles:
        if is_row_above_header(text.replace('"', "").split(separator), header):
            raise Refused(*located(row_above_header(), name, line, text))


def _refuse_other_files(name: str, line: int, text: str) -> None:
    if "\0" in text or text.startswith("%PDF"):
        error = refusal("this is not a text file or a workbook", "Give CSV, JSON Lines or xlsx.")
        raise Refused(*located(error, name))
    if len(text) > MOST_LINE_CHARACTERS:
        raise Refused(*located(overlong_line(), name, line, text))
    if _JSON_ARRAY.match(text):
        error = refusal(
            "this is a JSON array, not JSON Lines", "Write one object on each line, with no array."
        )
        raise Refused(*located(error, name, line, text))
