"""The read models as they stood at an earlier position, without replaying the log up to it.

A row that was added later is left out, and a row that has changed gives its earlier version. A day
that was still under way is summed from the totals kept for each part of the log.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from domain.calendar import FOREVER
from projections.store.database import Database, Readable, Record
from projections.store.read_model import (
    GRAINS,
    RevisedTable,
    StoredTable,
    TotalsTable,
    part_of,
    part_span,
)
from projections.store.view import Rows, View

# Given the (position, size) of some bookings: what they alone add to each totals table, by day.
TotalsOf = Callable[[Iterable[Record]], Mapping[str, Sequence[Record]]]
_DAY = re.compile(r"[0-9-]{10}")

# Each of these takes one index seek, however many bookings the day has. With `=` in place of the
# range, PostgreSQL would walk the whole log in order of position instead.
_FIRST_BOOKING = """(
    SELECT position FROM bookings WHERE posting_day >= days.day
    ORDER BY posting_day, position LIMIT 1
)"""
_LAST_BOOKING = """(
    SELECT position FROM bookings WHERE posting_day <= days.day
    ORDER BY posting_day DESC, position DESC LIMIT 1
)"""
# The posting days from the latest backwards, up to the first for which a condition fails.
_DAYS_BACK_WHILE = """
    WITH RECURSIVE days (day) AS (
        SELECT MAX(posting_day) FROM bookings
        UNION ALL
        SELECT (SELECT MAX(posting_day) FROM bookings WHERE posting_day < days.day)
        FROM days WHERE days.day IS NOT NULL AND {}
    )
"""
_MOST_BOOKINGS_SEARCHED = 20_000  # after a moment; with more, it is quicker to try each day
# A list's item as text, and the rows of a JSON list of lists.
_JSON = {
    "sqlite": ("json_extract(value, '$[{}]')", "json_each(?)"),
    "postgresql": ("value ->> {}", "jsonb_array_elements(CAST(? AS JSONB))"),
}
# One query of past totals is about as much work as copying this many times its rows under way.
_ROWS_COPIED_FOR_A_ROW, _LEAST_ROWS = 4, 50
_FIRST_ASKS = 4  # never worth a copy


class Past:
    """The read models just after the booking that ends at `position`. A `View` reads from it."""

    def __init__(
        self,
        db: Readable,
        dialect: str,
        position: int,
        totals_of: TotalsOf,
        scratch: Callable[[], Database],
    ) -> None:
        """`scratch` gives empty read models, which must last as long as this does."""
        self.db = db
        self.dialect = dialect
        self._position = position
        self._totals_of = totals_of
        self._scratch = cache(scratch)
        self._part = part_of(position + 1)  # every earlier part of the log is whole
        self._totals_rows: dict[str, Rows] = {}
        self._rows_under_way: dict[str, int] = {}
        self._asked: Counter[str] = Counter()
        self._copied: set[str] = set()

    @cached_property
    def last_day(self) -> str:
        """The latest posting day that had begun."""
        days = _DAYS_BACK_WHILE.format(f"{_FIRST_BOOKING} > ?")
        day = self.db.value(f"{days} SELECT MIN(day) FROM days", self._position) or ""
        return day if _DAY.fullmatch(day) else FOREVER

    def rows_of(self, table: StoredTable[Any], schema: str) -> Rows:
        stored = f"SELECT {', '.join(table.columns)} FROM {schema}.{table.stored_as}"
        if isinstance(table, TotalsTable):
            if table.name not in self._totals_rows:
                self._totals_rows[table.name] = self._totals(table, stored)
            return self._totals_rows[table.name]
        # `+ 0` keeps the planner on the query's own indexes.
        if isinstance(table, RevisedTable):
            held = "since <= ? AND until + 0 NOT BETWEEN 1 AND ?"
            return Rows(f"{stored} WHERE {held}", [self._position] * 2)
        return Rows(f"{stored} WHERE position + 0 <= ?", [self._position])

    def copy_of(self, table: StoredTable[Any], view: View) -> Readable | None:
        """Cache often-queried historical totals in a scratch table."""
        if not isinstance(table, TotalsTable):
            return None
        if table.name not in self._copied:
            if not self._is_worth_copying(table):
                return None
            if rows := view.defining(table).rows(f"SELECT * FROM {table.name}"):
                self._scratch().insert(table.name, rows)
            self._copied.add(table.name)
        return self._scratch()

    def _is_worth_copying(self, table: TotalsTable[Any]) -> bool:
        """Whether the queries so far have cost as much as a copy. Tested as they double."""
        self._asked[table.name] += 1
        asked = self._asked[table.name]
        if asked <= _FIRST_ASKS or asked.bit_count() > 1:
            return False
        rows = asked * _ROWS_COPIED_FOR_A_ROW * max(self._rows_under_way[table.name], _LEAST_ROWS)
        beyond = f"SELECT 1 FROM {table.name} WHERE grain = 'day' AND span <= ? LIMIT 1 OFFSET ?"
        return not self.db.value(beyond, self.last_day, rows)

    def _totals(self, table: TotalsTable[Any], stored: str) -> Rows:
        """Stored rows for each finished day, month and year, and sums for the others."""
        changed = self._unfinished_in(table)
        selects = []
        for grain, width in GRAINS.items():
            last = self.last_day[:width]
            gaps = _listed({day[:width] for day in changed if day[:width] <= last})
            finished = f"grain = '{grain}' AND span || '' <= '{last}' AND span NOT IN ({gaps})"
            selects.append(f"{stored} WHERE {finished}")
        under_way = self._under_way(table, changed)
        self._rows_under_way[table.name] = len(under_way)
        return Rows(" UNION ALL ".join([*selects, self._from_json(table)]), [json.dumps(under_way)])

    def _unfinished_in(self, table: TotalsTable[Any]) -> set[str]:
        """The days whose totals in this table have changed since the moment.

        A later booking need not change them: a count, for example, moves no money.
        """
        added = f"SELECT 1 FROM {table.name} WHERE grain = 'part' AND span BETWEEN ? AND ? LIMIT 1"
        return {
            day
            for day, had_begun in self._unfinished.items()
            if not had_begun or self.db.value(added, part_span(day, self._part), f"{day}~")
        }

    def _under_way(self, table: TotalsTable[Any], changed: set[str]) -> list[Record]:
        """The totals of each day, month and year that was still in progress at the moment.

        A day is added up from its parts so far, a month from its days, and a year from its months.
        """
        days = {day for day in changed if self._unfinished[day]}
        rows: list[Record] = []  # (span, *subject, *sums): what each span holds of its own
        if days:
            rows += (row[1:] for row in self._last_part[table.name] if row[1] in days)
        for day in days:
            parts = f"grain = 'part' AND span > '{day}' AND span < '{part_span(day, self._part)}'"
            rows += self._sums(table, day, parts)
        for (finer, fine_width), (_, width) in pairwise(GRAINS.items()):
            unfinished = {day[:fine_width] for day in changed}
            for span in {day[:width] for day in changed if day[:width] <= self.last_day}:
                whole = {f"{span}-{number:02}" for number in range(1, 32)} - unfinished
                rows += self._sums(table, span, f"grain = '{finer}' AND span IN ({_listed(whole)})")
        summed: dict[Record, list[Record]] = defaultdict(list)
        for span, *row in rows:
            subject, sums = row[: -len(table.sums)], tuple(row[-len(table.sums) :])
            for grain, width in GRAINS.items():
                if width <= len(span):
                    summed[grain, span[:width], *subject].append(sums)
        return [(*key, *map(sum, zip(*sums, strict=True))) for key, sums in summed.items()]

    def _sums(self, table: TotalsTable[Any], span: str, condition: str) -> list[Record]:
        subject = ", ".join(table.key[2:])
        sums = ", ".join(f"SUM({column})" for column in table.sums)
        rows = f"{table.name} WHERE {condition} GROUP BY {subject}"
        return [(span, *row) for row in self.db.rows(f"SELECT {subject}, {sums} FROM {rows}")]

    def _from_json(self, table: TotalsTable[Any]) -> str:
        item, rows = _JSON[self.dialect]
        kinds = table.row.__annotations__
        columns = (
            f"CAST({item.format(index)} AS {'TEXT' if kinds[name] is str else 'BIGINT'}) AS {name}"
            for index, name in enumerate(table.columns)
        )
        return f"SELECT {', '.join(columns)} FROM {rows}"

    @cached_property
    def _unfinished(self) -> dict[str, bool]:
        """The posting days that have a booking after the moment, and whether each had begun."""
        found = f"SELECT day, {_FIRST_BOOKING} FROM"
        later = "FROM bookings WHERE position > ?"
        beyond = f"SELECT 1 {later} ORDER BY position LIMIT 1 OFFSET ?"
        if self.db.value(beyond, self._position, _MOST_BOOKINGS_SEARCHED):
            statement = f"{_DAYS_BACK_WHILE.format('1 = 1')} {found} days WHERE {_LAST_BOOKING} > ?"
        else:
            # `|| ''` keeps the planner off the index of days, which it would read whole.
            statement = f"{found} (SELECT DISTINCT posting_day || '' AS day {later}) AS days"
        # These days are written into statements, so anything that is not a day is left out.
        days = (row for row in self.db.rows(statement, self._position) if _DAY.fullmatch(row[0]))
        return {day: first <= self._position for day, first in days}

    @cached_property
    def _last_part(self) -> Mapping[str, Sequence[Record]]:
        """The totals of the bookings between the start of the moment's part and the moment."""
        bookings = self.db.rows(
            "SELECT position, size, posting_day FROM bookings WHERE position BETWEEN ? AND ?"
            " ORDER BY position",
            self._part,
            self._position,
        )
        chosen = ((at, size) for at, size, day in bookings if day in self._unfinished)
        return self._totals_of(chosen)


def _listed(spans: Iterable[str]) -> str:
    return ", ".join(f"'{span}'" for span in sorted(spans)) or "''"
