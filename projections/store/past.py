"""The read models as they stood at an earlier position, without replaying the log up to it.

A row that was added later is left out, and a row that has changed gives its earlier version. A day
that was still under way is summed from the totals kept for each part of the log.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from domain.calendar import BEGINNING
from projections.store.database import Database, Readable, Record
from projections.store.read_model import RevisedTable, StoredTable, TotalsTable, part_of, part_span
from projections.store.view import Rows, View

# Given the (position, size) of some bookings: what they alone add to each totals table, by day.
TotalsOf = Callable[[Iterable[Record]], Mapping[str, Sequence[Record]]]
_DAY = re.compile(r"[0-9-]{10}")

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
_DAYS_COPIED_FOR_A_STATEMENT = 8  # about as much work as one query of past totals


class _Days(NamedTuple):
    """The posting days that had begun at the moment, and those with a booking after it."""

    begun: set[str]
    unfinished: set[str]


class Past:
    """The read models just after the booking that ends at `position`. A `View` reads from it."""

    def __init__(
        self,
        db: Database,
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
        self._asked: Counter[str] = Counter()
        self._copied: set[str] = set()

    @property
    def last_day(self) -> str:
        return max(self._days.begun, default=BEGINNING)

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
        self._asked[table.name] += 1
        if self._asked[table.name] <= 4 + len(self._days.begun) // _DAYS_COPIED_FOR_A_STATEMENT:
            return None
        if table.name not in self._copied:
            if rows := view.defining(table).rows(f"SELECT * FROM {table.name}"):
                self._scratch().insert(table.name, rows)
            self._copied.add(table.name)
        return self._scratch()

    def _totals(self, table: TotalsTable[Any], stored: str) -> Rows:
        """Stored rows for the days and months that were finished, and sums for the others."""
        begun, unfinished = self._days.begun, self._unfinished_in(table)
        spans = {"day": (begun, unfinished), "month": (_months(begun), _months(unfinished))}
        selects = []
        for grain, (started, changed) in spans.items():
            last = max(started - changed, default="")
            gaps = _listed(span for span in changed if span < last)
            finished = f"grain = '{grain}' AND span || '' <= '{last}' AND span NOT IN ({gaps})"
            selects.append(f"{stored} WHERE {finished}")
        under_way = json.dumps(self._under_way(table, begun, unfinished))
        return Rows(" UNION ALL ".join([*selects, self._from_json(table)]), [under_way])

    def _unfinished_in(self, table: TotalsTable[Any]) -> set[str]:
        """The days whose totals in this table have changed since the moment.

        A later booking need not change them: a count, for example, moves no money.
        """
        begun, unfinished = self._days
        added = f"SELECT 1 FROM {table.name} WHERE grain = 'part' AND span BETWEEN ? AND ? LIMIT 1"
        return {
            day
            for day in unfinished
            if day not in begun or self.db.value(added, part_span(day, self._part), f"{day}~")
        }

    def _under_way(
        self, table: TotalsTable[Any], begun: set[str], unfinished: set[str]
    ) -> list[Record]:
        """The totals of each day and month that was still in progress at the moment.

        A day is added up from its parts so far, and a month from its days.
        """
        rows: list[Record] = []  # of a day that was under way, or of a month's finished days
        for month in _months(begun) & _months(unfinished):
            whole_days = _listed(day for day in begun - unfinished if day.startswith(month))
            rows += self._sums(table, month, f"grain = 'day' AND span IN ({whole_days})")
        if days := begun & unfinished:
            rows += (row[1:] for row in self._last_part[table.name] if row[1] in days)
        for day in days:
            parts = f"grain = 'part' AND span > '{day}' AND span < '{part_span(day, self._part)}'"
            rows += self._sums(table, day, parts)
        summed: dict[Record, list[Record]] = defaultdict(list)
        for span, *row in rows:
            subject, sums = row[: -len(table.sums)], tuple(row[-len(table.sums) :])
            summed["month", span[:7], *subject].append(sums)
            if span in days:
                summed["day", span, *subject].append(sums)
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
    def _days(self) -> _Days:
        # These days are written into statements, so anything that is not a day is left out.
        days = [row for row in self.db.rows(_POSTING_DAYS) if _DAY.fullmatch(row[0])]
        return _Days(
            {day for day, first, _ in days if first <= self._position},
            {day for day, _, last in days if last > self._position},
        )

    @cached_property
    def _last_part(self) -> Mapping[str, Sequence[Record]]:
        """The totals of the bookings between the start of the moment's part and the moment."""
        bookings = self.db.rows(
            "SELECT position, size, posting_day FROM bookings WHERE position BETWEEN ? AND ?"
            " ORDER BY position",
            self._part,
            self._position,
        )
        unfinished = self._days.unfinished
        chosen = ((at, size) for at, size, day in bookings if day in unfinished)
        return self._totals_of(chosen)


def _months(days: Iterable[str]) -> set[str]:
    return {day[:7] for day in days}


def _listed(spans: Iterable[str]) -> str:
    return ", ".join(f"'{span}'" for span in sorted(spans)) or "''"
