"""The read models as they stood at an earlier position, without replaying the log up to it.

A statement is run as it is written, with each table that it names shadowed by that table's past.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from projections.database import Database, Record
from projections.models import stored_tables
from projections.read_model import RevisedTable, StoredTable, TotalsTable, part_of, part_span

_TABLE_NAMED = re.compile(r"(?:\bFROM|\bJOIN|,)\s*(\w+)", re.IGNORECASE)
_DAY = re.compile(r"[0-9-]{10}")
_WITH = re.compile(r"\s*WITH(\s+RECURSIVE)?\s", re.IGNORECASE)
# Two index seeks a day, however many bookings each has.
_POSTING_DAYS = """
    WITH RECURSIVE days (day) AS (
        SELECT MIN(posting_day) FROM bookings
        UNION ALL
        SELECT (SELECT MIN(posting_day) FROM bookings WHERE posting_day > days.day)
        FROM days WHERE days.day IS NOT NULL
    )
    SELECT day, (
        SELECT position FROM bookings WHERE posting_day = days.day ORDER BY position LIMIT 1
    ), (
        SELECT position FROM bookings WHERE posting_day = days.day ORDER BY position DESC LIMIT 1
    )
    FROM days WHERE day IS NOT NULL
"""
# A list's item as text, and the rows of a JSON list of lists.
_JSON = {
    "sqlite": ("json_extract(value, '$[{}]')", "json_each(?)"),
    "postgresql": ("value ->> {}", "jsonb_array_elements(CAST(? AS JSONB))"),
}
# Given the bookings at these (position, size), each totals table's rows for their days.
Tallied = Callable[[Iterable[Record]], Mapping[str, Sequence[Record]]]


class _Days(NamedTuple):
    """The posting days that had begun, and those that have had a booking since."""

    begun: set[str]
    unfinished: set[str]


class Past:
    """A Database that only reads. `position` is the end of a booking."""

    def __init__(self, db: Database, dialect: str, position: int, tallied: Tallied) -> None:
        self._db = db
        self._dialect = dialect
        self._position = position
        self._tallied = tallied
        self._part = part_of(position + 1)  # every earlier one is whole
        self._tables = {table.name: table for table in stored_tables()}
        self._shadows: dict[str, tuple[str, Sequence[object]]] = {}

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        return self._db.rows(*self._shadowed(statement), *parameters)

    def value(self, statement: str, *parameters: object) -> Any:
        return self._db.value(*self._shadowed(statement), *parameters)

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        return self._db.stream(*self._shadowed(statement), *parameters)

    def execute(self, *_: Any, **__: Any) -> None:
        raise TypeError("the past cannot be changed")

    execute_many = insert = execute

    def _shadowed(self, statement: str) -> tuple[str, *tuple[object, ...]]:
        """The statement, and the parameters that go before its own."""
        names = sorted(self._tables.keys() & set(_TABLE_NAMED.findall(statement.lower())))
        if not names:
            return (statement,)
        for name in set(names) - self._shadows.keys():
            self._shadows[name] = self._past_of(self._tables[name])
        shadows = ", ".join(
            f"{name} ({', '.join(self._tables[name].columns)})"
            f" AS NOT MATERIALIZED ({self._shadows[name][0]})"
            for name in names
        )
        parameters = (parameter for name in names for parameter in self._shadows[name][1])
        if own := _WITH.match(statement):
            return f"{own[0]}{shadows}, {statement[own.end() :]}", *parameters
        return f"WITH {shadows} {statement}", *parameters

    def _past_of(self, table: StoredTable[Any]) -> tuple[str, Sequence[object]]:
        if isinstance(table, TotalsTable):
            return self._totals(table)
        # `+ 0` keeps the planner on the statement's own indexes.
        held = f"position + 0 <= {self._position}"
        if isinstance(table, RevisedTable):
            held = f"since <= {self._position} AND until + 0 NOT BETWEEN 1 AND {self._position}"
        return self._stored(table, table.columns, held), ()

    def _stored(self, table: StoredTable[Any], columns: Iterable[str], condition: str) -> str:
        return (
            f"SELECT {', '.join(columns)} FROM {self._schema}.{table.stored_as} WHERE {condition}"
        )

    def _totals(self, table: TotalsTable[Any]) -> tuple[str, Sequence[object]]:
        """Stored rows for the days and months that were finished; the rest from their parts."""
        begun, unfinished = self._days
        spans = {"day": (begun, unfinished), "month": (_months(begun), _months(unfinished))}
        selects, parameters = [], []
        for grain, (started, changed) in spans.items():
            last = max(started - changed, default="")
            gaps = _listed(span for span in changed if span < last)
            finished = f"grain = '{grain}' AND span || '' <= '{last}' AND span NOT IN ({gaps})"
            selects.append(self._stored(table, table.columns, finished))
            if midway := started & changed:
                selects.append(self._summed(table, grain, midway))
                parameters.append(json.dumps(self._last_part.get(table.name, [])))
        return " UNION ALL ".join(selects), parameters

    def _summed(self, table: TotalsTable[Any], grain: str, spans: set[str]) -> str:
        """The rows of the days, or the months, that were under way."""
        begun, unfinished = self._days
        width, subject, figures = len(min(spans)), table.key[2:], table.columns[2:]
        days = {day for day in begun if day[:width] in spans}
        midway = days & unfinished
        first, last = min(midway, default=""), max(midway, default="")
        whole_parts = (
            f"grain = 'part' AND span > '{first}' AND span < '{part_span(last, self._part)}'"
            f" AND SUBSTR(span, 1, 10) IN ({_listed(midway)})"
            f" AND SUBSTR(span, 11) < '{part_span('', self._part)}'"
        )
        columns = (f"SUBSTR(span, 1, {width}) AS span", *figures)
        sources = (
            self._stored(
                table, columns, f"grain = 'day' AND span IN ({_listed(days - unfinished)})"
            ),
            self._stored(table, columns, whole_parts),
            f"SELECT {', '.join(columns)} FROM ({self._from_json(table)}) AS last_part",
        )
        sums = (f"CAST(SUM({column}) AS BIGINT)" for column in table.sums)
        groups = ", ".join(("span", *subject))
        return (
            f"SELECT '{grain}', {groups}, {', '.join(sums)}"
            f" FROM ({' UNION ALL '.join(sources)}) AS parts GROUP BY {groups}"
        )

    def _from_json(self, table: TotalsTable[Any]) -> str:
        item, rows = _JSON[self._dialect]
        kinds = table.row.__annotations__
        columns = (
            f"CAST({item.format(index)} AS {'TEXT' if kinds[name] is str else 'BIGINT'}) AS {name}"
            for index, name in enumerate(table.columns)
        )
        return f"SELECT {', '.join(columns)} FROM {rows}"

    @cached_property
    def _schema(self) -> str:
        is_sqlite = self._dialect == "sqlite"
        return "main" if is_sqlite else self._db.value("SELECT quote_ident(current_schema())")

    @cached_property
    def _days(self) -> _Days:
        # They are written into statements, so nothing else may pass for one.
        days = [row for row in self._db.rows(_POSTING_DAYS) if _DAY.fullmatch(row[0])]
        return _Days(
            {day for day, first, _ in days if first <= self._position},
            {day for day, _, last in days if last > self._position},
        )

    @cached_property
    def _last_part(self) -> Mapping[str, Sequence[Record]]:
        """What the part that was not yet whole had added to the days that were under way."""
        bookings = self._db.rows(
            "SELECT position, size, posting_day FROM bookings WHERE position BETWEEN ? AND ?"
            " ORDER BY position",
            self._part,
            self._position,
        )
        unfinished = self._days.unfinished
        return self._tallied((at, size) for at, size, day in bookings if day in unfinished)


def _months(days: Iterable[str]) -> set[str]:
    return {day[:7] for day in days}


def _listed(spans: Iterable[str]) -> str:
    return ", ".join(f"'{span}'" for span in sorted(spans)) or "''"
