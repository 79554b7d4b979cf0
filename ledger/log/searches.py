"""Searches of the log and its database that verification needs."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from domain.booking import Booking
from ledger.log.databases.connection import Connection
from ledger.log.databases.schema import scripts
from ledger.log.log import EVENTS_TABLE, Log
from projections.store.database import marks

_POSITIONS_A_QUERY = 200_000
_TRIGGERS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')"
    " AND tgrelid IN (to_regclass('pitledger_events'), to_regclass('tree_nodes'))",
}
_COLUMNS = {
    "sqlite": "SELECT name FROM pragma_table_info(?)",
    "postgresql": (
        "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?)"
        " AND attnum > 0 AND NOT attisdropped"  # not the system's own, such as xmin
    ),
}


def first_position_of_kind(log: Log, kind: str) -> int | None:
    """Where the first entry of this kind was booked."""
    first: int | None = log.db.value(
        f"SELECT MIN(notification_id + 0) FROM {EVENTS_TABLE}"
        " WHERE originator_id >= ? AND originator_id < ? AND topic LIKE 'Entry%'",
        kind,
        f"{kind}0",
    )
    return first


def unusual_bookings(
    log: Log, after: int, usual_kinds: Sequence[str], unusual_topics: Sequence[str]
) -> Iterator[Booking]:
    """The bookings after a position, in order, leaving out the usual ones.

    A usual booking is the first of an entry of a usual kind, and holds no unusual topic.
    """
    patterns = [f"{kind}/%" for kind in usual_kinds]
    is_usual_kind = " OR ".join("originator_id LIKE ?" for _ in patterns)
    unusual = (
        f"SELECT notification_id FROM {EVENTS_TABLE}"
        " WHERE notification_id > ? AND notification_id <= ?"
        f" AND (topic IN ({marks(unusual_topics)}) OR substr(topic, 1, 5) = 'Entry'"
        f" AND NOT (originator_version = 1 AND topic = 'EntryBooked/1' AND ({is_usual_kind})))"
        " ORDER BY 1"
    )
    its_heading = (
        f"SELECT notification_id FROM {EVENTS_TABLE}"
        " WHERE notification_id <= ? AND substr(topic, 1, 5) = 'Entry' ORDER BY 1 DESC LIMIT 1"
    )
    reached = after
    for low in range(after, log.position, _POSITIONS_A_QUERY):
        high = low + _POSITIONS_A_QUERY
        for (position,) in log.db.rows(unusual, low, high, *unusual_topics, *patterns):
            if position > reached:
                booking = log.booking_at(log.db.value(its_heading, position))
                reached = booking.last_position
                yield booking


def missing_triggers(db: Connection) -> tuple[list[str], str]:
    """The triggers that should keep the log from being edited and do not, and their script."""
    [script] = scripts("*/*_append_only.*", db.dialect)
    due = re.findall(r"CREATE TRIGGER (\w+)", script.read_text(encoding="utf-8"))
    present = {name for (name,) in db.rows(_TRIGGERS[db.dialect])}
    return [name for name in due if name not in present], f"sql/{script.parent.name}/{script.name}"


def column_names(db: Connection, table: str) -> set[str]:
    return {name for (name,) in db.rows(_COLUMNS[db.dialect], table)}


def is_same_view(view: str, db: Connection, scratch: Connection) -> bool:
    """Whether both define it in the very same words. Only SQLite keeps the words."""
    query = "SELECT sql FROM sqlite_master WHERE name = ?"
    return db.dialect == "sqlite" and db.rows(query, view) == scratch.rows(query, view)


def index_faults(db: Connection, tables: Container[str]) -> Iterator[tuple[str, str]]:
    """Those of these tables that SQLite finds at odds with an index, each with its first complaint.

    PostgreSQL has no such check without an extension.
    """
    indexed = "SELECT DISTINCT LOWER(tbl_name) FROM sqlite_master WHERE type = 'index' ORDER BY 1"
    for (table,) in db.rows(indexed) if db.dialect == "sqlite" else ():
        if table in tables and (answer := db.value(f"PRAGMA integrity_check({table})")) != "ok":
            yield table, " ".join(answer.split())


def drop_indexes(scratch: Connection) -> None:
    """For a scratch copy that is only read in key order. Indexes would double its cost."""
    for (index,) in scratch.rows("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE INDEX%'"):
        scratch.execute(f"DROP INDEX {index}")


class StreamEnds:
    """The last version seen of each entry. It is kept in scratch space, for there are millions."""

    def __init__(self, scratch: Connection) -> None:
        self._scratch = scratch
        scratch.execute("CREATE TABLE stream_ends (entry TEXT PRIMARY KEY, version) WITHOUT ROWID")

    def of(self, entries: Sequence[str]) -> dict[str, int]:
        statement = f"SELECT * FROM stream_ends WHERE entry IN ({marks(entries)})"
        return dict(self._scratch.rows(statement, *entries))

    def save(self, ends: Mapping[str, int]) -> None:
        self._scratch.execute_many("REPLACE INTO stream_ends VALUES (?, ?)", list(ends.items()))
