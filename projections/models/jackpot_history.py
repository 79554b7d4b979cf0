"""What a chart of a jackpot needs: its balance through a period, and its awards."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.calendar import Period
from projections.models.jackpots import AWARDS, STEPS
from projections.models.register import ENTRIES
from projections.store.database import Database, Record

_STEPS_BETWEEN = "FROM jackpot_steps WHERE table_name = ? AND play_order > ? AND play_order <= ?"


class PaidAward(NamedTuple):
    day: str
    table: str
    hand: str
    party: str
    paid: int
    covered: int  # the part that the tray bore
    entry: str


def awards_paid(db: Database, period: Period) -> list[PaidAward]:
    """The largest first."""
    rows = db.over(ENTRIES, AWARDS).rows(
        "SELECT day, table_name, label, party, paid, covered, entries.entry FROM entries"
        " JOIN jackpot_awards ON jackpot_awards.entry = entries.entry"
        " WHERE day BETWEEN ? AND ? AND kind = 'hand' AND paid > 0"
        " ORDER BY paid DESC, day, entries.entry, party",
        *(period.first, period.last),
    )
    return list(map(PaidAward._make, rows))


def balance_at(db: Database, jackpot: str, opening: int, order: str) -> int:
    """Run on from the last closed count, so that the cost does not grow with the ledger's age."""
    counts = db.over(STEPS).rows(
        f"SELECT play_order, counted {_STEPS_BETWEEN} AND counted IS NOT NULL"
        " ORDER BY 1 DESC LIMIT 1",
        *(jackpot, "", order),
    )
    since, balance = counts[0] if counts else ("", opening)
    moved = db.over(STEPS).value(f"SELECT SUM(cents) {_STEPS_BETWEEN}", jackpot, since, order)
    return int(balance + (moved or 0))


def count_steps(db: Database, jackpot: str, after: str, until: str) -> int:
    return int(db.over(STEPS).value(f"SELECT COUNT(*) {_STEPS_BETWEEN}", jackpot, after, until))


def stream_steps(db: Database, jackpot: str, after: str, until: str) -> Iterator[Record]:
    """(play order, entry, cents), in the order of play."""
    statement = f"SELECT play_order, entry, cents {_STEPS_BETWEEN} ORDER BY 1"
    return db.over(STEPS).stream(statement, jackpot, after, until)
