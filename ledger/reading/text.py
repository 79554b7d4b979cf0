"""Finds what a text file holds, without reading past its header."""

import re
from collections.abc import Iterable
from itertools import chain

from domain.problems import refusal
from ledger.reading.delimited import SEPARATORS, delimited_rows, split_loosely
from ledger.reading.header import HeaderSearch, Opened
from ledger.reading.keyed import Keyed, json_names
from ledger.reading.limits import MOST_LINE_CHARACTERS, MOST_TITLE_LINES
from ledger.reading.lines import Lines, overlong_line
from ledger.reading.options import Reading

_JSON_ARRAY = re.compile(r"\s*\[\s*(?:\{|\Z)")
_STATED_SEPARATOR = re.compile(r'"?sep=([^\w"])"?[,;\t]*\s*', re.IGNORECASE)  # as Excel takes it


def open_text(chunks: Iterable[bytes], reading: Reading) -> Opened | None:
    """None for a file with nothing in it."""
    lines, search, separators = Lines(chunks, reading), HeaderSearch(reading), "".join(SEPARATORS)
    for line, text in lines.numbered:
        if not text.strip(' ,;\t|"'):
            continue
        if text.lstrip().startswith("{") and (not search.titles or json_names(text)):
            keyed = Keyed(json_names(text), reading)
            above = [(number, title) for number, _, title in search.titles]  # are bad rows here
            return Opened(
                keyed.header, keyed.json_rows(chain(above, [(line, text)], lines.numbered))
            )
        if stated := _STATED_SEPARATOR.fullmatch(text):
            separators = stated[1]
            continue
        _refuse_other_files(reading, line, text)
        likeliest = sorted(separators, key=text.count, reverse=True)
        for separator in likeliest:
            if header := search.header_in((line, split_loosely(text, separator), text)):
                search.describe(header)
                if separator != ",":
                    name = SEPARATORS.get(separator, separator)
                    reading.notices.add(f"read cells separated by {name}")
                return Opened(header, delimited_rows(lines, separator), separator)
        search.titles.append((line, split_loosely(text[:1000], likeliest[0]), text[:1000]))
        if len(search.titles) > MOST_TITLE_LINES:
            break
    if search.titles:
        raise search.failure()
    return None


def _refuse_other_files(reading: Reading, line: int, text: str) -> None:
    if "\0" in text or text.startswith("%PDF"):
        raise refusal("this is not a text file or a workbook", "Give CSV, JSON Lines or xlsx.")
    if len(text) > MOST_LINE_CHARACTERS:
        raise reading.located(overlong_line(), line, text)
    if _JSON_ARRAY.match(text):
        error = refusal(
            "this is a JSON array, not JSON Lines", "Write one object on each line, with no array."
        )
        raise reading.located(error, line, text)
