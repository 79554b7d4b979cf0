"""What each booking lent to a player, or took off their debt."""

from collections.abc import Sequence

from domain import events as ev
from domain.accounting.accounts import PLAYER, net_by_account
from domain.accounting.holdings import MARKERS_HELD, RETURNED_CHECKS
from domain.booking import Booking
from domain.calendar import Period
from domain.ids import id_key, label_key
from domain.rules.credit import DEBT_KINDS, RETURNED_CHECK, WRITE_OFF, DebtMove, OlderMoves
from projections.models.register import ENTRIES
from projections.store.database import Database, marks
from projections.store.read_model import Changes, ReadModel, StoredTable

# A reversal is a row of its own, so that any past date is a query.
DEBT_MOVES = StoredTable(
    "debt_moves", DebtMove, ["position"], ["folded", "posting_day"], ["posting_day"], ["kind"]
).naming_players(player=str, folded=id_key)
_DEBT_FLOWS = (*DEBT_KINDS, "marker-payment", WRITE_OFF)


def _recorded(heading: ev.Heading, booking: Booking, changes: Changes) -> None:
    if MARKERS_HELD not in booking.net and RETURNED_CHECKS not in booking.net:
        return
    net = net_by_account(move for move in booking.transfers if move.flow in _DEBT_FLOWS)
    if cents := net.get(MARKERS_HELD, 0) + net.get(RETURNED_CHECKS, 0):
        [player] = (account.removeprefix(PLAYER) for account in net if account.startswith(PLAYER))
        slip = booking.events[0]
        pays = (getattr(slip, "pays", None) or "") if isinstance(slip, ev.MarkerPaid) else None
        who = booking.position, booking.entry, heading.kind, player, id_key(player)
        when = heading.day, heading.posting_day, heading.at or ""
        debt = heading.label if heading.kind in DEBT_KINDS else pays
        key = label_key(debt) if debt else None
        changes.insert(DEBT_MOVES, DebtMove(*who, heading.label, *when, cents, pays, key))


MODEL = ReadModel("markers", version=3, tables=[DEBT_MOVES], folds={ev.Heading: _recorded})


def has_markers(db: Database) -> bool:
    return db.over(DEBT_MOVES).value("SELECT 1 FROM debt_moves LIMIT 1") is not None


def all_moves(db: Database, day: str) -> list[DebtMove]:
    return DEBT_MOVES.select(db, "posting_day <= ? ORDER BY position", day)


def moves_posted_in(db: Database, period: Period) -> list[DebtMove]:
    condition = "posting_day BETWEEN ? AND ? ORDER BY position + 0"
    return DEBT_MOVES.select(db, condition, period.first, period.last)


def moves_booked_after(db: Database, position: int) -> list[DebtMove]:
    return DEBT_MOVES.select(db, "position > ?", position)


def moves_of_players(db: Database, keys: Sequence[str], day: str) -> list[DebtMove]:
    """All the moves up to a posting day, of the players with these id_keys."""
    moves = DEBT_MOVES.select_among(db, "folded", keys)
    return sorted(move for move in moves if move.posting_day <= day)


def moves_before(db: Database, days: Period) -> dict[str, OlderMoves]:
    """Each player's moves of before some gaming days, as posted by the last of those days."""
    statement = f"""
        SELECT folded, SUM(cents), MAX(played_at), MAX(CASE WHEN kind = ? OR pays <> ''
            AND debt_key IN (
                SELECT debt_key FROM debt_moves
                WHERE posting_day BETWEEN ? AND ? AND day >= ? AND kind IN ({marks(DEBT_KINDS)})
            ) THEN 1 ELSE 0 END)
        FROM debt_moves WHERE day < ? AND posting_day || '' <= ? GROUP BY folded
    """
    ends = days.first, days.last
    rows = db.over(DEBT_MOVES).rows(statement, WRITE_OFF, *ends, days.first, *DEBT_KINDS, *ends)
    return {key: OlderMoves(cents, at, bool(is_tangled)) for key, cents, at, is_tangled in rows}


def moves_of_those_with_returned_checks(db: Database, day: str) -> list[DebtMove]:
    keys = {move.folded for move in DEBT_MOVES.select(db, "kind = ?", RETURNED_CHECK)}
    return moves_of_players(db, sorted(keys), day)


def player_on_slip(as_logged: Database, entry: str) -> str:
    return str(as_logged.over(ENTRIES).value("SELECT player FROM entries WHERE entry = ?", entry))
