"""What really entered and left each place, and when, so that it can be summed by shift.

Unlike the totals, these go by the gaming day, however late they were posted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import PLAYER
from domain.accounting.flows import FLOWS
from domain.booking import Booking
from domain.calendar import FOREVER
from domain.house.shifts import Shift
from projections.store.database import Database
from projections.store.read_model import OF_NEW_DAYS, Changes, ReadModel, StoredTable

_NEVER_COUNTED = (PLAYER, "pot:")  # patrons is kept: only it shows the cage's cash-outs


class MoveRow(NamedTuple):
    day: str
    account: str
    position: int
    flow: str
    posting_day: str
    second: int  # of Unix time, at which its entry began
    cents: int


MOVES = StoredTable("moves", MoveRow, ["day", "account", "position", "flow"], near=OF_NEW_DAYS)


@FLOWS.derived
def movement_flows() -> frozenset[str]:
    """Those in which chips or cash moved on the floor, and not only in the books."""
    return frozenset(
        name for name, flow in FLOWS.items() if flow.is_movement and not flow.is_from_closing
    )


def _moved(heading: ev.Heading, booking: Booking, changes: Changes) -> None:
    if heading.at is None:
        return
    sums: dict[tuple[str, str], int] = defaultdict(int)
    counted = {account for account in booking.net if not account.startswith(_NEVER_COUNTED)}
    for move in booking.transfers:
        if move.source in counted:
            sums[move.source, move.flow] -= move.cents
        if move.target in counted:
            sums[move.target, move.flow] += move.cents
    second, flows = int(datetime.fromisoformat(heading.at).timestamp()), movement_flows()
    rows = [
        MoveRow(heading.day, account, booking.position, flow, heading.posting_day, second, cents)
        for (account, flow), cents in sums.items()
        if cents and flow in flows
    ]
    changes.insert(MOVES, *rows)


MODEL = ReadModel("moves", version=1, tables=[MOVES], folds={ev.Heading: _moved})


def moves_by_shift(
    db: Database, shifts: Sequence[Shift], posted_by: str
) -> Iterator[tuple[Shift, str, str, int]]:
    """(shift, account, flow, cents) for the shifts of one day."""
    index = "".join(
        f" WHEN second >= {shift.starts.timestamp():.0f} THEN {number}"
        for number, shift in reversed(list(enumerate(shifts)))
    )
    statement = (
        f"SELECT CASE{index} ELSE 0 END, account, flow, SUM(cents) FROM moves"
        " WHERE day = ? AND posting_day <= ? GROUP BY 2, 3, 1"
    )
    for number, account, flow, cents in db.over(MOVES).rows(statement, shifts[0].day, posted_by):
        yield shifts[number], account, flow, cents


def moved_after(
    db: Database, account: str, day: str, moment: datetime, posted_by: str = FOREVER
) -> int:
    """What entered an account in the rest of a day."""
    statement = "SELECT SUM(cents) FROM moves WHERE day = ? AND account = ? AND second >= ?"
    statement += " AND posting_day <= ?"
    return db.over(MOVES).value(statement, day, account, int(moment.timestamp()), posted_by) or 0


def moved_between(db: Database, account: str, first: str, before: str, posted_by: str) -> int:
    """What entered an account from the start of one gaming day to the start of another."""
    statement = "SELECT SUM(cents) FROM moves WHERE day >= ? AND day < ? AND account = ?"
    statement += " AND posting_day <= ?"
    return db.over(MOVES).value(statement, first, before, account, posted_by) or 0
