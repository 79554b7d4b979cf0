"""What each booking lent to a player, or took off their debt."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import PLAYER, net_by_account
from domain.accounting.holdings import MARKERS_HELD, RETURNED_CHECKS
from domain.booking import Booking
from domain.calendar import Period
from domain.ids import id_key, label_key
from domain.rules.credit import DEBT_KINDS, RETURNED_CHECK, WRITE_OFF, DebtMove
from projections.models.register import ENTRIES
from projections.models.totals import totals_where, up_to
from projections.store.database import Database, Record, Writable, marks
from projections.store.read_model import Changes, ReadModel, StoredTable, TotalsTable


class DebtTotal(NamedTuple):
    grain: str
    span: str
    folded: str  # the id_key as logged, whatever has been merged since
    cents: int  # added to what the player owes


# A reversal is a row of its own, so that any past date is a query.
DEBT_MOVES = StoredTable(
    "debt_moves",
    DebtMove,
    ["position"],
    ["folded", "posting_day"],
    ["folded", "played_at"],
    ["posting_day"],
    ["kind"],
    ["debt_key"],
).naming_players(player=str, folded=id_key)
DEBT_TOTALS = TotalsTable(
    "debt_totals", DebtTotal, ["folded"], ["folded", "grain", "span", "cents"]
)
_DEBT_FLOWS = (*DEBT_KINDS, "marker-payment", WRITE_OFF)
_MOST_KEYS_NAMED = 100  # for more, it is quicker to add up every player's


def _move_in(booking: Booking) -> DebtMove | None:
    if MARKERS_HELD not in booking.net and RETURNED_CHECKS not in booking.net:
        return None
    net = net_by_account(move for move in booking.transfers if move.flow in _DEBT_FLOWS)
    if not (cents := net.get(MARKERS_HELD, 0) + net.get(RETURNED_CHECKS, 0)):
        return None
    [player] = (account.removeprefix(PLAYER) for account in net if account.startswith(PLAYER))
    heading, slip = booking.heading, booking.events[0]
    pays = (getattr(slip, "pays", None) or "") if isinstance(slip, ev.MarkerPaid) else None
    who = booking.position, booking.entry, heading.kind, player, id_key(player)
    when = heading.day, heading.posting_day, heading.at or ""
    debt = heading.label if heading.kind in DEBT_KINDS else pays
    return DebtMove(*who, heading.label, *when, cents, pays, label_key(debt) if debt else None)


def _recorded(_: ev.Heading, booking: Booking, changes: Changes) -> None:
    if move := _move_in(booking):
        changes.insert(DEBT_MOVES, move)


class _Debts:
    def __init__(self) -> None:
        self._by_day: dict[Record, list[int]] = defaultdict(lambda: [0])

    def add(self, booking: Booking) -> None:
        if move := _move_in(booking):
            self._by_day[move.posting_day, move.folded][0] += move.cents

    def flush(self, db: Writable, part: int) -> None:
        if self._by_day:
            DEBT_TOTALS.add(db, part, self._by_day)
            self._by_day.clear()


MODEL = ReadModel("markers", 4, [DEBT_MOVES, DEBT_TOTALS], {ev.Heading: _recorded}, _Debts)


def has_markers(db: Database) -> bool:
    return db.over(DEBT_MOVES).value("SELECT 1 FROM debt_moves LIMIT 1") is not None


def all_moves(db: Database, day: str) -> list[DebtMove]:
    return DEBT_MOVES.select(db, "posting_day <= ? ORDER BY position", day)


def moves_posted_in(db: Database, period: Period) -> list[DebtMove]:
    condition = "posting_day BETWEEN ? AND ? ORDER BY position + 0"
    return DEBT_MOVES.select(db, condition, period.first, period.last)


def moves_booked_after(db: Database, position: int) -> list[DebtMove]:
    return DEBT_MOVES.select(db, "position > ?", position)


def moves_of_players(as_logged: Database, keys: Sequence[str], day: str) -> list[DebtMove]:
    """All the moves up to a posting day that were logged under these id_keys."""
    moves = DEBT_MOVES.select_among(as_logged, "folded", keys)
    return sorted(move for move in moves if move.posting_day <= day)


def owed_on(db: Database, day: str, keys: Sequence[str]) -> dict[str, int]:
    """What each logged id_key owed as a posting day ended. With `keys`, others may be missing."""
    named = keys if len(keys) <= _MOST_KEYS_NAMED else ()
    condition = f"folded IN ({marks(named)})" if named else "1 = 1"
    totals, values = totals_where("debt_totals", up_to(day), condition, *named)
    statement = f"SELECT folded, SUM(cents) FROM {totals} GROUP BY 1 HAVING SUM(cents) <> 0"
    return dict(db.over(DEBT_TOTALS).rows(statement, *values))


def last_time_before(as_logged: Database, key: str, days: Period) -> str | None:
    """The time of a player's last move of before some gaming days, as posted by their end."""
    time: str | None = as_logged.over(DEBT_MOVES).value(
        "SELECT played_at FROM debt_moves WHERE folded = ? AND day < ? AND posting_day || '' <= ?"
        " ORDER BY played_at DESC LIMIT 1",
        *(key, days.first, days.last),
    )
    return time


def tangled_before(db: Database, days: Period) -> set[str]:
    """Who has a write-off from before some gaming days, or a payment that names a debt of those."""
    older = "SELECT folded FROM debt_moves WHERE day < ? AND posting_day || '' <= ?"
    statement = f"""
        {older} AND kind = ? UNION {older} AND pays <> '' AND debt_key IN (
            SELECT debt_key FROM debt_moves
            WHERE posting_day BETWEEN ? AND ? AND day >= ? AND kind || '' IN ({marks(DEBT_KINDS)})
        )
    """
    ends = days.first, days.last
    parameters = *ends, WRITE_OFF, *ends, *ends, days.first, *DEBT_KINDS
    return {key for (key,) in db.over(DEBT_MOVES).rows(statement, *parameters)}


def with_returned_checks(db: Database) -> set[str]:
    return {move.folded for move in DEBT_MOVES.select(db, "kind = ?", RETURNED_CHECK)}


def player_on_slip(as_logged: Database, entry: str) -> str:
    return str(as_logged.over(ENTRIES).value("SELECT player FROM entries WHERE entry = ?", entry))
