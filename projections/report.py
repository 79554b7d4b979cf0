"""The one shape that every report takes, whatever it is then written as."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from domain.money import dollars, percent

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
    minor: int = 0  # a narrow screen drops the highest numbers first; 0 always stays
    label: str = ""  # its heading at a terminal, where its name would mislead
    ratio: tuple[str, ...] | None = None  # its total is one column's sum as a percent of others'
    below: bool = False  # prose that goes under its row where the line has no room for it


@dataclass(frozen=True, slots=True)
class Report:
    """Rows in a stable order, each a flat mapping from column name to value."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Value]]
    notes: Sequence[str] = ()  # for people; JSON and CSV hold the rows alone
    subtotal_by: str | None = None  # a column to group the rows by, for people
    then_by: str | None = None  # a column to group the rows by within each of those groups

    def __iter__(self) -> Iterator[Mapping[str, Value]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def totals(self) -> dict[str, Decimal | int]:
        totals = {column.name: self._total(column) for column in self.columns if column.totalled}
        for column in self.columns:
            if column.ratio and (ratio := self._ratio(*column.ratio)) is not None:
                totals[column.name] = ratio
        return totals

    @property
    def shown_totals(self) -> dict[str, Decimal | int]:
        """The totals, leaving out any column with no known value: its sum is unknown, and not 0."""
        known = {name for row in self.rows for name, value in row.items() if value is not None}
        return {name: total for name, total in self.totals.items() if name in known}

    @property
    def groups(self) -> "dict[Value, Report]":
        """The rows of each subtotal.

        Empty if there would be one group, or a group for every row.
        """
        grouped: dict[Value, list[Mapping[str, Value]]] = {}
        for row in self.rows:
            grouped.setdefault(row.get(self.subtotal_by or ""), []).append(row)
        if len(grouped) in (1, len(self)):
            return {}
        return {name: replace(self, rows=rows) for name, rows in grouped.items()}

    def _ratio(self, *names: str) -> Decimal | None:
        """The first column as a percent of the others, over the rows where all are known."""
        parts = wholes = 0
        for row in self.rows:
            values = (row[name] for name in names)
            known = [int(value * 100) for value in values if isinstance(value, int | Decimal)]
            if len(known) == len(names):
                parts, wholes = parts + known[0], wholes + sum(known[1:])
        return percent(parts, wholes)

    def _total(self, column: Column) -> Decimal | int:
        values = (row[column.name] for row in self.rows)
        zero = dollars(0) if column.kind == "money" else 0
        return sum((value for value in values if isinstance(value, int | Decimal)), zero)


class Option(NamedTuple):
    """Annotates a report's keyword argument. With neither a metavar nor choices it is a flag."""

    help: str
    metavar: str | None = None
    choices: Sequence[str] = ()
    repeats: bool = False  # whether it may be given more than once, which makes it a sequence


TableOption = Annotated[str | None, Option("Only this table.", "TABLE")]


def money(name: str, *, totalled: bool = True, minor: int = 0, label: str = "") -> Column:
    return Column(name, "money", totalled, minor, label)


def tabulate(
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Value]],
    notes: Sequence[str] = (),
    subtotal_by: str | None = None,
) -> Report:
    """A report from rows of values in column order, with money given in cents."""

    def shown(column: Column, value: Value) -> Value:
        return dollars(value) if column.kind == "money" and isinstance(value, int) else value

    named = [
        {column.name: shown(column, value) for column, value in zip(columns, row, strict=True)}
        for row in rows
    ]
    return Report(title, columns, named, notes, subtotal_by)
