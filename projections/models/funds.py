"""The shared jackpot funds as the ledger knows them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.house.funds import Fund, ReserveRules
from domain.ids import id_key
from projections.models.days import COUNTS
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS
from projections.store.database import Database, Record
from projections.store.read_model import Changes, ReadModel, RevisedTable, StoredTable


class FundRow(NamedTuple):
    fund: str
    opening: int
    opening_reserve: int
    opened_on: str


class FundChangeRow(NamedTuple):
    """New rules for a fund's reserve or, where a table is named, that table's joining."""

    position: int
    fund: str
    day: str
    table_name: str | None
    percent: int = 0
    reseed: int = 0
    opening: int = 0  # the table's opening jackpot, if it is in the fund from the very start


FUNDS = RevisedTable("funds", FundRow, ["fund"])
FUND_CHANGES = StoredTable("fund_changes", FundChangeRow, ["position"], touched="1 = 1")


def _opened(event: ev.FundOpened, booking: Booking, changes: Changes) -> None:
    day = booking.heading.posting_day
    row = FundRow(event.fund, event.opening, event.opening_reserve, day)
    changes.add(FUNDS, row, "opening", "opening_reserve")


def _rules_set(event: ev.ReserveRulesSet, booking: Booking, changes: Changes) -> None:
    about = booking.position, event.fund, booking.heading.day
    changes.insert(FUND_CHANGES, FundChangeRow(*about, None, event.percent, event.reseed))


def _joined(event: ev.FundJoined, booking: Booking, changes: Changes) -> None:
    about = booking.position, event.fund, booking.heading.day
    changes.insert(
        FUND_CHANGES, FundChangeRow(*about, booking.heading.table, opening=event.opening)
    )


def _reposted(_: ev.BookingReposted, booking: Booking, changes: Changes) -> None:
    if booking.heading.kind == "table":
        changes.update(FUNDS, "opened_on = ?", booking.heading.day, fund=booking.heading.table)


MODEL = ReadModel(
    "funds",
    version=1,
    tables=[FUNDS, FUND_CHANGES],
    folds={
        ev.FundOpened: _opened,
        ev.ReserveRulesSet: _rules_set,
        ev.FundJoined: _joined,
        ev.BookingReposted: _reposted,
    },
)


def fund_rows(db: Database) -> tuple[Record, ...]:
    """Each change beside its fund, in the order recorded."""
    statement = """
        SELECT funds.fund, funds.opening, opening_reserve, opened_on,
            day, table_name, percent, reseed, fund_changes.opening
        FROM funds JOIN fund_changes ON fund_changes.fund = funds.fund ORDER BY position
    """
    return tuple(db.over(FUNDS, FUND_CHANGES).rows(statement))


def funds_of(rows: Sequence[Record]) -> Iterator[tuple[str, Fund]]:
    """Each fund of `fund_rows`, with its id_key."""
    for name, opening, reserve, opened_on in sorted({row[:4] for row in rows}):
        changes = [FundChangeRow(0, name, *row[4:]) for row in rows if row[0] == name]
        rules = [
            ReserveRules(row.day, row.percent, row.reseed) for row in changes if not row.table_name
        ]
        tables = {row.table_name: row.day for row in changes if row.table_name}
        brought = sum(row.opening for row in changes)
        in_order = {table: tables[table] for table in sorted(tables, key=id_key)}
        yield (
            id_key(name),
            Fund(name, opening + brought, reserve, opened_on, tuple(rules), in_order, brought),
        )


def own_jackpot_entries(db: Database, table: str, first: str) -> list[tuple[str, str]]:
    """(day, entry) of the counts and adjustments of a table's own jackpot, from a day on."""
    counts = """
        SELECT counts.day, entry FROM counts JOIN entries
        ON entries.table_name = counts.table_name AND kind = 'count' AND entries.day = counts.day
        AND COALESCE(label, '') = shift
        WHERE counts.table_name = ? AND cell = 'jackpot' AND counts.day >= ?
    """
    adjustments = """
        SELECT entries.day, entries.entry FROM postings
        JOIN bookings ON bookings.position = postings.position
        JOIN entries ON entries.entry = bookings.entry
        WHERE account = ? AND postings.posting_day >= ? AND entries.day >= ?
        AND bookings.kind = 'adjustment' AND status <> 'reversed'
    """
    counted = db.over(COUNTS, ENTRIES).rows(counts, table, first)
    moves = db.over(POSTINGS, BOOKINGS, ENTRIES)
    return counted + moves.rows(adjustments, f"jackpot:{table}", first, first)


def play_from(db: Database, table: str, first: str) -> list[str]:
    """A table's hands and jackpot payouts that stand, from a day on."""
    statement = """
        SELECT entry FROM entries WHERE table_name = ? AND kind IN ('hand', 'jackpot-payout')
        AND day >= ? AND status = 'live' ORDER BY day, played_at, entry
    """
    return [entry for (entry,) in db.over(ENTRIES).rows(statement, table, first)]
