"""The read models as one reader should see them: at a moment, and with merged ids as one person.

A query names its tables with `over`, and the view puts a definition of each in front of the
statement. The moment and the merged ids are that definition's parameters. The statement itself is
never searched or changed.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, NoReturn, Protocol

from projections.store.database import Database, Readable, Record
from projections.store.read_model import StoredTable

_JSON_PAIRS = {"sqlite": "json_each(?)", "postgresql": "jsonb_each_text(CAST(? AS JSONB))"}


class Rows(NamedTuple):
    """The rows that stand for a table."""

    select: str
    parameters: Sequence[object] = ()


class Moment(Protocol):
    """An earlier position in the log."""

    def rows_of(self, table: StoredTable[Any], schema: str) -> Rows: ...

    def copy_of(self, table: StoredTable[Any], view: "View") -> Readable | None:
        """A quicker place to read this table, if there is one."""


class View:
    """A Database that only reads, and only through `over`."""

    def __init__(
        self,
        db: Database,
        dialect: str,
        moment: Moment | None = None,
        people_by_alias: Mapping[str, str] | None = None,
    ) -> None:
        self._db = db
        self._dialect = dialect
        self._moment = moment
        self._people_by_alias = people_by_alias or {}

    def over(self, *tables: StoredTable[Any]) -> Readable:
        is_merged = self._people_by_alias and any(table.players for table in tables)
        if self._moment and len(tables) == 1 and not is_merged:
            return self._moment.copy_of(tables[0], self) or self.defining(*tables)
        return self.defining(*tables)

    def defining(self, *tables: StoredTable[Any]) -> Readable:
        clauses: list[str] = []
        parameters: list[object] = []
        for table in dict.fromkeys(tables):
            if rows := self._rows_of(table):
                columns = ", ".join(table.columns)
                clauses.append(f"{table.name} ({columns}) AS NOT MATERIALIZED ({rows.select})")
                parameters += rows.parameters
        stored = self._db.over(*tables)
        return _Defined(stored, f"WITH {', '.join(clauses)} ", parameters) if clauses else stored

    def rows(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("these books can only be read, by a query that names its tables")

    value = stream = execute = execute_many = insert = rows

    def _rows_of(self, table: StoredTable[Any]) -> Rows | None:
        """None if the stored table will do as it is."""
        held = self._moment.rows_of(table, self._schema) if self._moment else None
        if not (self._people_by_alias and table.players):
            return held
        held = held or Rows(f"SELECT * FROM {self._schema}.{table.name}")
        columns, pairs = list(table.columns), _JSON_PAIRS[self._dialect]
        parameters: list[object] = []
        for index, column in enumerate(table.columns):
            if column in table.players:
                # The first test is hashed, so only the rows of merged ids pay for the search.
                columns[index] = (
                    f"CASE WHEN {column} IN (SELECT key FROM {pairs})"
                    f" THEN (SELECT value FROM {pairs} WHERE key = {column}) ELSE {column} END"
                )
                parameters += [self._merges_as_json(table.players[column])] * 2
        # Not a WITH of its own, through which PostgreSQL would use no index for a join.
        select = f"SELECT {', '.join(columns)} FROM ({held.select}) AS held"
        return Rows(select, [*parameters, *held.parameters])

    def _merges_as_json(self, as_stored: Callable[[str], str]) -> str:
        merges = self._people_by_alias.items()
        return json.dumps({as_stored(alias): as_stored(person) for alias, person in merges})

    @cached_property
    def _schema(self) -> str:
        """The ledger's schema.

        A WITH clause hides the table of its name, unless that is qualified.
        """
        is_sqlite = self._dialect == "sqlite"
        return (
            "main" if is_sqlite else self._db.over().value("SELECT quote_ident(current_schema())")
        )


class _Defined(NamedTuple):
    db: Readable
    definitions: str
    parameters: Sequence[object]

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        return self.db.rows(self.definitions + statement, *self.parameters, *parameters)

    def value(self, statement: str, *parameters: object) -> Any:
        return self.db.value(self.definitions + statement, *self.parameters, *parameters)

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        return self.db.stream(self.definitions + statement, *self.parameters, *parameters)
