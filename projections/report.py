"""The one shape that every report takes, whatever it is then written as."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from domain.money import dollars

Value = str | int | Decimal | bool | None
Kind = Literal["text", "count", "money", "percent", "day", "time", "flag"]


@dataclass(frozen=True, slots=True)
class Column:
    """Money and percentages hold Decimals, days and times ISO text, and the unknown is None.

    A text column may hold money too, as a finding's `expected` does.
    """

    name: str
    kind: Kind = "text"
    totalled: bool = False  # whether its sum means something
    minor: bool = False  # whether a terminal that is too narrow may leave it out


@dataclass(frozen=True, slots=True)
class Report:
    """Rows in a stable order, each a flat mapping from column name to value."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Value]]
    notes: Sequence[str] = ()  # for people; JSON and CSV hold the rows alone

    def __iter__(self) -> Iterator[Mapping[str, Value]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def totals(self) -> dict[str, Decimal | int]:
        return {column.name: self._total(column) for column in self.columns if column.totalled}

    def _total(self, column: Column) -> Decimal | int:
        values = (row[column.name] for row in self.rows)
        zero = dollars(0) if column.kind == "money" else 0
        return sum((value for value in values if isinstance(value, int | Decimal)), zero)


class Option(NamedTuple):
    """Annotates a report's keyword argument. With neither a metavar nor choices it is a flag."""

    help: str
    metavar: str | None = None
    choices: Sequence[str] = ()


def money(name: str, *, totalled: bool = True, minor: bool = False) -> Column:
    return Column(name, "money", totalled, minor)


def tabulate(
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Value]],
    notes: Sequence[str] = (),
) -> Report:
    """A report from rows of values in column order, with money given in cents."""

    def shown(column: Column, value: Value) -> Value:
        return dollars(value) if column.kind == "money" and isinstance(value, int) else value

    named = [
        {column.name: shown(column, value) for column, value in zip(columns, row, strict=True)}
        for row in rows
    ]
    return Report(title, columns, named, notes)
