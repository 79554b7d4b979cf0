"""Lines of comma-, semicolon-, tab- or bar-separated text, into cells."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping

from domain.problems import Refused, refusal
from ledger.reading.cells import Broken, RawRow, RawRows, Unended, oversized_cell
from ledger.reading.header import Header, read_header
from ledger.reading.limits import MOST_CELL_CHARACTERS, MOST_LINE_CHARACTERS
from ledger.reading.lines import Lines, overlong_line

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_STATED_SEPARATOR = re.compile(r'"?sep=([^\w"])"?[,;\t]*\s*', re.IGNORECASE)
_DATE_OR_TIME = re.compile(r"[0-9]:[0-9]{2}|[0-9][-/.][0-9]+[-/.][0-9]")
_LEAST_SEPARATORS_IN_A_ROW = 3


def stated_separator(text: str) -> str | None:
    """From the `sep=;` line that Excel understands."""
    match = _STATED_SEPARATOR.fullmatch(text)
    return match[1] if match else None


def _split_quoted(text: str, separator: str) -> list[str]:
    return next(csv.reader((text,), delimiter=separator, strict=True, skipinitialspace=True), [])


def find_header(
    text: str, separators: str, vendor_names: Mapping[str, str]
) -> tuple[Header, str] | None:
    """The header that this line is, and its separator."""
    for separator in sorted(separators, key=text.count, reverse=True):
        try:
            names = _split_quoted(text, separator)
        except csv.Error:
            continue
        if header := read_header(names, vendor_names):
            return header, separator
    return None


class Delimited:
    """The rows below a header."""

    def __init__(self, lines: Lines, rest: Iterator[tuple[int, str]], separator: str) -> None:
        self._lines = lines
        self._rest = rest
        self._separator = separator
        self._put_back: deque[tuple[int, str]] = deque()

    def rows(self) -> RawRows:
        separator, lines = self._separator, self._lines
        for line, text in self._rest:
            if '"' in text or len(text) > MOST_CELL_CHARACTERS or lines.is_unended:
                yield self._careful_row(line, text)
                while self._put_back:
                    yield self._careful_row(*self._put_back.popleft())
            elif text:
                yield line, text.split(separator), text

    def _careful_row(self, line: int, text: str) -> RawRow:
        try:
            if len(text) > MOST_LINE_CHARACTERS:
                raise overlong_line()
            cells = self._cells(text)
            if max(map(len, cells), default=0) > MOST_CELL_CHARACTERS:
                raise oversized_cell()
        except Refused as error:
            rough = text[:MOST_CELL_CHARACTERS].replace('"', "").split(self._separator)
            return line, Broken(rough, error), text
        is_unended = self._lines.is_unended and not self._put_back
        return line, Unended(cells) if is_unended else cells, text

    def _cells(self, text: str) -> list[str]:
        """Splits a line, taking more lines while a quoted cell runs on."""
        taken: list[tuple[int, str]] = []
        most = len(text) + MOST_CELL_CHARACTERS
        while len(text) <= most:
            try:
                return _split_quoted(text, self._separator)
            except csv.Error as error:
                if "field limit" in str(error):
                    raise oversized_cell() from None
                if "end of data" not in str(error):
                    break
            following = self._put_back.popleft() if self._put_back else next(self._rest, None)
            if following is None:
                break
            taken.append(following)
            if self._looks_like_a_row(following[1]):
                break
            text += f"\n{following[1]}"
        self._put_back.extendleft(reversed(taken))
        raise refusal(
            "a quote is not closed at the end of its cell, or the line is cut off",
            'Put quotes around the whole cell, and double any quote inside it ("").',
        )

    def _looks_like_a_row(self, text: str) -> bool:
        """Otherwise two stray quotes would swallow the rows between them into one note."""
        inside = text.partition('"')[0]
        is_divided = inside.count(self._separator) >= _LEAST_SEPARATORS_IN_A_ROW
        return is_divided and _DATE_OR_TIME.search(inside) is not None
