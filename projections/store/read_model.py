"""What a read model is: its tables, its version, and the folds that fill them from events.

A *fold* is a function that takes one event, and says which rows to add or change.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import add
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from domain.booking import Booking
from domain.events import Event
from projections.store.database import Database, Record, Writable, marks

_Row = TypeVar("_Row", bound=Record)
PART_EVENTS = 8192  # the most of the log that is read to give the totals at a past moment
# The grains of a totals table, finest first. So many of a day's characters name its span in each.
GRAINS = {"day": 10, "month": 7, "year": 4}
# For `near`, where a booking changes only the rows of its own entry, or of its own gaming day.
OF_NEW_ENTRIES = "entry IN (SELECT entry FROM bookings WHERE position > {after})"
OF_NEW_DAYS = "day IN (SELECT day FROM bookings WHERE position > {after})"
# Without the upper end, SQLite would read a whole table in the order of its key.
_OF_NEW_POSITIONS = f"position > {{after}} AND position <= {2**63 - 1}"
_MOST_VALUES_A_QUERY = 1000
_SQL_TYPES = {
    int: "BIGINT NOT NULL",
    str: "TEXT NOT NULL",
    int | None: "BIGINT",
    str | None: "TEXT",
}


class StoredTable(Generic[_Row]):
    """A table whose rows are only ever added. `row` is a NamedTuple of its columns.

    It needs a `position` column, which holds the position of the booking that added the row. A past
    moment is then read by leaving out the later rows.

    `touched` is a condition for the rows that bookings after position `{after}` can have changed.
    In a large table, `near` is a wider condition that an index can serve, so old rows are not read.
    """

    # The columns in which merged ids are read as one person, each with how it stores an id. Such a
    # column loses its index, so a search by player asks for `books.ids_of` in `books.as_logged`.
    players: Mapping[str, Callable[[str], str]] = MappingProxyType({})
    bookkeeping: tuple[str, ...] = ()  # columns that the folds do not supply

    def __init__(
        self,
        name: str,
        row: type[_Row],
        key: Sequence[str],
        *indexes: Sequence[str],
        touched: str = _OF_NEW_POSITIONS,
        near: str = "1 = 1",
    ) -> None:
        self.name = self.stored_as = name
        self.row: Any = row
        self.columns: tuple[str, ...] = tuple(row.__annotations__)
        self.key = self.primary_key = tuple(key)
        self.touched = f"{near} AND ({touched})"
        self.near = near
        self._indexes = indexes
        if type(self) is StoredTable and "position" not in self.columns:
            raise TypeError(f"{name} needs a position column, or else to be a RevisedTable")

    def naming_players(self, **columns: Callable[[str], str]) -> Self:
        self.players = columns
        return self

    def select(self, db: Database, condition: str, *parameters: object) -> list[_Row]:
        """`condition` may name no other table."""
        rows = db.over(self).rows(f"SELECT * FROM {self.name} WHERE {condition}", *parameters)
        return list(map(self.row._make, rows))

    def select_among(self, db: Database, column: str, values: Sequence[object]) -> list[_Row]:
        """The rows that have any of these values, however many values there are."""
        size = _MOST_VALUES_A_QUERY
        batches = (values[start : start + size] for start in range(0, len(values), size))
        return [
            row
            for some in batches
            for row in self.select(db, f"{column} IN ({marks(some)})", *some)
        ]

    def definition(self) -> Iterator[str]:
        """The statements that create it, as SQLite spells them."""
        types = self.row.__annotations__ | dict.fromkeys(self.bookkeeping, int)
        columns = "".join(f"{name} {_SQL_TYPES[kind]}, " for name, kind in types.items())
        if set(list(types)[: len(self.primary_key)]) != set(self.primary_key):
            # Unless the key comes first, SQLite 3.40's integrity check reports nulls that are not.
            columns = columns.replace(" NOT NULL", "")
        key = f"PRIMARY KEY ({', '.join(self.primary_key)})"
        yield f"CREATE TABLE {self.stored_as} ({columns}{key}) WITHOUT ROWID;"
        for index in self._indexes:
            name = f"{self.name}_by_{'_'.join(index)}"
            yield f"CREATE INDEX {name} ON {self.stored_as} ({', '.join(index)});"


class RevisedTable(StoredTable[_Row]):
    """A table whose rows change. Every version is kept, so that a past moment can be read.

    `since` is the position of the booking that wrote a version. `until` is the position of the
    booking that replaced it, or 0 for the current version. Queries read a view of the current
    versions, which has the table's own name.
    """

    bookkeeping = ("since", "until")

    def __init__(
        self,
        name: str,
        row: type[_Row],
        key: Sequence[str],
        *indexes: Sequence[str],
        near: str = "1 = 1",
    ) -> None:
        touched = "since > {after} OR until > {after}"
        super().__init__(name, row, key, *indexes, touched=touched, near=near)
        self.stored_as = f"{name}_versions"
        self.primary_key = (*key, "until")

    def definition(self) -> Iterator[str]:
        yield from super().definition()
        standing = f"SELECT {', '.join(self.columns)} FROM {self.stored_as} WHERE until = 0"
        yield f"CREATE VIEW {self.name} AS {standing};"


class TotalsTable(StoredTable[_Row]):
    """Sums by posting day, by month and by year, so that a long period reads few rows.

    Its key starts with `grain`, and `span`: 2026-03-01, 2026-03 or 2026. A fourth grain, part, has
    what each stretch of the log added to a day, from which a past day is summed.
    """

    def __init__(
        self, name: str, row: type[_Row], subject: Sequence[str], *indexes: Sequence[str]
    ) -> None:
        days = "SELECT posting_day FROM bookings WHERE position > {after}"
        key = ("grain", "span", *subject)
        touched = (
            f"grain = 'day' AND span IN ({days})"
            f" OR grain = 'part' AND SUBSTR(span, 1, 10) IN ({days})"
            f" AND span > (SELECT MIN(posting_day || '') FROM ({days}) AS days)"
        )
        # PostgreSQL finds no index for the OR above, so it is given a range too.
        first = f"SELECT MIN(posting_day || '') FROM ({days}) AS days"
        near = f"grain IN ('day', 'part') AND span BETWEEN ({first}) AND '9999-99'"
        super().__init__(name, row, key, *indexes, touched=touched, near=near)
        self.sums = self.columns[len(key) :]
        self.adding = _adding(self, self.sums)

    def add(self, db: Writable, part: int, by_day: Mapping[Record, Sequence[int]]) -> None:
        """`by_day` has the sums to add for each (day, *subject)."""
        totals: dict[Record, Sequence[int]] = {}
        for key, sums in by_day.items():
            day, subject = key[0], key[1:]
            totals["part", part_span(day, part), *subject] = sums
            for grain, length in GRAINS.items():
                earlier = totals.get(whole := (grain, day[:length], *subject))
                totals[whole] = [*map(add, earlier, sums)] if earlier else sums
        if totals:
            db.insert(self.name, [(*key, *sums) for key, sums in totals.items()], self.adding)


def part_of(position: int) -> int:
    """A part of the log is known by the position at which it starts."""
    return position - position % PART_EVENTS


def part_span(day: str, part: int) -> str:
    return f"{day} {part:012d}"


def _adding(table: StoredTable[Any], columns: Sequence[str]) -> str:
    """The clause that adds these columns of a new row to the row that already has its key."""
    changes = [f"{name} = {table.stored_as}.{name} + excluded.{name}" for name in columns]
    changes += (f"{name} = excluded.{name}" for name in table.bookkeeping)
    return f"ON CONFLICT ({', '.join(table.primary_key)}) DO UPDATE SET {', '.join(changes)}"


class Changes:
    """What folds do to their tables, held back in order so that it reaches the database in bulk."""

    def __init__(self) -> None:
        self.position = 0  # of the booking that is being folded
        self._batches: dict[str, list[tuple[str | None, list[Record]]]] = defaultdict(list)

    def insert(self, table: StoredTable[_Row], *rows: _Row) -> None:
        versions = [(*row, self.position, 0) for row in rows] if table.bookkeeping else rows
        self._batch(table, None).extend(versions)

    def update(
        self, table: RevisedTable[Any], assignments: str, *values: object, **where: object
    ) -> None:
        """Such as `update(ENTRIES, "status = ?", "reversed", entry=entry)`."""
        rows = self._keep_old_versions(table, where)
        statement = f"UPDATE {table.stored_as} SET {assignments}, since = ? WHERE {rows}"
        self._batch(table, statement).append((*values, self.position, *where.values()))

    def delete(self, table: RevisedTable[Any], **where: object) -> None:
        rows = self._keep_old_versions(table, where)
        self._batch(table, f"DELETE FROM {table.stored_as} WHERE {rows}").append((*where.values(),))

    def add(self, table: RevisedTable[_Row], row: _Row, *columns: str) -> None:
        """Insert the row, or else add these of its columns to the row that has its key."""
        self._keep_old_versions(table, {name: getattr(row, name) for name in table.key})
        version = *row, self.position, 0
        insertion = f"INSERT INTO {table.stored_as} VALUES ({marks(version)})"
        self._batch(table, f"{insertion} {_adding(table, columns)}").append(version)

    def flush(self, db: Writable, only: StoredTable[Any] | None = None) -> None:
        for table in [only.stored_as] if only else list(self._batches):
            for statement, records in self._batches.pop(table, ()):
                if statement:
                    db.execute_many(statement, records)
                elif records:
                    db.insert(table, records)

    def _keep_old_versions(self, table: RevisedTable[Any], where: Mapping[str, object]) -> str:
        """Copy the rows that are about to change. Returns a condition that selects them."""
        rows = "".join(f"{column} = ? AND " for column in where) + "until = 0"
        statement = (
            f"INSERT INTO {table.stored_as} SELECT {', '.join(table.columns)}, since, ?"
            f" FROM {table.stored_as} WHERE {rows} AND since < ?"
        )
        self._batch(table, statement).append((self.position, *where.values(), self.position))
        return rows

    def _batch(self, table: StoredTable[Any], statement: str | None) -> list[Record]:
        batches = self._batches[table.stored_as]
        if not batches or batches[-1][0] != statement:
            batches.append((statement, []))
        return batches[-1][1]


class Tally(Protocol):
    """A fold that sums many bookings in memory before it adds them to TotalsTables."""

    def add(self, booking: Booking) -> None: ...

    def flush(self, db: Writable, part: int) -> None:
        """`part` is that of the log in which all of those bookings began."""


Fold = Callable[[Any, Booking, Changes], None]  # given an event and its booking; it never queries
Folds = Mapping[type[Event], Fold]  # a type's fold takes its subclasses too


class ReadModel(NamedTuple):
    name: str
    version: int  # raise it when a fold changes, and every ledger rebuilds itself
    tables: Sequence[StoredTable[Any]]
    folds: Folds = MappingProxyType({})
    tally: Callable[[], Tally] | None = None
