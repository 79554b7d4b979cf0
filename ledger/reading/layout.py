"""The columns of a kind of sheet, and where one file has them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from domain.entries.columns import CellKind, SheetColumn
from domain.problems import Refused, refusal, suggestion
from domain.spelling import name_key
from ledger.reading.cells import excerpt


@dataclass(frozen=True, eq=False)
class Layout:
    name: str  # of its template, and of its rejects file
    title: str
    columns: Sequence[SheetColumn]
    required: Sequence[str]  # in the header
    known_by: Sequence[str]  # a header that has one of these columns may be of this kind

    @cached_property
    def by_name(self) -> dict[str, SheetColumn]:
        return {column.name: column for column in self.columns}

    @cached_property
    def written(self) -> list[str]:
        return [column.name for column in self.columns if column.is_written]

    @cached_property
    def of_rejects(self) -> list[str]:
        extras = (name for name in ("note", *REJECTS_ONLY) if name in self.by_name)
        return list(dict.fromkeys([*self.written, *extras]))

    @cached_property
    def own_header(self) -> "Header":
        names = [name for name in self.by_name if name not in REJECTS_ONLY]
        return Header(self, names, {name: place for place, name in enumerate(names)})


_TIME_OF_DAY = re.compile(r"[0-9]:[0-9]{2}")
_DATES = {"day", "date", "gaming_date"}
CHOICES_SHEET = "Choices of action"  # a hidden sheet of our own template, which holds no rows
REJECTS_ONLY = ("repeat", "denominations", "problem")


class Part(NamedTuple):
    """A column that holds one denomination of a count's cell."""

    place: int
    cell: str
    denomination: int  # in cents


class WithParts(list[str]):
    """The cells of a row that names its own columns, and its figures by denomination."""

    parts: Sequence[tuple[Part, str]]


@dataclass(frozen=True)
class Header:
    layout: Layout
    names: Sequence[str]  # as the file spells them
    places: Mapping[str, int]  # by our names
    zone: str = ""  # that a heading names, as in Time (UTC)
    parts: Sequence[Part] = ()
    has_gaming_days: bool = False  # whether its `day` is sure to be one, as a Date is not
    stated: Mapping[str, str] = field(default_factory=dict)  # by column, in the lines above it
    titles: frozenset[str] = frozenset()  # the keys of those lines, which each page may repeat

    @cached_property
    def unread(self) -> dict[int, str]:
        """The headings that are none of ours, by place."""
        used = {*self.places.values(), *self.amount_places}
        names = enumerate(name.strip() for name in self.names)
        return {place: excerpt(name) for place, name in names if place not in used}

    @property
    def ignored(self) -> list[str]:
        return list(filter(None, self.unread.values()))

    @cached_property
    def amount_places(self) -> list[int]:
        totals = [self.places[column] for column in self.holding("amount")]
        return totals + [part.place for part in self.parts]

    @cached_property
    def taken_from_above(self) -> dict[str, str]:
        return self.lacked_of(self.stated)

    def lacked_of(self, stated: Mapping[str, str]) -> dict[str, str]:
        """The cells that a title or footer gives, and that the sheet has no column for."""
        has = {*self.places, *(("day", "gaming_date") if self.places.keys() & _DATES else ())}
        may_have = self.layout.by_name.keys() - has
        return {column: value for column, value in stated.items() if column in may_have}

    @property
    def is_of_rejects(self) -> bool:
        return "problem" in self.places

    def holding(self, *holdings: CellKind) -> list[str]:
        return [column for column in self.places if self.layout.by_name[column].holds in holdings]

    def is_repeated_by(self, cells: Sequence[str]) -> bool:
        return all(
            place < len(cells) and name_key(cells[place]) == name_key(self.names[place])
            for place in self.places.values()
        )

    def cells_by_column(self, cells: Sequence[str]) -> dict[str, str]:
        return {column: cells[at] if at < len(cells) else "" for column, at in self.places.items()}

    def parts_of(self, cells: Sequence[str]) -> Sequence[tuple[Part, str]]:
        if isinstance(cells, WithParts):
            return cells.parts
        return [(part, cells[part.place]) for part in self.parts if part.place < len(cells)]

    def is_row(self, cells: Sequence[str]) -> bool:
        """Whether a line is plainly an entry, and so is no title."""
        named = self.cells_by_column(cells)
        if "action" in named:
            return bool(_TIME_OF_DAY.search(named["time"]) and named["action"].strip())
        counted = (cells[place] for place in self.amount_places if place < len(cells))
        return named.get("day", "").strip()[:1].isdigit() and any(c[:1].isdigit() for c in counted)

    def lacking(self, missing: list[str]) -> Refused:
        hints = (
            f" (it has '{name}'{hint})"
            for name in self.ignored[:50]
            if (hint := suggestion(name, missing))
        )
        return refusal(
            f"the header has no {' or '.join(missing)} column{next(hints, '')}",
            "Add or rename the column, or map its name under [columns] in the house file."
            + (
                ' One day can also stand above the header, as "Gaming date: 2026-03-01".'
                * ("day" in missing)
            ),
        )
