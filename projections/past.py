"""The read models as they stood at an earlier position, without replaying the log up to it.

A statement is run as it is written, with each table that it names shadowed by that table's past.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from domain.calendar import BEGINNING
from projections.books import Reader
from projections.projector import totals_by_day_of
from projections.shadowed import Placed, Shadow, Shadowed
from projections.store.database import Database, Record
from projections.store.read_model import RevisedTable, StoredTable, TotalsTable, part_of, part_span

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
_DAYS_COPIED_FOR_A_STATEMENT = 8  # about as much work as one statement on shadowed totals


class _Days(NamedTuple):
    """The posting days that had begun, and those that have had a booking since."""

    begun: set[str]
    unfinished: set[str]


class Past(Shadowed):
    """`position` is the end of a booking."""

    def __init__(
        self,
        db: Database,
        dialect: str,
        position: int,
        read: Reader,
        scratch: Callable[[], Database],
    ) -> None:
        """`scratch` gives empty read models, which last as long as this does."""
        super().__init__(db, dialect)
        self._position = position
        self._read = read
        self._scratch = scratch
        self._scratch_for_copies = cache(scratch)
        self._part = part_of(position + 1)  # every earlier one is whole
        self._shadows: dict[str, Shadow] = {}
        self._asked: Counter[str] = Counter()
        self._copied: set[str] = set()

    @property
    def last_day(self) -> str:
        return max(self._days.begun, default=BEGINNING)

    def shadow(self, table: StoredTable[Any], asked: Sequence[object]) -> Shadow:
        if table.name not in self._shadows:
            self._shadows[table.name] = Shadow(*self._past_of(table))
        return self._shadows[table.name]

    def placed(self, *asked: Any) -> Placed:
        """A shadow of totals has a cost for each statement, so those much asked are copied."""
        tables = self.tables_in(asked[0])
        if len(tables) == 1 and isinstance(table := tables[0], TotalsTable):
            self._asked[table.name] += 1
            if self._asked[table.name] > 4 + len(self._days.begun) // _DAYS_COPIED_FOR_A_STATEMENT:
                return self._copy_of(table), asked
        return super().placed(*asked)

    def _copy_of(self, table: TotalsTable[Any]) -> Database:
        scratch = self._scratch_for_copies()
        if table.name not in self._copied:
            db, asked = super().placed(f"SELECT * FROM {table.name}")
            if rows := db.rows(*asked):
                scratch.insert(table.name, rows)
            self._copied.add(table.name)
        return scratch

    def _past_of(self, table: StoredTable[Any]) -> tuple[str, Sequence[object]]:
        if isinstance(table, TotalsTable):
            return self._totals(table)
        # `+ 0` keeps the planner on the statement's own indexes.
        held = f"position + 0 <= {self._position}"
        if isinstance(table, RevisedTable):
            held = f"since <= {self._position} AND until + 0 NOT BETWEEN 1 AND {self._position}"
        return self._stored(table, table.columns, held), ()

    def _stored(self, table: StoredTable[Any], columns: Iterable[str], condition: str) -> str:
        return f"SELECT {', '.join(columns)} FROM {self.schema}.{table.stored_as} WHERE {condition}"

    def _totals(self, table: TotalsTable[Any]) -> tuple[str, Sequence[object]]:
        """Stored rows for the days and months that were finished, and those that were under way."""
        begun, unfinished = self._days.begun, self._unfinished_in(table)
        spans = {"day": (begun, unfinished), "month": (_months(begun), _months(unfinished))}
        selects = []
        for grain, (started, changed) in spans.items():
            last = max(started - changed, default="")
            gaps = _listed(span for span in changed if span < last)
            finished = f"grain = '{grain}' AND span || '' <= '{last}' AND span NOT IN ({gaps})"
            selects.append(self._stored(table, table.columns, finished))
        under_way = json.dumps(self._under_way(table, begun, unfinished))
        return " UNION ALL ".join([*selects, self._from_json(table)]), [under_way]

    def _unfinished_in(self, table: TotalsTable[Any]) -> set[str]:
        """Many a later booking, such as a count or a close, leaves a day's totals as they were."""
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
        """Such a day is the sum of its parts so far, and such a month the sum of its days."""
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
        # They are written into statements, so nothing else may pass for one.
        days = [row for row in self.db.rows(_POSTING_DAYS) if _DAY.fullmatch(row[0])]
        return _Days(
            {day for day, first, _ in days if first <= self._position},
            {day for day, _, last in days if last > self._position},
        )

    @cached_property
    def _last_part(self) -> Mapping[str, Sequence[Record]]:
        """What the part that was not yet whole had added to the days that were under way."""
        bookings = self.db.rows(
            "SELECT position, size, posting_day FROM bookings WHERE position BETWEEN ? AND ?"
            " ORDER BY position",
            self._part,
            self._position,
        )
        unfinished = self._days.unfinished
        chosen = ((at, size) for at, size, day in bookings if day in unfinished)
        return totals_by_day_of(self._read(chosen), self._scratch())


def _months(days: Iterable[str]) -> set[str]:
    return {day[:7] for day in days}


def _listed(spans: Iterable[str]) -> str:
    return ", ".join(f"'{span}'" for span in sorted(spans)) or "''"
