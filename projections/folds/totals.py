"""Totals by day and by month, for players, tables and accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from domain import events as ev
from domain.accounts import ADJUSTMENT_FLOWS, PLAYER, WAGER_FLOWS, Transfer, player_account
from domain.booking import Booking
from domain.ids import DEALER, id_key
from projections.database import READ_MODELS, Record, Writable, marks
from projections.folds.pending import Folds, Pending, PlayedHand
from projections.totals import ALL_PLAYERS, PLAYER_COLUMNS

# For each flow, the player's column, and the sign with which money reaching the player counts.
_COLUMN_OF_FLOW = {
    **dict.fromkeys(WAGER_FLOWS, ("wagered", -1)),
    **dict.fromkeys(("payout", "jackpot-award"), ("won", 1)),
    **dict.fromkeys(ADJUSTMENT_FLOWS, ("adjustments", 1)),
    "fee": ("fees", -1),
    "buy-in": ("buy_ins", 1),
    "cash-out": ("cash_outs", -1),
    "tip": ("tips", -1),
}
_SLOT_OF_FLOW = {
    flow: (PLAYER_COLUMNS.index(column), sign) for flow, (column, sign) in _COLUMN_OF_FLOW.items()
}
_Sums = dict[Record, list[int]]


class Totals:
    """Sums bookings in memory, and adds the sums to the stored totals when flushed."""

    def __init__(self) -> None:
        self._transfers: dict[tuple[str, bool], list[Transfer]] = defaultdict(list)
        self._players: _Sums = defaultdict(lambda: [0] * len(PLAYER_COLUMNS))
        self._tables: _Sums = defaultdict(lambda: [0])
        self._accounts: _Sums = defaultdict(lambda: [0])

    def __len__(self) -> int:
        return len(self._players) + len(self._accounts)

    def add(self, booking: Booking) -> None:
        self._transfers[booking.heading.posting_day, booking.is_late] += booking.transfers

    def condense(self, hands: Iterable[PlayedHand]) -> None:
        """Reduce these hands, and the transfers held so far, to sums."""
        for day, table, players, change in hands:
            self._tables[day, table][0] += change
            for player in players:
                self._players[day, player_account(player)][0] += change
        for (day, late), transfers in self._transfers.items():
            for (flow, account), cents in _by_flow_and_account(transfers).items():
                is_player = account.startswith(PLAYER)
                if is_player:
                    slot, sign = _SLOT_OF_FLOW[flow]
                    self._players[day, account][slot] += sign * cents
                pooled = ALL_PLAYERS if is_player else account
                self._accounts[day, pooled, flow, int(late)][0] += cents
        self._transfers.clear()

    def flush(self, db: Writable) -> None:
        """Store what has been condensed."""
        players: _Sums = {
            (day, account.removeprefix(PLAYER)): sums
            for (day, account), sums in self._players.items()
        }
        names = [(id_key(name), name) for name in dict.fromkeys(name for _, name in players)]
        db.execute_many("INSERT INTO players VALUES (?, ?) ON CONFLICT DO NOTHING", names)
        _add_to(db, "player_totals", PLAYER_COLUMNS, players)
        _add_to(db, "hand_totals", ("hands",), self._tables)
        _add_to(db, "account_totals", ("cents",), self._accounts)
        for sums in (self._players, self._tables, self._accounts):
            sums.clear()


def _hand_ruled(event: ev.HandRuled, booking: Booking, pending: Pending) -> None:
    players = [verdict[0] for verdict in event.verdicts if verdict[0] != DEALER]
    pending.hands.append((booking.heading.posting_day, booking.heading.table, players, 1))


def _hand_reversed(event: ev.HandReversed, booking: Booking, pending: Pending) -> None:
    pending.hands.append((booking.heading.posting_day, booking.heading.table, event.players, -1))


FOLDS: Folds = {ev.HandRuled: _hand_ruled, ev.HandReversed: _hand_reversed}


def _by_flow_and_account(transfers: Iterable[Transfer]) -> Mapping[tuple[str, str], int]:
    sums: dict[tuple[str, str], int] = defaultdict(int)
    for (flow, source, target, cents), times in Counter(transfers).items():
        sums[flow, source] -= cents * times
        sums[flow, target] += cents * times
    return sums


def _add_to(db: Writable, table: str, columns: Sequence[str], by_day: _Sums) -> None:
    key = READ_MODELS[table]
    additions = ", ".join(f"{column} = {table}.{column} + excluded.{column}" for column in columns)
    statement = (
        f"INSERT INTO {table} VALUES ({marks((*key, *columns))})"
        f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {additions}"
    )
    db.execute_many(statement, list(_both_grains(by_day)))


def _both_grains(by_day: _Sums) -> Iterator[Record]:
    by_month: _Sums = {}
    for (day, *subject), sums in by_day.items():
        yield ("day", day, *subject, *sums)
        key = (day[:7], *subject)
        so_far = by_month.get(key)
        by_month[key] = [a + b for a, b in zip(so_far, sums, strict=True)] if so_far else sums
    for key, sums in by_month.items():
        yield ("month", *key, *sums)
