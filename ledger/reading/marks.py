"""Columns that are not read, yet say that a row is void or is in another currency."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from domain.ids import id_key
from domain.problems import Refused, refusal
from ledger.reading.cells import Altered, Broken, RawRows, excerpt, name_key
from ledger.reading.layout import Header
from ledger.reading.options import Reading

_VOID = "void|voided|cancel|cancell?ed|deleted|reversed|annulled|rejected|declined"
_VOID_WORD = re.compile(_VOID)
_VOID_HEADING = re.compile(f"(?:is)?(?:{_VOID})(?:flag|ind|yn|by|at|on|date|time|reason)?")
_NO = re.compile(r"|0+|n|no|f|false|na|none|null")
_CURRENCY_HEADING = re.compile(r"(?:\w*currency|curr?|ccy)(?:code|id)?")
_DOLLARS = re.compile(r"(?:usd?|840)?(?:dollars?)?")
_MOST_REMEMBERED = 2_000


class Skipped(Exception):
    """The house file says that such a row is not to be booked."""


@lru_cache(maxsize=1024)
def _doubt(heading: str, cell: str) -> str:
    column, value = name_key(heading), name_key(cell)
    if _CURRENCY_HEADING.fullmatch(column):
        is_dollars = _DOLLARS.fullmatch(value) and cell.isascii()
        return "" if is_dollars else "in another currency"
    is_flagged = _VOID_HEADING.fullmatch(column) and not _NO.fullmatch(value)
    is_short_for_void = value == "v" and column.endswith(("status", "state"))
    return "void" if is_flagged or is_short_for_void or _VOID_WORD.fullmatch(value) else ""


class Marks:
    def __init__(self, reading: Reading) -> None:
        self._notice = reading.notices.add
        self._meanings = {
            name_key(heading): {id_key(cell): meaning for cell, meaning in cells.items()}
            for heading, cells in reading.house.casino.marks.items()
        }

    def checked(self, cells: list[str], unread: Iterable[tuple[str, str]]) -> list[str]:
        """The cells, in doubt if an unread (heading, cell) has a mark that nobody explained."""
        error: Refused | None = None
        for heading, cell in unread:
            cell = excerpt(cell.strip())
            meaning = self._meanings and self._meanings.get(name_key(heading), {}).get(id_key(cell))
            if meaning == "skip":
                self._notice(f"left out rows whose {heading} is {cell}, as the house file says")
                raise Skipped
            if cell and not meaning and (doubt := _doubt(heading, cell)):
                name, mark = (json.dumps(text, ensure_ascii=False) for text in (heading, cell))
                error = refusal(
                    f"the column '{heading}' says {cell}, so the row may be {doubt}",
                    "Delete the row, or say what that means under [marks] in the house file:"
                    f' {name} = {{ {mark} = "skip" }}, or "book".',
                )
        return Altered(cells, getattr(cells, "released", cells), error) if error else cells

    def checked_rows(self, header: Header, rows: RawRows) -> RawRows:
        unread, harmless = header.unread, set[tuple[str, ...]]()
        for line, cells, text in rows:
            marks = tuple([cells[place] for place in unread if place < len(cells)])
            if marks not in harmless and not isinstance(cells, Broken):
                try:
                    checked = self.checked(cells, zip(unread.values(), marks, strict=False))
                except Skipped:
                    continue
                if checked is cells and len(harmless) < _MOST_REMEMBERED:
                    harmless.add(marks)
                cells = cells if checked is cells or header.is_repeated_by(cells) else checked
            yield line, cells, text
