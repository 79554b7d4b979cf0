"""Holding the largest read models to a replay while it runs, so that it need not store them.

This only says whether all is the same. To say what differs, `verify` replays again and stores all.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import islice

from ledger.log.databases.connection import Connection
from projections.models import stored_tables
from projections.store.checking import in_log_order
from projections.store.database import Record, Writable


class Mismatch(Exception):
    """A stored read model is not what the replay gives, or cannot be read."""


class _Matcher:
    """Takes a replay's writes. It matches the rows of some tables, and passes the rest on."""

    def __init__(self, stored: dict[str, Iterator[Record]], scratch: Writable) -> None:
        self._stored, self._scratch = stored, scratch
        self.execute, self.execute_many = scratch.execute, scratch.execute_many

    def insert(self, table: str, records: Sequence[Record], on_conflict: str = "") -> None:
        if table not in self._stored:
            self._scratch.insert(table, records, on_conflict)
            return
        # The records are those of whole bookings, whose own rows are stored in no special order.
        due = set(records)
        if len(due) < len(records) or due != set(islice(self._stored[table], len(records))):
            raise Mismatch


def matchable_tables() -> dict[str, str]:
    """For each table that can be matched, the query for its stored rows."""
    return {table.name: query for table in stored_tables() if (query := in_log_order(table))}


@contextmanager
def matching(db: Connection, queries: Mapping[str, str], scratch: Writable) -> Iterator[Writable]:
    """Where to send the writes of a replay of the whole log. Raises Mismatch."""
    with ExitStack() as cleanup:
        stored: dict[str, Iterator[Record]] = {
            table: cleanup.enter_context(closing(_rows(db, query)))
            for table, query in queries.items()
        }
        yield _Matcher(stored, scratch)
        if any(next(rows, None) for rows in stored.values()):
            raise Mismatch


def _rows(db: Connection, query: str) -> Generator[Record, None, None]:
    try:
        yield from db.stream(query)
    except db.driver_error:
        raise Mismatch from None
