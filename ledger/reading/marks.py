"""Columns that are not read, yet say that a row is void or is in another currency."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial

from domain.ids import id_key
from domain.problems import Refused, refusal
from ledger.reading.cells import Altered, Broken, RawRows, excerpt, name_key
from ledger.reading.layout import Header
from ledger.reading.options import Reading

_VOID = "void|voided|cancel|cancell?ed|deleted|reversed|annulled|rejected|declined"
_VOID_WORD = re.compile(_VOID, re.IGNORECASE)
_NO = "0+|n|no|f|false"
_DOLLARS = "(usd?|840)?(dollars?)?"
_OTHER_MONEY = "eur|euros?|gbp|cad|aud|mxn|jpy|cny|hkd|chf"
# A heading and a cell, without their case and punctuation, and what they may mean together
_DOUBTS = [
    (re.compile(heading), re.compile(cell), doubt)
    for heading, cell, doubt in (
        (".*", _VOID, "void"),
        (".*(status|state|flag)", f"v|vd|cxl|reversal|spoiled|failed|({_VOID}).*", "void"),
        (
            f"(is)?({_VOID})(flag|ind|yn|by|at|on|date|time|reason)?",
            f"(?!({_NO}|na|none|null)$).+",
            "void",
        ),
        ("(is)?(valid|active)", _NO, "void"),
        ("(.*currency|curr?|ccy)(code|id)?", f"(?!{_DOLLARS}$).+", "in another currency"),
        (".*(curr|ccy|unit|denom).*", f"{_OTHER_MONEY}|[€£¥]", "in another currency"),
        (".*(method|pay|paid).*", "check|cheque|wire|wiretransfer", "taken for cash"),
        ("ampm|meridiem", "pm?", "twelve hours out"),
    )
]
_REMEDIES = {
    "taken for cash": "Name the column tender",
    "twelve hours out": "Put AM or PM in the time",
}
_MOST_REMEMBERED = 2_000


class Skipped(Exception):
    """The house file says that such a row is not to be booked."""


@lru_cache(maxsize=1024)
def _doubt(heading: str, cell: str) -> str:
    value = name_key(cell) or re.sub("[^€£¥]", "", cell)
    return next((doubt for says, doubt in _doubts_under(heading) if says.fullmatch(value)), "")


def _doubts_under(heading: str) -> list[tuple[re.Pattern[str], str]]:
    return [(cell, doubt) for name, cell, doubt in _DOUBTS if name.fullmatch(name_key(heading))]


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
                column = f"the column '{heading}'" if heading else "a column with no heading"
                error = refusal(
                    f"{column} says {cell}, so the row may be {doubt}",
                    f"{_REMEDIES.get(doubt, 'Delete the row')}, or say what that means under"
                    " [marks] in the house file:"
                    f' {name} = {{ {mark} = "skip" }}, or "book".',
                )
        return Altered(cells, getattr(cells, "released", cells), error) if error else cells

    def checked_rows(self, header: Header, rows: RawRows) -> RawRows:
        """Most cells are cleared by one look: they were met before, or have no telling word."""
        columns = [
            (place, self._test_for(name), set[str]()) for place, name in header.unread.items()
        ]
        for row in rows:
            line, cells, text = row
            for place, is_suspect, cleared in columns:
                if place < len(cells) and (cell := cells[place]) not in cleared:
                    if is_suspect(cell):
                        break
                    if len(cleared) < _MOST_REMEMBERED:
                        cleared.add(cell)
            else:
                yield row
                continue
            if isinstance(cells, Broken) or header.is_repeated_by(cells):
                yield row
                continue
            unread = ((name, cells[at]) for at, name in header.unread.items() if at < len(cells))
            with suppress(Skipped):
                yield line, self.checked(cells, unread), text

    def _test_for(self, heading: str) -> Callable[[str], object]:
        if meanings := self._meanings.get(name_key(heading)):
            return lambda cell: (
                meanings.get(id_key(cell), _doubt(heading, cell)) not in ("", "book")
            )
        is_telling = len(_doubts_under(heading)) > 1
        return partial(_doubt, heading) if is_telling else _VOID_WORD.search
