"""Comparing the stored read models, row by row, with those of a replay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from domain.problems import Damaged, Problem
from ledger.log.connection import Connection
from ledger.log.log import Log
from ledger.log.schema import missing_read_models
from projections.models import stored_tables
from projections.store.database import Record
from projections.store.read_model import RevisedTable, StoredTable, TotalsTable

_REBUILD = "The log itself is whole, so this mends it: pitledger rebuild"
_REMAKE = "The log itself is whole. Drop that view, then run: pitledger rebuild"


def compare_read_models(log: Log, scratch: Connection, after: int) -> list[Problem]:
    """The first difference in each read model: in all of it, or in what is new after a position.

    Format 1 kept no earlier versions and fewer columns, so there only what it has is compared.
    """
    db = log.db
    problems: list[Problem] = []
    if db.rows("SELECT position FROM projected") != [(log.head.position,)]:
        problems.append(
            Problem("the read model projected differs from the log in where it ends", _REBUILD)
        )
    for table in stored_tables():
        name, columns, key = table.stored_as, table.columns + table.bookkeeping, table.primary_key
        if log.head.format_version == 1:
            name, key, stored = table.name, table.key, _columns_of(db, table.name)
            columns = tuple(column for column in table.columns if column in stored)
            key = tuple(column for column in key if column in stored)
        if not columns:
            continue
        scope = table.touched.format(after=after) if after else "1 = 1"
        if log.head.format_version == 1 and isinstance(table, TotalsTable):
            scope = "grain <> 'part'"
        statement = f"SELECT {_of(columns)} FROM {name} WHERE {scope} ORDER BY {_of(key)}"
        try:
            with db.explaining():
                fault = _difference(scratch.stream(statement), db.stream(statement), columns, key)
                if after and not fault and isinstance(table, TotalsTable):
                    fault = _month_difference(db, table, after)
        except Damaged as error:
            cause = f"the read model {table.name} cannot be read: {error.problems[0].cause}"
            mend = f"The log itself is whole. Drop the table {name}, then run: pitledger rebuild"
            # PostgreSQL answers nothing more in a transaction that has met an error.
            return [*problems, Problem(cause, mend)]
        if fault:
            problems.append(
                Problem(f"the read model {table.name} differs from the log {fault}", _REBUILD)
            )
        elif name != table.name and not after and (fault := _view_difference(db, scratch, table)):
            problems.append(Problem(f"the view {table.name} differs from the log {fault}", _REMAKE))
    return problems


def _view_difference(db: Connection, scratch: Connection, table: StoredTable[Any]) -> str | None:
    """Reports read the view, so a redefined one would show what its table does not hold."""
    statement = f"SELECT * FROM {table.name} ORDER BY {_of(table.key)}"
    return _difference(scratch.stream(statement), db.stream(statement), table.columns, table.key)


def _columns_of(db: Connection, table: str) -> set[str]:
    statement = {
        "sqlite": "SELECT name FROM pragma_table_info(?)",
        "postgresql": "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?)",
    }
    return {name for (name,) in db.rows(statement[db.dialect], table)}


def require_read_models(db: Connection) -> None:
    if missing := missing_read_models(db):
        raise Damaged(*(Problem(f"the read model {name} is gone", _REBUILD) for name in missing))


def background_of(db: Connection, after: int) -> Iterator[Record]:
    """(position, size) of the older bookings that a replay needs to give the touched rows."""
    # Each earlier version of a row that a new booking revised, such as a close that it reopened.
    revised = (
        f"position IN (SELECT since FROM {table.stored_as} WHERE ({_of(table.key)}) IN"
        f" (SELECT {_of(table.key)} FROM {table.stored_as} WHERE until > {after}))"
        for table in stored_tables()
        if isinstance(table, RevisedTable)
    )
    conditions = (
        *revised,
        f"posting_day IN ({_new('posting_day', after)})",
        f"entry IN ({_new('entry', after)})",
        f"position = (SELECT MAX(position) FROM bookings WHERE position <= {after})",
        "entry = 'casino'",
        *(f"entry > '{kind}/' AND entry < '{kind}0'" for kind in ("table", "retirement")),
    )
    # `+ 0` keeps the planner on each condition's own index, off the range of all old positions.
    old = f"FROM bookings WHERE position + 0 <= {after} AND"
    entries = " UNION ".join(f"SELECT entry {old} {condition}" for condition in conditions)
    # Each entry whole, since a booking makes no sense without those before it.
    return db.stream(f"SELECT position, size {old} entry IN ({entries}) ORDER BY position + 0")


def _new(columns: str, after: int) -> str:
    return f"SELECT {columns} FROM bookings WHERE position > {after:d}"


def _month_difference(db: Connection, table: TotalsTable[Any], after: int) -> str | None:
    """A touched month holds days that were not replayed, so it is held to the sum of its days."""
    subject = _of(table.key[2:])
    sums = _of(f"SUM({column})" for column in table.sums)
    for (month,) in db.rows(_new("DISTINCT SUBSTR(posting_day, 1, 7)", after)):
        summed = db.rows(
            f"SELECT {subject}, {sums} FROM {table.name} WHERE grain = 'day'"
            f" AND span BETWEEN ? AND ? GROUP BY {subject} ORDER BY {subject}",
            f"{month}-01",
            f"{month}-31",
        )
        statement = (
            f"SELECT * FROM {table.name} WHERE grain = 'month' AND span = ? ORDER BY {subject}"
        )
        due = (("month", month, *row) for row in summed)
        if fault := _difference(due, db.rows(statement, month), table.columns, table.key):
            return fault
    return None


def _difference(
    due: Iterable[Record], stored: Iterable[Record], columns: Sequence[str], key: Sequence[str]
) -> str | None:
    for wanted, found in zip_longest(due, stored, fillvalue=()):
        if wanted != found:
            replayed, kept = (dict(zip(columns, row, strict=False)) for row in (wanted, found))
            return _described(replayed, kept, key)
    return None


def _described(
    wanted: Mapping[str, object], found: Mapping[str, object], key: Sequence[str]
) -> str:
    due_key, stored_key = ([row.get(name) for name in key] for row in (wanted, found))
    if due_key == stored_key:
        name = next(name for name in wanted if wanted[name] != found[name])
        return f"at {_where(wanted, key)}: {name} is {found[name]!r} and should be {wanted[name]!r}"
    is_comparable = [*map(type, due_key)] == [*map(type, stored_key)]
    if not found or (is_comparable and due_key < stored_key):
        return f"at {_where(wanted, key)}: the row is missing"
    return f"at {_where(found, key)}: the row should not be there"


def _where(row: Mapping[str, object], key: Sequence[str]) -> str:
    names = dict.fromkeys(name for name in ("position", "entry", *key) if name in row)
    return _of(f"{name.removesuffix('_name')} {row[name]}" for name in names)


def _of(parts: Iterable[str]) -> str:
    return ", ".join(parts)
