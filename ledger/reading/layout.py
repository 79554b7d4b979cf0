"""The columns of a kind of sheet, and where one file has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from domain.entries.columns import CellKind, Column
from domain.problems import Refused, refusal, suggestion
from domain.spelling import name_key
from ledger.reading.cells import excerpt


@dataclass(frozen=True, eq=False)
class Layout:
    name: str  # of its template, and of its rejects file
    title: str
    columns: Sequence[Column]
    required: Sequence[str]  # in the header
    known_by: Sequence[str]  # a header that has one of these columns may be of this kind

    @cached_property
    def by_name(self) -> dict[str, Column]:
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


REJECTS_ONLY = ("repeat", "problem")


@dataclass(frozen=True)
class Header:
    layout: Layout
    names: Sequence[str]  # as the file spells them
    places: Mapping[str, int]  # by our names
    zone: str = ""  # that a heading names, as in Time (UTC)

    @cached_property
    def unread(self) -> dict[int, str]:
        """The headings that are none of ours, by place."""
        used = set(self.places.values())
        names = enumerate(name.strip() for name in self.names)
        return {place: excerpt(name) for place, name in names if place not in used}

    @property
    def ignored(self) -> list[str]:
        return list(filter(None, self.unread.values()))

    @cached_property
    def amount_places(self) -> list[int]:
        return [self.places[column] for column in self.holding("amount")]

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

    def lacking(self, missing: list[str]) -> Refused:
        hints = (
            f" (it has '{name}'{hint})"
            for name in self.ignored[:50]
            if (hint := suggestion(name, missing))
        )
        return refusal(
            f"the header has no {' or '.join(missing)} column{next(hints, '')}",
            "Add or rename the column, or map its name under [columns] in the house file.",
        )
