"""Rows that name their own cells: JSON Lines, and dicts from Python."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from domain.problems import Refused, refusal
from ledger.reading.cells import Broken, Number, RawRows, cell_text, oversized_cell
from ledger.reading.layout import Header, Layout, WithParts
from ledger.reading.limits import MOST_CELL_CHARACTERS, MOST_LINE_CHARACTERS
from ledger.reading.options import Reading
from ledger.reading.sheets.header import HouseWords, check_spelling, layout_of, match_names
from ledger.reading.sheets.marks import Marks
from ledger.reading.sources.lines import overlong_line

_Names = tuple[str, ...]
_PAIR = re.compile(r'"([^"\\]{1,64})"\s*:\s*(?:"([^"\\]*)"|([0-9]+)\s*[,}])')
# Objects come as tuples of pairs, so that a doubled key is seen; numbers keep their digits.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_float=Number, parse_int=Number, parse_constant=Number
)


@lru_cache(maxsize=256)
def _layout(names: _Names, words: HouseWords) -> Layout:
    return layout_of(names, words)


@lru_cache(maxsize=256)
def _plan(names: _Names, layout: Layout, words: HouseWords) -> tuple[list[int], Header]:
    """Where each of our columns is among the values. After them come a blank, and the zone."""
    header = match_names(names, layout, words)
    check_spelling(header)
    places = {"time_zone": len(names) + 1, **header.places}
    if header.has_gaming_days:
        places.pop("count_time", None)  # it has no date to settle
    return [places.get(column, len(names)) for column in layout.own_header.names], header


class Keyed:
    """Puts named values in the order of our own header. The first row's names give the kind."""

    def __init__(self, first: Iterable[str], reading: Reading) -> None:
        self._words = HouseWords.of(reading)
        self._notices, self._marks = reading.notices, Marks(reading)
        self.header = header = _layout(tuple(first), self._words).own_header
        self._is_amount = [place in header.amount_places for place in header.places.values()]

    def cells(self, names: _Names, values: Iterable[object]) -> list[str]:
        try:
            places, theirs = _plan(names, self.header.layout, self._words)
        except Refused as error:
            return self._broken(dict(zip(names, values, strict=True)), error)
        padded = [*values, "", theirs.zone]
        try:
            cells = [
                value if type(value := padded[place]) is str else cell_text(value, is_amount)
                for place, is_amount in zip(places, self._is_amount, strict=True)
            ]
            joined = "".join(cells)
            if len(joined) > MOST_CELL_CHARACTERS and max(map(len, cells)) > MOST_CELL_CHARACTERS:
                raise oversized_cell()
            if not joined and any(padded):
                raise refusal(
                    "the row has none of the keys of a play log or a count sheet",
                    "Name them as the columns are named, or map them under [columns].",
                )
            if theirs.parts:
                cells = WithParts(cells)
                cells.parts = [(part, cell_text(padded[part.place], True)) for part in theirs.parts]
        except Refused as error:
            return Broken([_rough(padded[place]) for place in places], error)
        if not (watched := self._marks.watched(theirs)):
            return cells
        if theirs.unread:
            self._notices.add(f"ignored unknown columns: {', '.join(theirs.ignored[:20])}")
        unread = ((name, _mark(padded[place])) for place, name in watched.items())
        return self._marks.checked(cells, unread)

    def json_rows(self, lines: Iterable[tuple[int, str]]) -> RawRows:
        for line, text in lines:
            if not text.strip():
                continue
            try:
                pairs = _parse(text)
            except Refused as error:
                yield line, self._broken(salvage(text), error), text
            else:
                if pairs:
                    names, values = zip(*pairs, strict=True)
                    yield line, self.cells(names, values), text

    def _broken(self, found: Mapping[str, object], error: Refused) -> Broken:
        try:
            places = _plan(tuple(found), self.header.layout, self._words)[0]
        except Refused:
            return Broken([_rough(found.get(column)) for column in self.header.names], error)
        padded = [*found.values(), "", ""]
        return Broken([_rough(padded[place]) for place in places], error)


def _mark(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else _rough(value)


def _rough(value: object) -> str:
    try:
        return cell_text(value, False)[:MOST_CELL_CHARACTERS]
    except Refused:
        return ""


def salvage(text: str) -> dict[str, str]:
    """The plain pairs of a line that may not be JSON."""
    pairs = _PAIR.findall(text[:MOST_CELL_CHARACTERS])
    return {name: string or number for name, string, number in pairs}


def json_names(text: str) -> list[str]:
    try:
        return [name for name, _ in _parse(text)]
    except Refused:
        return list(salvage(text))


def _parse(text: str) -> tuple[tuple[str, object], ...]:
    if len(text) > MOST_LINE_CHARACTERS:
        raise overlong_line()
    try:
        pairs = _DECODER.decode(text)
    except (ValueError, RecursionError):
        pairs = None
    if not isinstance(pairs, tuple):
        raise refusal(
            "the line is not a JSON object, or is cut off", "Write one whole object on each line."
        )
    return pairs
