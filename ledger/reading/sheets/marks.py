"""Columns that are not read, yet say that a row is void or is in another currency."""

import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from domain.ids import id_key
from domain.problems import Refused, refusal
from domain.spelling import name_key
from ledger.reading.cells import Broken, Doubted, LeftOut, RawRows, excerpt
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


@lru_cache(maxsize=256)
def _doubts_under(heading: str) -> list[tuple[re.Pattern[str], str]]:
    return [(cell, doubt) for name, cell, doubt in _DOUBTS if name.fullmatch(name_key(heading))]


class Marks:
    def __init__(self, reading: Reading) -> None:
        self._notice = reading.notices.add
        self._meanings = {
            name_key(heading): {id_key(cell): meaning for cell, meaning in cells.items()}
            for heading, cells in reading.settings.marks.items()
        }
        self._doubt = lru_cache(maxsize=4096)(self._doubt_of)

    def watched(self, header: Header) -> dict[int, str]:
        """By place: the headings that are none of ours, and any of ours that [marks] names."""
        if not self._meanings:
            return header.unread
        names = enumerate(header.names)
        marked = {at: name.strip() for at, name in names if name_key(name) in self._meanings}
        return marked | header.unread

    def checked(self, cells: list[str], unread: Iterable[tuple[str, str]]) -> list[str]:
        """The cells: in doubt if nobody explained an unread (heading, cell), or else left out."""
        error = None
        for heading, cell in unread:
            if (doubt := self._doubt(heading, cell)) == "skip":
                mark = excerpt(cell.strip())
                self._notice(f"left out rows whose {heading} is {mark}, as the house file says")
                return LeftOut(cells)
            error = _unexplained(heading, excerpt(cell.strip()), doubt) if doubt else error
        return Doubted(cells, error) if error else cells

    def checked_rows(self, header: Header, rows: RawRows) -> RawRows:
        columns = self.watched(header).items()
        tests = [(place, self._test_for(heading)) for place, heading in columns]
        for line, cells, text in rows:
            for place, is_suspect in tests:
                if place < len(cells) and is_suspect(cells[place]):
                    unread = [(heading, cells[at]) for at, heading in columns if at < len(cells)]
                    is_row = not (type(cells) in (Broken, LeftOut) or header.is_repeated_by(cells))
                    yield line, self.checked(cells, unread) if is_row else cells, text
                    break
            else:
                yield line, cells, text

    def _test_for(self, heading: str) -> Callable[[str], object]:
        """Under most headings, only a word such as void can tell."""
        is_telling = name_key(heading) in self._meanings or len(_doubts_under(heading)) > 1
        return partial(self._doubt, heading) if is_telling else _VOID_WORD.search

    def _doubt_of(self, heading: str, cell: str) -> str:
        meanings, doubts = self._meanings.get(name_key(heading)), _doubts_under(heading)
        if meanings and (meaning := meanings.get(id_key(cell))):
            return meaning if meaning == "skip" else ""
        if len(doubts) == 1 and not _VOID_WORD.search(cell):
            return ""
        value = name_key(cell) or re.sub("[^€£¥]", "", cell)
        return next((doubt for says, doubt in doubts if says.fullmatch(value)), "")


def _unexplained(heading: str, cell: str, doubt: str) -> Refused:
    name, mark = (json.dumps(text, ensure_ascii=False) for text in (heading, cell))
    column = f"the column '{heading}'" if heading else "a column with no heading"
    return refusal(
        f"{column} says {cell}, so the row may be {doubt}",
        f"{_REMEDIES.get(doubt, 'Delete the row')}, or say what that means under [marks] in the"
        f' house file: {name} = {{ {mark} = "skip" }}, or "book".',
    )
