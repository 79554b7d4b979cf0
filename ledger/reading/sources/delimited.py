"""Lines of comma-, semicolon-, tab- or bar-separated text, into cells."""

import csv
import re
from collections.abc import Iterator

from domain.problems import Refused, refusal
from ledger.reading.cells import Broken, RawRows, Unended, oversized_cell
from ledger.reading.limits import MOST_CELL_CHARACTERS, MOST_LINE_CHARACTERS
from ledger.reading.sources.lines import Lines, overlong_line

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_DATE_OR_TIME = re.compile(r"[0-9]:[0-9]{2}|[0-9][-/.][0-9]+[-/.][0-9]")
_ONE_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"[,;\t]*')
_LEAST_SEPARATORS_IN_A_ROW = 3


def split_loosely(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:
        return text[:MOST_CELL_CHARACTERS].replace('"', "").split(separator)


def unwrapped(text: str) -> str:
    """A spreadsheet that took a whole line for one cell saves it inside quotes."""
    whole = _ONE_QUOTED_CELL.fullmatch(text)
    return whole[1].replace('""', '"') if whole else text


def delimited_rows(lines: Lines, separator: str) -> RawRows:
    for line, text in lines.numbered:
        if '"' in text or len(text) > MOST_CELL_CHARACTERS or lines.is_unended:
            yield from _careful_rows([(line, text)], lines, separator)
        elif text:
            yield line, text.split(separator), text


def _careful_rows(waiting: list[tuple[int, str]], lines: Lines, separator: str) -> RawRows:
    """A quoted cell may run on. If it never closes, the lines that it took are read afresh."""

    def offered() -> Iterator[str]:
        yield f"{waiting[0][1]}\n"
        room, place = MOST_CELL_CHARACTERS, 1
        while room > 0:
            if place == len(waiting) and (following := next(lines.numbered, None)):
                waiting.append(following)
            if place == len(waiting) or _looks_like_a_row(waiting[place][1], separator):
                return
            yield f"{waiting[place][1]}\n"
            room, place = room - len(waiting[place][1]) - 1, place + 1

    while waiting:
        line, text = waiting[0]
        try:
            cells, taken = _parse(offered(), text, separator)
        except Refused as error:
            cells, taken = Broken(split_loosely(text[:MOST_CELL_CHARACTERS], separator), error), 1
        del waiting[:taken]
        is_unended = lines.is_unended and not waiting and not isinstance(cells, Broken)
        yield line, Unended(cells) if is_unended else cells, text


def _parse(texts: Iterator[str], first: str, separator: str) -> tuple[list[str], int]:
    if len(first) > MOST_LINE_CHARACTERS:
        raise overlong_line()
    parser = csv.reader(texts, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        cells = next(parser)
    except csv.Error as error:
        if "field limit" in str(error):
            raise oversized_cell() from None
        raise refusal(
            "a quote is not closed at the end of its cell, or the line is cut off",
            'Put quotes around the whole cell, and double any quote inside it ("").',
        ) from None
    if max(map(len, cells), default=0) > MOST_CELL_CHARACTERS:
        raise oversized_cell()
    return cells, parser.line_num


def _looks_like_a_row(text: str, separator: str) -> bool:
    """Otherwise two stray quotes would swallow the rows between them into one note."""
    inside = text.partition('"')[0]
    is_divided = inside.count(separator) >= _LEAST_SEPARATORS_IN_A_ROW
    return is_divided and _DATE_OR_TIME.search(inside) is not None
