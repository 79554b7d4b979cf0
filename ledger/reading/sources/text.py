"""Finds what a text file holds, without reading past its header."""

import re
from collections.abc import Iterator
from itertools import chain

from domain.problems import refusal
from ledger.reading.limits import MOST_LINE_CHARACTERS, MOST_TITLE_LINES
from ledger.reading.options import Reading
from ledger.reading.sheets.header import HeaderSearch, Opened
from ledger.reading.sources.delimited import SEPARATORS, delimited_rows, split_loosely, unwrapped
from ledger.reading.sources.keyed import Keyed, json_names
from ledger.reading.sources.lines import Lines, overlong_line

_JSON_ARRAY = re.compile(r"\s*\[\s*(?:\{|\Z)")
_MARKUP = re.compile(r"(?i)\s*(?:<(?:!doctype|\?xml|html|head|meta|style|body|div|table)\b|mime-v)")
_STATED_SEPARATOR = re.compile(r'"?sep=([^\w"])"?[,;\t]*\s*', re.IGNORECASE)  # as Excel takes it


def open_text(lines: Lines, search: HeaderSearch, before: Opened | None = None) -> Opened | None:
    """Returns None for an empty file. A file with no header continues the feed `before` it."""
    reading, separators = search.reading, "".join(SEPARATORS)
    for line, text in lines.numbered:
        if not text.strip(' ,;\t|"'):
            continue
        if text.lstrip().startswith("{") and (not search.titles or json_names(text)):
            keyed = Keyed(json_names(text), reading)
            return Opened(keyed.header, keyed.json_rows(_from_top(lines, search, line, text)))
        if stated := _STATED_SEPARATOR.fullmatch(text):
            separators = stated[1]
            continue
        _refuse_other_files(reading, line, text)
        likeliest = sorted(separators, key=text.count, reverse=True)
        if opened := _open_below(lines, search, line, text, likeliest):
            return opened
        if (
            before
            and before.separator
            and before.header.is_row(split_loosely(text, before.separator))
        ):
            lines.numbered = _from_top(lines, search, line, text)
            return before._replace(rows=delimited_rows(lines, before.separator), continues=True)
        search.titles.append((line, split_loosely(text[:1000], likeliest[0]), text[:1000]))
        if len(search.titles) > MOST_TITLE_LINES:
            break
    if search.titles:
        raise search.failure()
    return None


def _open_below(
    lines: Lines, search: HeaderSearch, line: int, text: str, separators: list[str]
) -> Opened | None:
    notice, inner = search.reading.notices.add, unwrapped(text)
    for separator in separators:
        if header := search.header_in((line, split_loosely(inner, separator), text)):
            search.describe(header)
            if separator != ",":
                notice(f"read cells separated by {SEPARATORS.get(separator, separator)}")
            if inner != text:
                notice("took off the quotes around each whole line")
                lines.numbered = ((number, unwrapped(row)) for number, row in lines.numbered)
            return Opened(header, delimited_rows(lines, separator), separator, titles=search.titles)
    return None


def _from_top(
    lines: Lines, search: HeaderSearch, line: int, text: str
) -> Iterator[tuple[int, str]]:
    """Where there is no header there are no titles: any lines above are bad rows."""
    above = [(number, title) for number, _, title in search.titles]
    search.titles.clear()
    return chain(above, [(line, text)], lines.numbered)


def _refuse_other_files(reading: Reading, line: int, text: str) -> None:
    if "\0" in text or text.startswith("%PDF"):
        raise refusal("this is not a text file or a workbook", "Give CSV, JSON Lines or xlsx.")
    if _MARKUP.match(text):
        raise refusal(
            "this is a web page (HTML or XML), whatever its name says, and not a workbook",
            "Open it in a spreadsheet, and save it as xlsx or CSV.",
        )
    if len(text) > MOST_LINE_CHARACTERS:
        raise reading.located(overlong_line(), line, text)
    if _JSON_ARRAY.match(text):
        error = refusal(
            "this is a JSON array, not JSON Lines", "Write one object on each line, with no array."
        )
        raise reading.located(error, line, text)
