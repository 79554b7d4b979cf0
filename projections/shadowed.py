"""Running a statement as it is written, with tables that it names standing for other rows."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from projections.models import stored_tables
from projections.store.database import Database, Record
from projections.store.read_model import StoredTable

_TABLE_NAMED = re.compile(r"(?:\bFROM|\bJOIN|,)\s*(\w+)", re.IGNORECASE)
_WITH = re.compile(r"\s*WITH(\s+RECURSIVE)?\s", re.IGNORECASE)
Placed = tuple[Database, Sequence[Any]]  # where to ask, and the statement and parameters to give


class Shadow(NamedTuple):
    select: str
    parameters: Sequence[object] = ()


class Shadowed:
    """A Database that only reads. By itself it shadows nothing."""

    def __init__(self, db: Database, dialect: str) -> None:
        self.db = db
        self.dialect = dialect
        self._tables = {table.name: table for table in stored_tables()}

    def shadow(self, table: StoredTable[Any], asked: Sequence[object]) -> Shadow | None:
        """`asked` is the statement and its parameters."""
        return None

    def over(self, *tables: Any) -> Database:
        return self

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        db, asked = self.placed(statement, *parameters)
        return db.rows(*asked)

    def value(self, statement: str, *parameters: object) -> Any:
        db, asked = self.placed(statement, *parameters)
        return db.value(*asked)

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        db, asked = self.placed(statement, *parameters)
        return db.stream(*asked)

    def execute(self, *_: Any, **__: Any) -> None:
        raise TypeError("these books can only be read")

    execute_many = insert = execute

    @cached_property
    def schema(self) -> str:
        """By which a shadow reaches the table that it hides."""
        is_sqlite = self.dialect == "sqlite"
        return "main" if is_sqlite else self.db.value("SELECT quote_ident(current_schema())")

    def tables_in(self, statement: str) -> list[StoredTable[Any]]:
        names = self._tables.keys() & set(_TABLE_NAMED.findall(statement.lower()))
        return [self._tables[name] for name in sorted(names)]

    def placed(self, *asked: Any) -> Placed:
        statement, *parameters = asked
        clauses: list[str] = []
        before: list[object] = []
        for table in self.tables_in(statement):
            if shadow := self.shadow(table, asked):
                columns = ", ".join(table.columns)
                clauses.append(f"{table.name} ({columns}) AS NOT MATERIALIZED ({shadow.select})")
                before += shadow.parameters
        if not clauses:
            return self.db, asked
        own = _WITH.match(statement)
        start, rest = (own[0], f", {statement[own.end() :]}") if own else ("WITH ", f" {statement}")
        return self.db, (f"{start}{', '.join(clauses)}{rest}", *before, *parameters)
