"""Queries for where the simulator carries on from: the last day, and the last slip numbers."""

from projections.models.markers import DEBT_MOVES
from projections.models.register import ENTRIES, PAPERWORK
from projections.store.database import Database, marks


def highest_number(db: Database, table: str, kind: str) -> int:
    statement = "SELECT MAX(number) FROM entries WHERE table_name = ? AND kind = ?"
    return db.over(ENTRIES).value(statement, table, kind) or 0


def highest_marker_number(db: Database) -> int:
    statement = (
        "SELECT MAX(number) FROM debt_moves JOIN entries USING (entry) WHERE entries.kind = ?"
    )
    return db.over(DEBT_MOVES, ENTRIES).value(statement, "marker") or 0


def last_day_played(db: Database) -> str | None:
    """The last day with play. Reversed entries count, since their ids and refs are used up."""
    statement = f"SELECT MAX(day) FROM entries WHERE kind NOT IN ('acceptance', {marks(PAPERWORK)})"
    day: str | None = db.over(ENTRIES).value(statement, *PAPERWORK)
    return day
