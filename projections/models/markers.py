"""What each booking lent to a player, or took off their debt."""

from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import PLAYER, net_by_account
from domain.accounting.holdings import MARKERS_HELD
from domain.booking import Booking
from domain.ids import id_key
from projections.books import Books
from projections.store.read_model import Changes, ReadModel, StoredTable


class DebtMove(NamedTuple):
    """A reversal is a row of its own, so that any past date is a query."""

    position: int
    entry: str
    kind: str  # marker, marker-payment or write-off
    player: str
    folded: str  # the player's id_key
    ref: str | None
    day: str
    posting_day: str
    played_at: str
    cents: int  # added to what the player owes


DEBT_MOVES = StoredTable(
    "debt_moves", DebtMove, ["position"], ["folded", "posting_day"], ["posting_day"]
)
_DEBT_FLOWS = ("marker", "marker-payment", "write-off")


def _recorded(heading: ev.Heading, booking: Booking, changes: Changes) -> None:
    if MARKERS_HELD not in booking.net:
        return
    net = net_by_account(move for move in booking.transfers if move.flow in _DEBT_FLOWS)
    if cents := net.get(MARKERS_HELD):
        [player] = (account.removeprefix(PLAYER) for account in net if account.startswith(PLAYER))
        move = DebtMove(
            booking.position,
            booking.entry,
            heading.kind,
            player,
            id_key(player),
            heading.label,
            heading.day,
            heading.posting_day,
            heading.at or "",
            cents,
        )
        changes.insert(DEBT_MOVES, move)


MODEL = ReadModel("markers", version=1, tables=[DEBT_MOVES], folds={ev.Heading: _recorded})


def has_markers(books: Books) -> bool:
    return books.db.value("SELECT 1 FROM debt_moves LIMIT 1") is not None
