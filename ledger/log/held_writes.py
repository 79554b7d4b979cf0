"""Writes to the read models, which a worker process collects for the main process to make."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from msgspec import msgpack

from projections.store.database import Record, Writable

# Whether it is `insert`, the table or else the statement, and the records. Those are MessagePack,
# which passes between processes several times faster than a pickle.
Write = tuple[bool, str, bytes]
_RECORDS = msgpack.Decoder(list[Record])


class HeldWrites:
    def __init__(self) -> None:
        self._writes: list[Write] = []

    def execute(self, statement: str, *parameters: object) -> None:
        self.execute_many(statement, [parameters])

    def execute_many(self, statement: str, records: Sequence[Record]) -> None:
        self._writes.append((False, statement, msgpack.encode(records)))

    def insert(self, table: str, records: Sequence[Record]) -> None:
        self._writes.append((True, table, msgpack.encode(records)))

    def explaining(self) -> AbstractContextManager[None]:
        return nullcontext()

    def take(self) -> list[Write]:
        writes, self._writes = self._writes, []
        return writes


def make_writes(writes: Iterable[Write], db: Writable) -> None:
    for is_insert, where, records in writes:
        (db.insert if is_insert else db.execute_many)(where, _RECORDS.decode(records))
