"""Queries about count sheets, and about what came after a day had closed."""

from collections.abc import Iterator

from domain.accounting.accounts import places
from domain.accounting.flows import CREDITS, FILLS, MARKERS, TRAY_ADJUSTMENTS, flows_of
from domain.calendar import Period
from domain.house.shifts import Shift
from projections.models.days import (
    ABSORBED,
    CLOSES,
    COUNTS,
    LATE_COUNTS,
    SIGNED_CHECKS,
    CountRow,
    SignedCheck,
)
from projections.models.moves import MOVES
from projections.models.register import BOOKINGS, ENTRIES, floor_kinds
from projections.models.totals import ACCOUNT_TOTALS
from projections.store.database import Database, marks


def counts_of_day(db: Database, day: str, late_ones_by: str | None = None) -> list[CountRow]:
    """A day's counted cells: those that came on time, and late ones posted by a given day."""
    rows = COUNTS.select(db, "day = ?", day)
    if late_ones_by:
        rows += LATE_COUNTS.select(db, "day = ? AND posting_day <= ?", day, late_ones_by)
    return rows


def last_counts_before(
    db: Database, table: str, cell: str, day: str, late_ones_by: str | None = None
) -> Iterator[CountRow]:
    """The latest counts of a cell before a day, both on time and late."""
    searched = [(COUNTS, day), *([(LATE_COUNTS, late_ones_by)] if late_ones_by else [])]
    for stored, posted_by in searched:
        of_cell, values = (
            "table_name = ? AND cell = ? AND posting_day <= ?",
            (table, cell, posted_by),
        )
        days = f"SELECT day FROM {stored.name} WHERE {of_cell} AND day < ?"
        latest = f"{of_cell} AND day = ({days} ORDER BY day DESC LIMIT 1)"
        yield from stored.select(db, latest, *values, *values, day)


def next_counted_day(db: Database, table: str, day: str) -> str | None:
    statement = "SELECT day FROM entries WHERE table_name = ? AND kind = 'count' AND day > ?"
    found: str | None = db.over(ENTRIES).value(f"{statement} ORDER BY day LIMIT 1", table, day)
    return found


def signed_checks(db: Database, day: str) -> list[SignedCheck]:
    return SIGNED_CHECKS.select(db, "day = ? ORDER BY line", day)


def times_of_play(db: Database, table: str, day: str, posted_by: str) -> list[str]:
    """When each hand and slip at a table took place, going by what was posted up to some day."""
    kinds = [kind for kind in floor_kinds() if kind not in ("count", "void-slip")]
    statement = f"""
        SELECT own.entry, own.act, own.posting_day, own.played_at
        FROM entries JOIN bookings AS own ON own.entry = entries.entry
        WHERE entries.table_name = ? AND entries.kind IN ({marks(kinds)}) AND entries.day = ?
        ORDER BY own.position
    """
    latest: dict[str, str | None] = {}  # each entry's time, or None once it is reversed
    posted = {}
    for entry, act, posting_day, at in db.over(ENTRIES, BOOKINGS).rows(
        statement, table, *kinds, day
    ):
        if act in ("booked", "rebooked", "reversed"):
            latest[entry] = None if act == "reversed" else at
        if posting_day <= posted_by:  # a reopening may have posted it on its own day since
            posted[entry] = latest.get(entry)
    return [at for at in posted.values() if at]


def slips_at_tray(db: Database, table: str, shift: Shift, posted_by: str) -> list[tuple[str, int]]:
    """(entry, cents) of each fill, credit, marker and adjustment in a shift, in order of time."""
    figures = FILLS, CREDITS, MARKERS, TRAY_ADJUSTMENTS
    flows = [flow for figure in figures for flow in flows_of(figure)]
    statement = f"""
        SELECT entry, SUM(cents) FROM moves JOIN bookings ON bookings.position = moves.position
        WHERE moves.day = ? AND account = ? AND flow IN ({marks(flows)})
        AND second >= ? AND second < ? AND moves.posting_day <= ?
        GROUP BY entry HAVING SUM(cents) <> 0 ORDER BY MIN(second), entry
    """
    seconds = int(shift.starts.timestamp()), int(shift.ends.timestamp())
    tray = places(table).tray
    return db.over(MOVES, BOOKINGS).rows(statement, shift.day, tray, *flows, *seconds, posted_by)


def has_late_count(db: Database, table: str, day: str) -> bool:
    return bool(LATE_COUNTS.select(db, "day = ? AND table_name = ?", day, table))


def changed_after(db: Database, period: Period) -> set[tuple[str, str]]:
    """(posting day, gaming day) for what reached the period's counts after the period ended."""
    condition = "day BETWEEN ? AND ? AND posting_day > ?", period.first, period.last, period.last
    counts, entries = LATE_COUNTS.select(db, *condition), ABSORBED.select(db, *condition)
    return {(row.posting_day, row.day) for row in counts} | {
        (row.posting_day, row.day) for row in entries
    }


def late_counts_in(db: Database, period: Period) -> list[CountRow]:
    """The late cells that are of a day in the period, or were posted in the period."""
    span = period.first, period.last
    of_period = LATE_COUNTS.select(db, "day BETWEEN ? AND ?", *span)
    posted = LATE_COUNTS.select(db, "posting_day BETWEEN ? AND ?", *span)
    return list(dict.fromkeys([*of_period, *posted]))


def late_days(db: Database, period: Period) -> set[tuple[str, str]]:
    """(posting day, gaming day) for everything late that was posted in the period."""
    span = period.first, period.last
    counts = LATE_COUNTS.select(db, "posting_day BETWEEN ? AND ?", *span)
    found = {(row.posting_day, row.day) for row in counts}
    late = "SELECT DISTINCT span FROM account_totals WHERE grain = 'day' AND span BETWEEN ? AND ?"
    of_days = "SELECT DISTINCT posting_day, day FROM bookings WHERE posting_day = ? AND day < ?"
    for (posting_day,) in db.over(ACCOUNT_TOTALS).rows(f"{late} AND late = 1", *span):
        found.update(db.over(BOOKINGS).rows(of_days, posting_day, posting_day))
    return found


def counts_changed_by_late_entries(db: Database, period: Period) -> set[tuple[str, str]]:
    """(day, account) of each closed count whose expected amount a late entry has changed.

    Either the count or the late entry is in the period. An entry that a reopening has since
    taken off its posting day is left out.
    """
    statement = """
        SELECT DISTINCT day, account FROM absorbed AS leg WHERE NOT EXISTS (
            SELECT 1 FROM bookings AS own JOIN bookings AS undoing USING (entry, posting_day)
            WHERE own.position = leg.position
            AND undoing.position >= own.position AND undoing.act = 'unposting'
        )
    """
    return {
        (day, account)
        for column in ("day", "posting_day")
        for day, account in db.over(ABSORBED, BOOKINGS).rows(
            f"{statement} AND {column} BETWEEN ? AND ?", period.first, period.last
        )
    }


def end_of_close(db: Database, day: str) -> int | None:
    """The log's position when the close that covers a day had finished. None if it is open.

    A close may go on to restate jackpots, and nothing is posted on its day after that.
    """
    statement = """
        SELECT position + size - 1 FROM bookings
        WHERE posting_day = (SELECT MIN(day) FROM closes WHERE day >= ?)
        ORDER BY position DESC LIMIT 1
    """
    position: int | None = db.over(BOOKINGS, CLOSES).value(statement, day)
    return position
