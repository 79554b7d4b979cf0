"""Adds up what is bound for the totals tables, so that a long write changes each row once."""

from collections import defaultdict
from collections.abc import Sequence
from operator import add

from projections.store.database import Record, Writable
from projections.store.read_models import ReadModels

_MOST_ROWS_HELD = 20_000  # for each table


class Summing:
    """Stands for a database. Other writes pass straight on, but totals wait for `flush`."""

    def __init__(self, db: Writable, models: ReadModels) -> None:
        self._db, self._tables = db, models.totals_tables()
        self._held: dict[str, dict[Record, Record]] = defaultdict(dict)  # sums by table and key
        self.execute, self.execute_many = db.execute, db.execute_many

    def insert(self, table: str, records: Sequence[Record], on_conflict: str = "") -> None:
        totals = self._tables.get(table)
        if totals is None or on_conflict != totals.adding:
            self._db.insert(table, records, on_conflict)
            return
        held, width = self._held[table], len(totals.key)
        for record in records:
            key, sums = record[:width], record[width:]
            earlier = held.get(key)
            held[key] = tuple(map(add, earlier, sums)) if earlier else sums
        if len(held) >= _MOST_ROWS_HELD:
            self.flush()

    def flush(self) -> None:
        while self._held:
            table, held = self._held.popitem()
            records = [key + sums for key, sums in held.items()]
            self._db.insert(table, records, self._tables[table].adding)
