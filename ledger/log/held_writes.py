"""Writes to read models, noted in one process to be made in another."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from projections.database import Record, Writable

Write = tuple[str, Record]  # the name of a method of Writable, and its arguments


class HeldWrites:
    def __init__(self) -> None:
        self._writes: list[Write] = []

    def __bool__(self) -> bool:
        return bool(self._writes)

    def execute(self, statement: str, *parameters: object) -> None:
        self._writes.append(("execute", (statement, *parameters)))

    def execute_many(self, statement: str, records: Sequence[Record]) -> None:
        self._writes.append(("execute_many", (statement, _plain(records))))

    def insert(self, table: str, records: Sequence[Record]) -> None:
        self._writes.append(("insert", (table, _plain(records))))

    def explaining(self) -> AbstractContextManager[None]:
        return nullcontext()

    def take(self) -> list[Write]:
        writes, self._writes = self._writes, []
        return writes


def _plain(records: Sequence[Record]) -> list[Record]:
    return list(map(tuple, records))  # a named tuple takes many times as long to pickle


def make_writes(writes: Iterable[Write], db: Writable) -> None:
    for method, arguments in writes:
        getattr(db, method)(*arguments)
