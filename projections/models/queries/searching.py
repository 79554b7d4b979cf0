"""The queries behind the search box."""

from domain.calendar import BEGINNING
from projections.models.register import ENTRIES, PAPERWORK, EntryRow
from projections.models.totals import PLAYERS
from projections.store.database import Database, marks


def last_day_with_entries(db: Database, up_to: str) -> str | None:
    day: str | None = db.over(ENTRIES).value(
        "SELECT day FROM entries WHERE day > ? AND day <= ? AND status <> 'reversed'"
        f" AND kind NOT IN ('retirement', {marks(PAPERWORK)}) ORDER BY day DESC LIMIT 1",
        BEGINNING,
        up_to,
        *PAPERWORK,
    )
    return day


def players_starting(db: Database, key: str, most: int) -> list[str]:
    """Those whose id, in its folded form, starts with this. The shortest come first."""
    rows = db.over(PLAYERS).rows(
        "SELECT player FROM players WHERE SUBSTR(folded, 1, ?) = ?"
        " ORDER BY LENGTH(folded), folded LIMIT ?",
        len(key),
        key,
        most,
    )
    return list(dict.fromkeys(name for (name,) in rows))


def entries_like(
    db: Database, label: str, cents: int | None, table: str | None, most: int
) -> list[EntryRow]:
    """The latest entries with this id, hand number or ref, or for this amount."""
    condition = "(entry = ? OR LOWER(label) = LOWER(?) OR cents = ?)"
    at_table = " AND table_name = ?" if table else ""
    order = " ORDER BY position + 0 DESC LIMIT ?"
    parameters = (label.lower(), label, cents, *filter(None, [table]), most)
    return ENTRIES.select(db, condition + at_table + order, *parameters)
