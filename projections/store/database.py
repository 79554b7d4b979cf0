"""What read models need from a database."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

Record = tuple[Any, ...]


class Writable(Protocol):
    """All that a fold needs. Statements mark parameters with `?` and run on both databases."""

    def execute(self, statement: str, *parameters: object) -> None: ...

    def execute_many(self, statement: str, records: Sequence[Record]) -> None: ...

    def insert(self, table: str, records: Sequence[Record], on_conflict: str = "") -> None:
        """Whole rows, by the database's fastest route.

        With an ON CONFLICT clause, they hold only text and integers. No row is updated twice.
        """


class Readable(Protocol):
    def rows(self, statement: str, *parameters: object) -> list[Record]: ...

    def value(self, statement: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        """Rows in bounded memory."""


class Database(Readable, Writable, Protocol):
    """An open transaction, or a `View` of one."""

    def over(self, *tables: Any) -> Readable:
        """Where to run a query that reads these read-model tables, and no others.

        A query must name them all, so that it can be answered for a past moment.
        """
        return self


def marks(values: Sequence[object]) -> str:
    """The parameter marks for `IN (…)` or `VALUES (…)`."""
    return ",".join("?" * len(values)) or "NULL"
