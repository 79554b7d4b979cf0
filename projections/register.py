"""Looking entries and players up in the register."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from domain.calendar import Period
from domain.entries import SLIP_ACTIONS
from domain.problems import one_of
from projections.books import Books
from projections.database import Database, Record, marks
from projections.report import Column, Report, money, tabulate

FLOOR_KINDS = ("hand", *SLIP_ACTIONS, "count")  # the entries that files bring
ENTRY_KINDS = (*FLOOR_KINDS, "adjustment", "retirement")


class Subject(NamedTuple):
    """What a booking is about."""

    entry: str
    kind: str
    day: str
    table: str | None = None
    label: str | None = None
    at: str | None = None


class Registered(NamedTuple):
    subject: Subject
    status: str
    fingerprint: str | None


def registered_where(db: Database, condition: str, *parameters: object) -> list[Registered]:
    rows = db.rows(
        "SELECT entry, kind, day, table_name, label, played_at, status, fingerprint"
        f" FROM entries WHERE {condition}",
        *parameters,
    )
    return [Registered(Subject._make(row[:6]), *row[6:]) for row in rows]


def look_up(db: Database, entries: Sequence[str]) -> dict[str, Registered]:
    found = registered_where(db, f"entry IN ({marks(entries)})", *entries)
    return {registered.subject.entry: registered for registered in found}


def subject_of(db: Database, entry: str) -> Subject:
    return look_up(db, [entry])[entry].subject


def was_ever_booked(db: Database, entry: str, fingerprint: str) -> bool:
    statement = "SELECT 1 FROM bookings WHERE entry = ? AND fingerprint = ?"
    return db.value(statement, entry, fingerprint) is not None


def numbered_hands_around(
    db: Database, table: str, day: str, lowest: int, highest: int
) -> list[Record]:
    """(number, entry, status) for a range of hands, widened to the standing hand on each side."""
    hands = "FROM entries WHERE table_name = ? AND kind = 'hand' AND day = ?"
    standing = f"SELECT number {hands} AND status <> 'reversed'"
    below = db.value(f"{standing} AND number < ? ORDER BY 1 DESC LIMIT 1", table, day, lowest)
    above = db.value(f"{standing} AND number > ? ORDER BY 1 LIMIT 1", table, day, highest)
    return db.rows(
        f"SELECT number, entry, status {hands} AND number BETWEEN ? AND ? ORDER BY 1",
        *(table, day, lowest if below is None else below, highest if above is None else above),
    )


def spellings(db: Database, folded: Sequence[str]) -> dict[str, str]:
    """The ledger's spelling of each of these players that it knows."""
    return dict(db.rows(f"SELECT * FROM players WHERE folded IN ({marks(folded)})", *folded))


def has_entries(db: Database) -> bool:
    return db.value("SELECT 1 FROM entries LIMIT 1") is not None


def last_day_at(db: Database, table: str, kinds: Sequence[str] = FLOOR_KINDS) -> str | None:
    """The latest gaming day on which a table has an entry of these kinds that still stands."""
    statement = (
        "SELECT day FROM entries WHERE table_name = ? AND kind = ? AND status <> 'reversed'"
        " ORDER BY day DESC LIMIT 1"
    )
    return max(filter(None, (db.value(statement, table, kind) for kind in kinds)), default=None)


def latest_hand_at(db: Database, table: str) -> datetime | None:
    """When the last hand that still stands at a table began."""
    rows = db.rows(
        "SELECT played_at FROM entries"
        " WHERE table_name = ? AND kind = 'hand' AND day = ? AND status <> 'reversed'",
        *(table, last_day_at(db, table, ["hand"])),
    )
    return max((datetime.fromisoformat(at) for (at,) in rows), default=None)


def entries_report(
    books: Books, period: Period, *, table: str | None = None, kind: str | None = None
) -> Report:
    """Entries with the ids that `reverse --entry` takes."""
    filters = {
        "table_name": table and books.house.table(table).name,
        "kind": kind and one_of(kind, ENTRY_KINDS),
    }
    given = {column: value for column, value in filters.items() if value}
    rows = books.db.rows(
        "SELECT entry, day, table_name, player, cents, status, played_at, kind, position"
        " FROM entries WHERE day BETWEEN ? AND ?"
        f"{''.join(f' AND {column} = ?' for column in given)} "
        " ORDER BY day, COALESCE(played_at, '~'), entry",
        *(period.first, period.last, *given.values()),
    )
    columns = (
        *(Column("entry"), Column("day", "day"), Column("table"), Column("player")),
        *(money("amount", totalled=False), Column("status"), Column("time", "time", minor=True)),
        *(Column("kind", minor=True), Column("position", "count", minor=True)),
    )
    return tabulate(f"Entries, {period}", columns, rows)
