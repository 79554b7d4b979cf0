"""Queries about the cages: their counts, their slips, and the money that they keep for others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.accounting.holdings import BANK, IN_CASH
from domain.calendar import Period
from domain.entries.actions import ACTIONS
from domain.rules.cage import Leg
from domain.rules.worklists import CashTotal
from projections.models.days import COUNTS, LATE_COUNTS, SIGNED_CHECKS, CountRow, SignedCheck
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS, EntryRow
from projections.models.totals import ACCOUNT_TOTALS, totals_in
from projections.store.database import Database, marks

_MOST_COUNTS_SEARCHED = 24


def last_signed_checks(db: Database, cage: str, first: str, before: str) -> list[SignedCheck]:
    """The cage's checks in the last close that has any, from one day until before another."""
    latest = "SELECT day FROM closed_checks WHERE day >= ? AND day < ? AND table_name = ?"
    day = db.over(SIGNED_CHECKS).value(f"{latest} ORDER BY day DESC LIMIT 1", first, before, cage)
    of_day = "day = ? AND table_name = ? ORDER BY line"
    return SIGNED_CHECKS.select(db, of_day, day, cage) if day else []


def latest_counts(
    db: Database, cage: str, first: str, before: str
) -> Iterator[tuple[str, str | None, dict[str, int]]]:
    """(day, shift, cells) of the cage's last few counts that came on time, the latest day first."""
    of_cash = "table_name = ? AND cell = 'cash' AND day >= ? AND day < ? ORDER BY day DESC LIMIT ?"
    for count in COUNTS.select(db, of_cash, cage, first, before, _MOST_COUNTS_SEARCHED):
        cells = COUNTS.select(
            db, "table_name = ? AND day = ? AND shift = ?", cage, count.day, count.shift
        )
        yield count.day, count.shift or None, {row.cell: row.cents for row in cells}


def shifts_not_counted(db: Database, cage: str, period: Period) -> list[tuple[str, str]]:
    """(day, shift) for each closed shift that was signed without some count of the cage."""
    condition = "counted IS NULL AND day BETWEEN ? AND ? AND table_name = ? ORDER BY day, line"
    rows = SIGNED_CHECKS.select(db, condition, period.first, period.last, cage)
    return list(dict.fromkeys((row.day, row.shift) for row in rows))


def was_counted(db: Database, cage: str, holding: str, period: Period) -> bool:
    condition = "table_name = ? AND cell = ? AND day BETWEEN ? AND ? LIMIT 1"
    return bool(COUNTS.select(db, condition, cage, holding, period.first, period.last))


def late_counts_since(db: Database, cage: str, day: str) -> list[CountRow]:
    return LATE_COUNTS.select(db, "table_name = ? AND day >= ? ORDER BY day", cage, day)


def were_markers_counted_since(db: Database, day: str) -> bool:
    return bool(COUNTS.select(db, "day >= ? AND cell = 'markers' LIMIT 1", day))


def first_day_used(db: Database, cage: str) -> str | None:
    """The first day on which a cage has a count that stands, or a slip that names it."""
    statement = """
        SELECT MIN(day) FROM entries
        WHERE status = 'live' AND (cage = ? OR to_cage = ? OR kind = 'count' AND table_name = ?)
    """
    day: str | None = db.over(ENTRIES).value(statement, cage, cage, cage)
    return day


def accounts_of(db: Database, place: str) -> list[str]:
    """Every account of one kind that has ever been posted to, such as each prize pool."""
    statement = """
        SELECT DISTINCT account FROM account_totals
        WHERE grain = 'year' AND SUBSTR(account, 1, ?) = ? ORDER BY 1
    """
    return [one for (one,) in db.over(ACCOUNT_TOTALS).rows(statement, len(place) + 1, f"{place}:")]


def totals_of_place(db: Database, place: str, period: Period) -> list[tuple[str, str, int]]:
    """(account, flow, cents) for every account of one kind."""
    statement = f"""
        SELECT account, flow, SUM(cents) FROM {totals_in("account_totals", period)}
        WHERE SUBSTR(account, 1, ?) = ? GROUP BY 1, 2
    """
    return db.over(ACCOUNT_TOTALS).rows(statement, len(place) + 1, f"{place}:")


def legs_of(db: Database, account: str, period: Period) -> list[Leg]:
    """What each booking that was posted in a period added to an account, in the log's order."""
    statement = """
        SELECT position, entry, kind, label, day, postings.posting_day, played_at, cents
        FROM postings JOIN bookings USING (position)
        WHERE account = ? AND postings.posting_day BETWEEN ? AND ? ORDER BY position
    """
    rows = db.over(POSTINGS, BOOKINGS).rows(statement, account, period.first, period.last)
    return list(map(Leg._make, rows))


class DealerTips(NamedTuple):
    dealer: str | None
    kind: str  # of entry
    cents: int  # added to the toke box


def tips_by_dealer(db: Database, account: str, period: Period) -> list[DealerTips]:
    statement = """
        SELECT dealer, bookings.kind, SUM(postings.cents)
        FROM postings JOIN bookings USING (position)
        LEFT JOIN entries ON entries.entry = bookings.entry
        WHERE account = ? AND postings.posting_day BETWEEN ? AND ? GROUP BY 1, 2
    """
    rows = db.over(POSTINGS, BOOKINGS, ENTRIES).rows(statement, account, period.first, period.last)
    return list(map(DealerTips._make, rows))


def cash_totals(db: Database, period: Period) -> Iterator[CashTotal]:
    """In order of each slip's own gaming day, whenever it was posted."""
    patrons = [one for one in ACTIONS.values() if one.goes and "player" in one.cells]
    out = [action.name for action in patrons if action.goes == "out"]
    either = [action.name for action in patrons]
    statement = f"""
        SELECT day, player, way, SUM(cents), COUNT(*), MAX(cents), MIN(entry) FROM (
            SELECT day, COALESCE(player, 'anon') AS player, entry, cents,
                CASE WHEN kind IN ({marks(out)}) THEN 'out' ELSE 'in' END AS way
            FROM entries WHERE day BETWEEN ? AND ? AND kind IN ({marks(either)})
                AND status = 'live' AND tender = ?
        ) AS slips
        GROUP BY day, player, way,
            CASE WHEN player = 'anon' OR substr(player, 1, 5) = 'anon:' THEN entry ELSE '' END
        ORDER BY day
    """
    rows = db.over(ENTRIES).stream(statement, *out, period.first, period.last, *either, IN_CASH)
    return map(CashTotal._make, rows)


def large_slips(db: Database, period: Period, kinds: Sequence[str], least: int) -> list[EntryRow]:
    """The slips of these kinds that stand, by their own gaming day."""
    condition = f"day BETWEEN ? AND ? AND kind IN ({marks(kinds)}) AND status = 'live'"
    condition += " AND cents >= ? ORDER BY day, played_at, entry"
    return ENTRIES.select(db, condition, period.first, period.last, *kinds, least)


def has_slips(db: Database, *flows: str) -> bool:
    statement = f"SELECT 1 FROM account_totals WHERE grain = 'year' AND flow IN ({marks(flows)})"
    return db.over(ACCOUNT_TOTALS).value(f"{statement} LIMIT 1", *flows) is not None


def has_checks(db: Database) -> bool:
    """Whether any check can have come in or gone out."""
    statement = """
        SELECT 1 FROM account_totals
        WHERE grain = 'year' AND (account = ? OR SUBSTR(account, 1, 7) = 'checks:')
    """
    return db.over(ACCOUNT_TOTALS).value(f"{statement} LIMIT 1", BANK) is not None
