"""What each booking lent to a player, or took off their debt."""

from domain import events as ev
from domain.accounting.accounts import PLAYER, net_by_account
from domain.accounting.holdings import MARKERS_HELD, RETURNED_CHECKS
from domain.booking import Booking
from domain.calendar import Period
from domain.ids import id_key
from domain.rules.credit import DEBT_KINDS, RETURNED_CHECK, WRITE_OFF, DebtMove
from projections.models.register import ENTRIES
from projections.store.database import Database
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
        changes.insert(DEBT_MOVES, DebtMove(*who, heading.label, *when, cents, pays))


MODEL = ReadModel("markers", version=2, tables=[DEBT_MOVES], folds={ev.Heading: _recorded})


def has_markers(db: Database) -> bool:
    return db.over(DEBT_MOVES).value("SELECT 1 FROM debt_moves LIMIT 1") is not None


def moves_of_debtors(db: Database, day: str, *, settled: bool) -> list[DebtMove]:
    """Of those who owe, or have overpaid, as a posting day ends. `settled` adds all the others."""
    unsettled = "" if settled else "GROUP BY folded HAVING SUM(cents) <> 0"
    return _moves_of(db, day, f"posting_day <= ? {unsettled}", day)


def moves_of_those_posted_in(db: Database, period: Period, day: str) -> list[DebtMove]:
    return _moves_of(db, day, "posting_day BETWEEN ? AND ?", period.first, period.last)


def moves_of_those_booked_after(db: Database, position: int, day: str) -> list[DebtMove]:
    return _moves_of(db, day, "position > ?", position)


def moves_of_those_with_returned_checks(db: Database, day: str) -> list[DebtMove]:
    return _moves_of(db, day, "kind = ?", RETURNED_CHECK)


def _moves_of(db: Database, day: str, chosen: str, *parameters: object) -> list[DebtMove]:
    """All the moves up to a posting day, of every player who has a move that is `chosen`."""
    players = f"folded IN (SELECT folded FROM debt_moves WHERE {chosen})"
    condition = f"posting_day <= ? AND {players} ORDER BY position"
    return DEBT_MOVES.select(db, condition, day, *parameters)


def player_on_slip(as_logged: Database, entry: str) -> str:
    return str(as_logged.over(ENTRIES).value("SELECT player FROM entries WHERE entry = ?", entry))
