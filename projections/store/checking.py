"""The queries with which `verify` compares the stored read models with a replay of the log."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from projections.store.database import Database, Record
from projections.store.read_model import GRAINS, RevisedTable, StoredTable, TotalsTable


class Comparison(NamedTuple):
    """Which rows and columns of one table or view to compare."""

    name: str
    columns: Sequence[str]
    key: Sequence[str]
    condition: str = "1 = 1"

    def rows(self, db: Database) -> Iterator[Record]:
        return db.stream(
            f"SELECT {', '.join(self.columns)} FROM {self.name} WHERE {self.condition}"
            f" ORDER BY {', '.join(self.key)}"
        )


def stored_rows(table: StoredTable[Any], after: int) -> Comparison:
    """Every version of every row, or only those that the bookings after a position can change."""
    whole = Comparison(table.stored_as, table.columns + table.bookkeeping, table.primary_key)
    return whole._replace(condition=table.touched.format(after=after)) if after else whole


def in_log_order(table: StoredTable[Any]) -> str | None:
    """A query for a table's rows in the order of a replay, if no two bookings can share a row."""
    if type(table) is not StoredTable or "position" not in table.key:
        return None
    return f"SELECT {', '.join(table.columns)} FROM {table.name} ORDER BY position"


def format_2_rows(table: StoredTable[Any], stored_columns: set[str]) -> Comparison:
    """Format 2 lacks the tables and columns that were added since, and the totals by year."""
    whole = stored_rows(table, 0)
    if isinstance(table, TotalsTable):
        whole = whole._replace(condition="grain <> 'year'")
    return whole._replace(columns=[name for name in whole.columns if name in stored_columns])


def format_1_rows(table: StoredTable[Any], stored_columns: set[str]) -> Comparison:
    """Format 1 had fewer columns, no earlier versions of a row, and no totals by part or year."""
    columns, key = (
        [name for name in names if name in stored_columns] for names in (table.columns, table.key)
    )
    whole = Comparison(table.name, columns, key)
    is_totals = isinstance(table, TotalsTable)
    return whole._replace(condition="grain IN ('day', 'month')") if is_totals else whole


def background_of(db: Database, tables: Iterable[StoredTable[Any]], after: int) -> Iterator[Record]:
    """The older bookings that `verify` must replay before it can check those after `after`.

    Each is given as (position, size).
    """
    # Each earlier version of a row that a new booking revised, such as a close that it reopened.
    revised = (
        f"position IN (SELECT since FROM {table.stored_as} WHERE ({', '.join(table.key)}) IN"
        f" (SELECT {', '.join(table.key)} FROM {table.stored_as}"
        f" WHERE {table.near.format(after=after)} AND until > {after}))"
        for table in tables
        if isinstance(table, RevisedTable)
    )
    conditions = (
        *revised,
        f"posting_day IN ({_of_new_bookings('posting_day', after)})",
        f"entry IN ({_of_new_bookings('entry', after)})",
        f"position = (SELECT MAX(position) FROM bookings WHERE position <= {after})",
        "entry = 'casino'",
        *(f"entry > '{kind}/' AND entry < '{kind}0'" for kind in ("table", "retirement")),
    )
    # `+ 0` keeps the planner on each condition's own index, off the range of all old positions.
    old = f"FROM bookings WHERE position + 0 <= {after} AND"
    entries = " UNION ".join(f"SELECT entry {old} {condition}" for condition in conditions)
    # Each entry is taken whole, since a booking makes no sense without the entry's earlier ones.
    return db.stream(f"SELECT position, size {old} entry IN ({entries}) ORDER BY position + 0")


def touched_spans(
    db: Database, table: TotalsTable[Any], after: int
) -> Iterator[tuple[list[Record], list[Record]]]:
    """For each month and year with a new booking: its rows as they should be, and as stored.

    A month should be the sum of its days, and a year the sum of its months.
    """
    subject = ", ".join(table.key[2:])
    sums = ", ".join(f"SUM({column})" for column in table.sums)
    stored = f"SELECT * FROM {table.name} WHERE grain = ? AND span = ? ORDER BY {subject}"
    summed = (
        f"SELECT {subject}, {sums} FROM {table.name} WHERE grain = ? AND span BETWEEN ? AND ?"
        f" GROUP BY {subject} ORDER BY {subject}"
    )
    for finer, grain in pairwise(GRAINS):
        touched = _of_new_bookings(f"DISTINCT SUBSTR(posting_day, 1, {GRAINS[grain]})", after)
        for (span,) in db.rows(touched):
            due = db.rows(summed, finer, f"{span}-01", f"{span}-31")
            yield [(grain, span, *row) for row in due], db.rows(stored, grain, span)


def _of_new_bookings(columns: str, after: int) -> str:
    return f"SELECT {columns} FROM bookings WHERE position > {after:d}"
