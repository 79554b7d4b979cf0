"""Comparing the stored read models, row by row, with those of a replay."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from domain.problems import Damaged, Problem
from domain.steps import step, words
from ledger.log.databases.connection import Connection
from ledger.log.databases.schema import FORMAT_VERSION, missing_read_models, projected
from ledger.log.log import Log
from ledger.log.searches import column_names, is_same_view
from projections.models import stored_tables
from projections.store import checking
from projections.store.database import Record
from projections.store.read_model import TotalsTable

REBUILD = words("The log itself is whole, so this mends it: ", step("rebuild"))


def compare_read_models(
    log: Log, scratch: Connection, after: int, matched: Iterable[str]
) -> list[Problem]:
    """The first difference in each read model: in all of it, or in what is new after a position.

    Those that were `matched` during the replay are not in `scratch`.
    """
    db = log.db
    problems: list[Problem] = []
    if [position for _, position in projected(db)] != [log.head.position]:
        cause = "the read model projected differs from the log in where it ends"
        problems.append(Problem(cause, REBUILD))
    left_out = {*matched, *reshaped_read_models(log)}
    for table in (table for table in stored_tables() if table.name not in left_out):
        stored = checking.stored_rows(table, after)
        if log.head.format_version == 1:
            stored = checking.format_1_rows(table, column_names(db, table.name))
        elif log.head.format_version == 2:
            stored = checking.format_2_rows(table, column_names(db, table.stored_as))
        if not stored.columns:
            continue
        try:
            with db.explaining():
                fault = _first_difference(stored, scratch, db)
                if after and not fault and isinstance(table, TotalsTable):
                    fault = _span_difference(db, table, after)
        except Damaged as error:
            cause = f"the read model {table.name} cannot be read: {error.problems[0].cause}"
            # PostgreSQL answers nothing more in a transaction that has met an error.
            return [*problems, Problem(cause, _drop_and_rebuild(f"the table {stored.name}"))]
        if fault:
            cause = f"the read model {table.name} differs from the log {fault}"
            problems.append(Problem(cause, REBUILD))
        elif stored.name != table.name and not (after or is_same_view(table.name, db, scratch)):
            # Reports read the view, so a redefined one would show what its table does not hold.
            shown = [name for name in table.columns if name in stored.columns]
            view = checking.Comparison(table.name, shown, table.key)
            if fault := _first_difference(view, scratch, db):
                cause = f"the view {table.name} differs from the log {fault}"
                problems.append(Problem(cause, _drop_and_rebuild("that view")))
    return problems


def reshaped_read_models(log: Log) -> list[str]:
    """The read models that an older format stored with other columns. They cannot be compared."""
    tables = stored_tables() if log.head.format_version < FORMAT_VERSION else ()
    return [table.name for table in tables if column_names(log.db, table.name) - {*table.columns}]


def require_read_models(db: Connection) -> None:
    if missing := missing_read_models(db):
        raise Damaged(*(Problem(f"the read model {name} is gone", REBUILD) for name in missing))


def _drop_and_rebuild(what: str) -> str:
    return words(f"The log itself is whole. Drop {what}, then run: ", step("rebuild"))


def _first_difference(part: checking.Comparison, scratch: Connection, db: Connection) -> str | None:
    return _difference(part.rows(scratch), part.rows(db), part.columns, part.key)


def _span_difference(db: Connection, table: TotalsTable[Any], after: int) -> str | None:
    """A touched month or year holds days that were not replayed, so it is held to their sum."""
    for summed, stored in checking.touched_spans(db, table, after):
        if fault := _difference(summed, stored, table.columns, table.key):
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
    return ", ".join(f"{name.removesuffix('_name')} {row[name]}" for name in names)
