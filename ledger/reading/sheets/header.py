"""Finds a file's header: which column is which, and so what kind of sheet it is."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from domain.problems import Refused, refusal
from domain.spelling import name_key
from ledger.reading.cells import RawRow, RawRows, excerpt
from ledger.reading.layout import REJECTS_ONLY, Header, Layout, Part
from ledger.reading.limits import MOST_COLUMNS
from ledger.reading.options import Reading
from ledger.reading.sheets.denominations import check_parts, parts_in, totals_of, under_groups
from ledger.reading.sheets.kinds import READERS
from ledger.reading.sheets.labels import stated_in
from ledger.reading.values.dating import ZONE_NAME, zone_named

_MAPPED, _OWN_NAME, _OTHER_NAME, _WITH_REMARK = range(4)  # of two headings, the lower rank wins
_LEAST_NAMES_IN_A_HEADER = 3
_MAY_COME_TWICE = ("gaming_date", "time_zone", "count_time")  # the first is read
_REMARK = re.compile(r"[(\[](?:in )?([^)\]]+)[)\]]\Z")  # a zone or a format, after a heading
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=UTC)(?=[A-Z])")
_ZONE_WORD = re.compile(rf"(?i)\b(?:in )?({ZONE_NAME}|local)\b")
_ZONE_IN_TITLE = re.compile(rf"(?i)\b(?:times(?: are| shown| in)*|time ?zone)\W+({ZONE_NAME})\b")
_RUN_TOGETHER = re.compile(r"(?i)\b(?:time|day|table|action)\s*[,;|\t]")


class HouseWords(NamedTuple):
    """What the house file calls things, in a form that can be a cache's key."""

    columns: tuple[tuple[str, str], ...]  # another system's headings, each with our column
    chips: tuple[tuple[str, int], ...]  # colours, each with its value in cents

    @classmethod
    def of(cls, reading: Reading) -> "HouseWords":
        return cls(tuple(reading.settings.columns.items()), tuple(reading.settings.chips.items()))


class Opened(NamedTuple):
    header: Header
    rows: RawRows
    separator: str = ""
    continues: bool = False  # whether the header is that of the file before
    titles: Sequence[RawRow] = ()  # the lines above the header


class HeaderSearch:
    """Is shown the lines of a file from the top, until one is a header."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._words = HouseWords.of(reading)
        self.titles: list[RawRow] = []
        self.near_miss: Refused | None = None

    def header_in(self, row: RawRow) -> Header | None:
        line, cells, text = row
        if self.titles and self.titles[-1][0] == line - 1:
            cells = under_groups(cells, self.titles[-1][1], _is_a_cell, dict(self._words.chips))
        try:
            header = _read_header(cells, self._words, self._stated)
        except Refused as error:
            self.near_miss = self.near_miss or self.reading.located(error, line, text)
            return None
        for line, cells, text in self.titles:
            if header and header.is_row(cells):
                above = refusal("this row is above the header", "Move the header to the top.")
                raise self.reading.located(above, line, text)
            if header and "time" in header.places and (stated := _ZONE_IN_TITLE.search(text)):
                header = replace(header, zone=header.zone or stated[1])
        titles = frozenset(name_key(" ".join(cells)[:1000]) for _, cells, _ in self.titles)
        return header and replace(header, titles=titles)

    def _stated(self) -> dict[str, str]:
        """A feed cannot be surveyed for further headings, and so takes nothing from its titles."""
        titles = [cells for _, cells, _ in self.titles] if self.reading.source.sha256 else []
        return stated_in(titles, self.reading.shift_names)

    def not_found(self) -> Refused:
        starts = (f"a {kind.title} with {','.join(kind.written[:7])}" for kind in READERS)
        return refusal(
            "found no header of a play log or a count sheet",
            f"Start {' and '.join(starts)}; or map other names under [columns] in the house file.",
        )

    def failure(self) -> Refused:
        error = self.not_found()
        for line, cells, text in self.titles:
            if len(_RUN_TOGETHER.findall("".join(cells[:1]))) > 1:
                cause = "each line is in a single cell, separators and all"
                remedy = "Import the CSV file that it came from, or use Data, Text to Columns."
                return self.reading.located(refusal(cause, remedy), line, text)
        located = (self.reading.located(error, line, text) for line, _, text in self.titles)
        return self.near_miss or next(located, error)

    def describe(self, header: Header) -> None:
        notice, lines = self.reading.notices.add, len(self.titles)
        if lines:
            notice(f"skipped {lines} title line{'s' * (lines > 1)} above the header")
        renamed = [
            f"'{header.names[place].strip()[:60]}' as {column}"
            for column, place in header.places.items()
            if header.names[place].strip().lower() != column
        ]
        if renamed:
            notice(f"read the columns {', '.join(renamed)}")
        if "day" in header.layout.by_name:
            for column, value in header.taken_from_above.items():
                notice(
                    f"took the {column.replace('_', ' ')} from above the header: {excerpt(value)}"
                )
        if cells := dict.fromkeys(part.cell for part in header.parts):
            notice(f"read by denomination: {', '.join(cells)}")
        if header.zone:
            notice(f"read the times as {header.zone}")
        if foreign := re.search("[€£¥]", "".join(header.names[at] for at in header.amount_places)):
            notice(f"booked amounts headed {foreign[0]} as dollars")
        if header.ignored:
            notice(f"ignored unknown columns: {', '.join(header.ignored[:20])}")


@cache
def _known_names(layout: Layout) -> dict[str, tuple[str, int]]:
    cells = (column for column in layout.columns if column.holds == "amount")
    totals = {
        name_key(name): (column.name, _OTHER_NAME)
        for column in (cells if "day" in layout.by_name else ())
        for name in (f"total {column.name}", f"{column.name} total")
    }
    return totals | {
        name_key(name): (column.name, _OWN_NAME if name == column.name else _OTHER_NAME)
        for column in layout.columns
        for name in filter(None, (*column.other_names.split(","), column.name))
    }


def _claims(
    names: Sequence[str], layout: Layout, vendor_names: Mapping[str, str]
) -> dict[str, list[tuple[int, int]]]:
    """For each of our columns, the (rank, place) of every name that could be it."""
    known = _known_names(layout)
    mapped = {
        name_key(name) or name.strip(): (known[name_key(ours)][0], _MAPPED)
        for name, ours in vendor_names.items()
        if name_key(ours) in known
    }
    claims: dict[str, list[tuple[int, int]]] = {}
    for place, name in enumerate(names):
        key = name_key(name) or name.strip()
        if claim := mapped.get(key) or known.get(key):
            column, rank = claim
            if layout.by_name[column].holds == "amount" and _is_not_money(name, vendor_names):
                continue
            if column == "date" and known.get(key, claim)[0] == "gaming_date":
                column = "gaming_date"  # older house files had to map it to date
            claims.setdefault(column, []).append((rank, place))
        elif "time" in layout.by_name:
            column, _ = known.get(name_key(_zone_in(name)[0]), ("", 0))
            if column in ("time", "date", "gaming_date"):
                claims.setdefault(column, []).append((_WITH_REMARK, place))
    if "time" not in claims and "date" in claims:
        claims["time"] = claims.pop("date")
    if "day" in layout.by_name and "gaming_date" in claims:
        if "day" not in claims:
            claims["day"] = claims.pop("gaming_date")
        elif min(claims["day"])[0] == _MAPPED:
            del claims["gaming_date"]
    return claims


def _is_not_money(heading: str, vendor_names: Mapping[str, str]) -> bool:
    """Win % is not the win, and Fill # is not the fills."""
    return bool({"%", "#"} & set(heading)) and heading.strip() not in vendor_names


def _zone_in(heading: str) -> tuple[str, str]:
    """The heading without its zone or its format, and the zone."""
    heading = heading[:100].strip().replace("\u2212", "-")
    remark = _REMARK.search(heading)
    # Capitals in brackets are taken for a zone, known or not.
    if remark and (zone_named(remark[1]) or re.fullmatch("[A-Z]{2,4}T", remark[1])):
        return heading[: remark.start()], remark[1].strip()
    zone = _ZONE_WORD.search(words := _BETWEEN_WORDS.sub(" ", heading))
    if remark and (zone or re.fullmatch(r"(?i)[-ymdhs:/., 24]+", remark[1])):
        words = heading[: remark.start()]
    return _ZONE_WORD.sub("", words), zone[1] if zone else ""


def _cell_named(layout: Layout, heading: str) -> str | None:
    column, _ = _known_names(layout).get(name_key(heading), (None, 0))
    is_cell = column and "day" in layout.by_name and layout.by_name[column].holds == "amount"
    return column if is_cell else None


def _is_a_cell(heading: str) -> bool:
    return any(_cell_named(layout, heading) for layout in READERS)


def _parts(
    names: Sequence[str], places: Mapping[str, int], layout: Layout, words: HouseWords
) -> list[Part]:
    if "day" not in layout.by_name:
        return []
    return parts_in(names, places, partial(_cell_named, layout), dict(words.chips))


def _columns_named(names: Sequence[str], layout: Layout, words: HouseWords) -> set[str]:
    claims = _claims(names, layout, dict(words.columns))
    places = {column: min(each)[1] for column, each in claims.items()}
    return {*claims, *(part.cell for part in _parts(names, places, layout, words))}


def layout_of(names: Sequence[str], words: HouseWords, stated: Collection[str] = ()) -> Layout:
    """A play log if there are actions. Otherwise the first kind that is whole, or the best fit."""
    named = {layout: _columns_named(names, layout, words) for layout in READERS}
    play = next(iter(READERS))
    fitting = [layout for layout in named if named[layout].intersection(layout.known_by)]
    if play in fitting:
        return play
    best = max([*fitting, play], key=lambda kind: len(named[kind]))
    whole = (kind for kind in fitting if {*named[kind], *stated} >= {*kind.required})
    return best if best is play else next(whole, best)


def match_names(names: Sequence[str], layout: Layout, words: HouseWords) -> Header:
    """The columns that the names give, whether or not they are enough."""
    places = {}
    for column, claims in _claims(names, layout, dict(words.columns)).items():
        (rank, place), *others = sorted(claims)
        if others and others[0][0] == rank and column not in _MAY_COME_TWICE:
            first, second = excerpt(names[place]), excerpt(names[others[0][1]])
            raise refusal(
                f"the columns '{first}' and '{second}' both mean {column}",
                "Rename or delete one of them.",
            )
        places[column] = place
    if "problem" not in places:
        places = {column: at for column, at in places.items() if column not in REJECTS_ONLY}
    parts = _parts(names, places, layout, words)
    places |= {
        c: at
        for c, at in totals_of(parts, names).items()
        if c not in places and at not in places.values()
    }
    zones = (_zone_in(names[places[column]])[1] for column in ("time", "date") if column in places)
    has_gaming_days = "day" in places and _means_gaming_day(names[places["day"]], layout, words)
    header = Header(layout, names, places, next(filter(None, zones), ""), parts, has_gaming_days)
    check_parts(parts, header.ignored, names, partial(_cell_named, layout))
    return header


def _means_gaming_day(heading: str, layout: Layout, words: HouseWords) -> bool:
    """A heading such as Date does not say so."""
    mapped = (ours for theirs, ours in words.columns if name_key(theirs) == name_key(heading))
    key = name_key(next(mapped, heading))
    return key != "date" and key in _known_names(layout)


def _read_header(
    names: Sequence[str], words: HouseWords, stated_above: Callable[[], dict[str, str]]
) -> Header | None:
    """None for a line that is nothing like a header. One that is nearly right is refused."""
    if len(names) > MOST_COLUMNS or sum(map(bool, names)) < _LEAST_NAMES_IN_A_HEADER - 1:
        return None
    if max(len(_columns_named(names, layout, words)) for layout in READERS) < 2:
        return None
    stated = stated_above()
    given = {"day" if column == "gaming_date" else column for column in stated}
    layout = layout_of(names, words, given)
    given &= {*layout.required} if "day" in layout.required else set()
    named = _columns_named(names, layout, words)
    if len(named) < 2 or len(named | given) < min(
        _LEAST_NAMES_IN_A_HEADER, len(layout.required) + 1
    ):
        return None
    if set(layout.required) <= set(names) <= layout.by_name.keys():
        words = words._replace(columns=())  # our own header means what it says
    header = match_names(names, layout, words)
    # Slips may do without these, and a row that needs one says so.
    spared = ("hand", "player", "table") if "action" in layout.required else given
    if missing := [name for name in layout.required if name not in (*header.places, *spared)]:
        raise header.lacking(missing)
    check_spelling(header)
    return replace(header, stated=stated)


def check_spelling(header: Header) -> None:
    for column in header.layout.columns:
        is_missed = column.is_guarded and column.name not in (
            *header.places,
            *(part.cell for part in header.parts),
        )
        if is_missed and any(_is_slip_of(column.name, name) for name in header.ignored):
            raise header.lacking([column.name])


def _is_slip_of(column: str, name: str) -> bool:
    """Whether the name is the column's with a letter dropped, added, changed or moved."""

    def shortened(word: str) -> set[str]:
        return {word, *(word[:place] + word[place + 1 :] for place in range(len(word)))}

    key = name_key(name)
    return key[:1] == column[0] and bool(shortened(column) & shortened(key))
