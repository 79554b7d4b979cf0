"""The register: every booking, the latest version of every entry, and their postings."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import PLAYER
from domain.accounting.holdings import IN_CHIPS
from domain.booking import Booking
from domain.booking import Subject as Subject
from domain.entries.actions import ACTIONS, opening_kinds, slip_kinds
from domain.entries.rows import tender_of
from domain.ids import serial_number
from projections.store.database import Database, Record, marks
from projections.store.read_model import (
    OF_NEW_ENTRIES,
    Changes,
    ReadModel,
    RevisedTable,
    StoredTable,
)

_IRREVERSIBLE_KINDS = ("casino", "clock", "table", "close", "staff", "request", "login", ev.INBOX)

PAPERWORK = ("merge", "filing", *ev.BANK_KINDS)  # entries that are no part of a day's business


def floor_kinds() -> tuple[str, ...]:
    """The kinds of entry that files bring from a day's business."""
    return ("hand", *(kind for kind in slip_kinds() if kind not in opening_kinds()), "count")


def entry_kinds() -> tuple[str, ...]:
    return (
        *floor_kinds(),
        *opening_kinds(),
        "adjustment",
        "write-off",
        "retirement",
        "merge",
        "filing",
        *ev.BANK_KINDS,
    )


class BookingRow(NamedTuple):
    position: int
    size: int
    entry: str
    act: str
    kind: str
    table_name: str | None
    label: str | None
    day: str
    posting_day: str
    played_at: str | None
    recorded_at: str
    recorded_by: str
    approved_by: str | None
    reason: str | None
    fingerprint: str | None


class EntryRow(NamedTuple):
    """An entry that can be reversed."""

    entry: str
    kind: str
    day: str
    table_name: str | None
    label: str | None
    played_at: str | None
    status: str  # live, void or reversed
    fingerprint: str | None
    position: int
    number: int | None  # the label's value, if it is a whole number
    dealer: str | None
    player: str | None  # a slip's
    cents: int | None  # a slip's or an adjustment's
    tender: str | None  # None for a slip that is in chips as usual, or has no choice and no patron
    cage: str | None  # that a slip names
    to_cage: str | None  # that a transfer went to


class PostingRow(NamedTuple):
    """What a booking did to an account, net."""

    account: str
    posting_day: str
    position: int
    cents: int


_NEW_DAYS = "SELECT posting_day FROM bookings WHERE position > {after}"
_OF_NEW_DAYS = f"WHERE grain = 'day' AND span IN ({_NEW_DAYS})"
# By account and day, which are its key, so that checking the new rows reads no old ones.
_NEW_POSTINGS = f"""
    posting_day IN ({_NEW_DAYS}) AND account IN (
        SELECT account FROM account_totals {_OF_NEW_DAYS}
        UNION SELECT '{PLAYER}' || player FROM player_totals {_OF_NEW_DAYS}
    )
"""
BOOKINGS = StoredTable("bookings", BookingRow, ["position"], ["entry"], ["posting_day", "position"])
ENTRIES = RevisedTable(
    "entries",
    EntryRow,
    ["entry"],
    ["table_name", "kind", "day", "number"],
    ["day", "kind"],
    ["player", "day"],
    near=OF_NEW_ENTRIES,
).naming_players(player=str)
# Accounts are not merged. For one person, ask for the account of each of `books.ids_of`.
POSTINGS = StoredTable(
    "postings", PostingRow, ["account", "posting_day", "position"], touched=_NEW_POSTINGS
)


def _recorded(heading: ev.Heading, booking: Booking, changes: Changes) -> None:
    recorded = BookingRow(
        booking.position,
        heading.size,
        booking.entry,
        booking.act,
        heading.kind,
        heading.table,
        heading.label,
        heading.day,
        heading.posting_day,
        heading.at,
        heading.recorded_at,
        heading.by,
        heading.approved_by,
        heading.reason,
        getattr(heading, "fingerprint", None),
    )
    changes.insert(BOOKINGS, recorded)
    postings = [
        PostingRow(account, heading.posting_day, booking.position, cents)
        for account, cents in booking.net.items()
        if cents or account.startswith(PLAYER)  # a player who broke even still played
    ]
    changes.insert(POSTINGS, *postings)


def _booked(heading: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if heading.kind in _IRREVERSIBLE_KINDS:
        return
    if booking.version > 1:
        changes.delete(ENTRIES, entry=booking.entry)
    status, player, cents, tender, cage, to_cage = "live", None, None, None, None, None
    if heading.kind != "hand":
        player = getattr(booking.events[0], "player", None)
        cents = getattr(booking.events[0], "amount", None)
        if action := ACTIONS.get(heading.kind):
            tender = tender_of(booking.events[0])
            is_implied = tender == action.tenders[0] and (
                tender == IN_CHIPS or not (action.tenders[1:] or action.goes)
            )
            tender = None if is_implied else tender
            cage, to_cage = (getattr(booking.events[0], field, None) for field in ("cage", "to"))
    elif ev.HandVoided in booking.types:
        status = "void"
    subject = booking.entry, heading.kind, heading.day, heading.table, heading.label, heading.at
    version = status, heading.fingerprint, booking.position
    number = serial_number(heading.label or "")
    changes.insert(
        ENTRIES,
        EntryRow(*subject, *version, number, heading.dealer, player, cents, tender, cage, to_cage),
    )


def _reversed(_: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    changes.update(ENTRIES, "status = 'reversed'", entry=booking.entry)


MODEL = ReadModel(
    "register",
    version=1,
    tables=[BOOKINGS, ENTRIES, POSTINGS],
    folds={ev.Heading: _recorded, ev.EntryBooked: _booked, ev.EntryReversed: _reversed},
)


class Registered(NamedTuple):
    subject: Subject
    status: str
    fingerprint: str | None


def registered_where(db: Database, condition: str, *parameters: object) -> list[Registered]:
    rows = db.over(ENTRIES).rows(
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
    return db.over(BOOKINGS).value(statement, entry, fingerprint) is not None


def numbered_hands_around(
    db: Database, table: str, day: str, lowest: int, highest: int
) -> list[Record]:
    """(number, entry, status) for a range of hands, widened to the standing hand on each side."""
    hands = "FROM entries WHERE table_name = ? AND kind = 'hand' AND day = ?"
    standing = f"SELECT number {hands} AND status <> 'reversed'"
    below = db.over(ENTRIES).value(
        f"{standing} AND number < ? ORDER BY 1 DESC LIMIT 1", table, day, lowest
    )
    above = db.over(ENTRIES).value(
        f"{standing} AND number > ? ORDER BY 1 LIMIT 1", table, day, highest
    )
    return db.over(ENTRIES).rows(
        f"SELECT number, entry, status {hands} AND number BETWEEN ? AND ? ORDER BY 1",
        table,
        day,
        lowest if below is None else below,
        highest if above is None else above,
    )


def has_entries(db: Database) -> bool:
    statement = f"SELECT 1 FROM entries WHERE kind NOT IN ({marks(ev.BANK_KINDS)}) LIMIT 1"
    return db.over(ENTRIES).value(statement, *ev.BANK_KINDS) is not None


def had_entries_between(db: Database, first: str, last: str, position: int) -> bool:
    """Whether anything from the floor, booked up to this position, stands on these days."""
    kinds = floor_kinds()
    statement = (
        f"SELECT 1 FROM entries WHERE day BETWEEN ? AND ? AND kind IN ({marks(kinds)})"
        " AND position <= ? AND status <> 'reversed' ORDER BY day LIMIT 1"
    )
    return db.over(ENTRIES).value(statement, first, last, *kinds, position) is not None


def had_any_entry_on(db: Database, position: int, day: str) -> bool:
    """Whether anything was booked for this day up to this position, reversed or not."""
    statement = "SELECT 1 FROM entries WHERE day = ? AND position <= ? LIMIT 1"
    return db.over(ENTRIES).value(statement, day, position) is not None


def slips_among(
    db: Database,
    days: Collection[str],
    actions: Collection[str],
    amounts: Collection[int],
    position: int,
) -> list[EntryRow]:
    """Those booked up to this position, reversed or not."""
    among = f"day IN ({marks([*days])}) AND kind IN ({marks([*actions])})"
    among += f" AND cents IN ({marks([*amounts])})"
    return ENTRIES.select(db, f"{among} AND position <= ?", *days, *actions, *amounts, position)


def standing_among(
    db: Database, table: str, kind: str, days: Collection[str], position: int
) -> list[EntryRow]:
    """A place's entries of one kind on these days, as booked up to this position."""
    among = f"day IN ({marks([*days])}) AND kind = ? AND COALESCE(table_name, '') = ?"
    among += " AND status <> 'reversed' AND position <= ?"
    return ENTRIES.select(db, among, *days, kind, table, position)


def last_day_at(db: Database, table: str, kinds: Sequence[str]) -> str | None:
    """The latest gaming day on which a table has an entry of these kinds that still stands."""
    # With `kind = ?`, PostgreSQL would walk back through every day at a table that has none.
    statement = (
        "SELECT day FROM entries WHERE table_name = ? AND kind BETWEEN ? AND ?"
        " AND status <> 'reversed' ORDER BY kind DESC, day DESC LIMIT 1"
    )
    days = (db.over(ENTRIES).value(statement, table, kind, kind) for kind in kinds)
    return max(filter(None, days), default=None)


def latest_hand_at(db: Database, table: str) -> datetime | None:
    """When the last hand that still stands at a table began."""
    rows = db.over(ENTRIES).rows(
        "SELECT played_at FROM entries"
        " WHERE table_name = ? AND kind = 'hand' AND day = ? AND status <> 'reversed'",
        table,
        last_day_at(db, table, ["hand"]),
    )
    return max((datetime.fromisoformat(at) for (at,) in rows), default=None)


def first_recorded_at(db: Database) -> str | None:
    """When the ledger was set up."""
    statement = "SELECT recorded_at FROM bookings WHERE position = 1"
    recorded_at: str | None = db.over(BOOKINGS).value(statement)
    return recorded_at


def last_recorded_at(db: Database, day: str) -> str | None:
    """When the last booking was recorded, on the latest posting day up to this day."""
    statement = (
        "SELECT recorded_at FROM bookings WHERE posting_day <= ?"
        " ORDER BY posting_day DESC, position DESC LIMIT 1"
    )
    recorded_at: str | None = db.over(BOOKINGS).value(statement, day)
    return recorded_at
