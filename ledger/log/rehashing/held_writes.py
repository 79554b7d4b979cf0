"""Writes to the read models, which a worker process collects for the main process to make."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from msgspec import msgpack

from projections.store.database import Record, Writable

# The table or else the statement, the records, and an insert's ON CONFLICT clause or else None. The
# records are MessagePack, which passes between processes several times faster than a pickle.
Write = tuple[str, bytes, str | None]
_RECORDS = msgpack.Decoder(list[Record])


class HeldWrites:
    def __init__(self) -> None:
        self._writes: list[Write] = []

    def execute(self, statement: str, *parameters: object) -> None:
        self.execute_many(statement, [parameters])

    def execute_many(self, statement: str, records: Sequence[Record]) -> None:
        self._writes.append((statement, msgpack.encode(records), None))

    def insert(self, table: str, records: Sequence[Record], on_conflict: str = "") -> None:
        self._writes.append((table, msgpack.encode(records), on_conflict))

    def explaining(self) -> AbstractContextManager[None]:
        return nullcontext()

    def take(self) -> list[Write]:
        writes, self._writes = self._writes, []
        return writes


def make_writes(writes: Iterable[Write], db: Writable) -> None:
    for where, packed, on_conflict in writes:
        if on_conflict is None:
            db.execute_many(where, _RECORDS.decode(packed))
        else:
            db.insert(where, _RECORDS.decode(packed), on_conflict)
