"""Queries for `investigate`: the slips, hands and counts around a day."""

from collections.abc import Sequence

from domain.calendar import Period
from projections.models.days import COUNTS, LATE_COUNTS
from projections.models.findings import FINDINGS, StoredFinding, findings_where
from projections.models.moves import MOVES
from projections.models.register import ENTRIES, EntryRow
from projections.store.database import Database, marks


def has_late_count_since(db: Database, day: str) -> bool:
    return bool(db.over(LATE_COUNTS).value("SELECT 1 FROM late_counts WHERE day >= ? LIMIT 1", day))


def counted_days_around(db: Database, table: str, cell: str, day: str) -> list[str]:
    """The last earlier day and the next later day on which a cell was counted, if there are any."""
    of_cell = "SELECT day FROM counts WHERE table_name = ? AND cell = ? AND day"
    found = (
        db.over(COUNTS).value(f"{of_cell} {beyond} LIMIT 1", table, cell, day)
        for beyond in ("< ? ORDER BY day DESC", "> ? ORDER BY day")
    )
    return list(filter(None, found))


def slips_in(db: Database, period: Period, kinds: Sequence[str]) -> list[EntryRow]:
    """Reversed slips too, since they still account for their numbers."""
    among = f"day BETWEEN ? AND ? AND kind IN ({marks(kinds)})"
    return ENTRIES.select(db, among, period.first, period.last, *kinds)


def standing_hands(db: Database, table: str, period: Period) -> list[EntryRow]:
    """A table's hands that have not been reversed, in order of time."""
    of_table = "table_name = ? AND kind = 'hand' AND day BETWEEN ? AND ? AND status <> 'reversed'"
    return ENTRIES.select(db, f"{of_table} ORDER BY played_at", table, period.first, period.last)


def moves_of_day(db: Database, day: str, accounts: Sequence[str]) -> list[tuple[int, str, int]]:
    """(position, account, cents) of each movement into or out of some accounts."""
    statement = "SELECT position, account, cents FROM moves WHERE day = ? AND account IN"
    return db.over(MOVES).rows(f"{statement} ({marks(accounts)})", day, *accounts)


def standing_findings(db: Database, table: str, day: str) -> list[StoredFinding]:
    return findings_where(db, "day = ? AND table_name = ? AND status <> 'withdrawn'", day, table)


def first_skipped_numbers(db: Database, table: str, day: str) -> dict[str, int]:
    """For each hand that follows a gap in the numbers, the first number that is missing."""
    statement = """
        SELECT entry, expected_text FROM findings
        WHERE day = ? AND table_name = ? AND kind = 'hand-gap' AND status <> 'withdrawn'
    """
    return {entry: int(first) for entry, first in db.over(FINDINGS).rows(statement, day, table)}
