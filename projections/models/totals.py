"""Totals by day, month and year: what flowed in a period, and so what stands at its end."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

from domain import events as ev
from domain.accounting.accounts import ALL_PLAYERS, PLAYER, Transfer, player_account, split_account
from domain.accounting.flows import DROP, FEES, FLOWS, PLAYER_SIGNS, WIN, Figure, flows_of
from domain.booking import Booking
from domain.calendar import BEGINNING, Period, add_days, month_end
from domain.ids import DEALER, id_key
from projections.store.database import Database, Record, Writable, marks
from projections.store.read_model import GRAINS, ReadModel, StoredTable, TotalsTable

PLAYER_COLUMNS = ("hands", *PLAYER_SIGNS)
PLAYER_BALANCE = " + ".join(f"{sign} * {column}" for column, sign in PLAYER_SIGNS.items())
_PLAYER_FIELDS = {"grain": str, "span": str, "player": str} | dict.fromkeys(PLAYER_COLUMNS, int)
PlayerTotal: Any = NamedTuple("PlayerTotal", _PLAYER_FIELDS.items())  # type: ignore[misc]


class HandTotal(NamedTuple):
    grain: str
    span: str
    table_name: str
    hands: int


class AccountTotal(NamedTuple):
    """What a flow added to an account. All players together are one account."""

    grain: str
    span: str
    account: str
    flow: str
    late: int  # 1 for prior-period items
    cents: int


class PlayerRow(NamedTuple):
    """A player's first spelling, which is the one that events use."""

    folded: str  # their id_key
    player: str
    position: int


PLAYER_TOTALS = TotalsTable(
    "player_totals", PlayerTotal, ["player"], ["player", "grain", "span"]
).naming_players(player=str)
HAND_TOTALS = TotalsTable("hand_totals", HandTotal, ["table_name"])
# Without the cents in its index, SQLite reads every account's rows to find one account's.
ACCOUNT_TOTALS = TotalsTable(
    "account_totals",
    AccountTotal,
    ["account", "flow", "late"],
    ["account", "grain", "span", "cents"],
)
# Only a replay from the start can tell which booking first named a player.
# `folded` is not merged, so that either of two merged ids finds the person.
PLAYERS = StoredTable("players", PlayerRow, ["folded"], touched="1 = 0").naming_players(player=str)
_Sums = dict[Record, list[int]]
_COUNTED: set[type[ev.Event]] = {ev.HandRuled, ev.HandReversed, ev.HandRecounted, ev.PlayersMerged}


class _Totals:
    """Gathers a part's transfers and hands. Many are alike, so they are counted before adding."""

    def __init__(self) -> None:
        self._transfers: dict[tuple[str, bool], list[Transfer]] = defaultdict(list)
        self._seated: dict[tuple[str, int], list[str]] = defaultdict(list)  # by day and change
        self._tables: _Sums = defaultdict(lambda: [0])
        self._first_seen: dict[str, int] = {}  # by account

    def add(self, booking: Booking) -> None:
        self._transfers[booking.heading.posting_day, booking.is_late] += booking.transfers
        self._see(booking.net, booking)
        for event in booking.events_among(_COUNTED):
            if type(event) is ev.HandRuled:
                self._count_hand(booking, [verdict.player for verdict in event.verdicts], 1)
            elif type(event) is ev.HandReversed:
                self._count_hand(booking, event.players, -1)
            elif type(event) is ev.HandRecounted:
                self._count_hand(booking, event.players, event.change)
            elif type(event) is ev.PlayersMerged:  # it may bring a name that has not played
                self._see([player_account(event.into)], booking)

    def _see(self, accounts: Iterable[str], booking: Booking) -> None:
        for account in filterfalse(self._first_seen.__contains__, accounts):
            self._first_seen[account] = booking.position

    def _count_hand(self, booking: Booking, players: Sequence[str], change: int) -> None:
        day = booking.heading.posting_day
        self._tables[day, booking.heading.table][0] += change
        accounts = [player_account(player) for player in players if player != DEALER]
        self._seated[day, change] += accounts
        self._see(accounts, booking)

    def flush(self, db: Writable, part: int) -> None:
        accounts: _Sums = defaultdict(lambda: [0])
        players: _Sums = defaultdict(lambda: [0] * len(PLAYER_COLUMNS))
        for (day, change), seated in self._seated.items():
            for account, hands in Counter(seated).items():
                players[day, account.removeprefix(PLAYER)][0] += change * hands
        for (day, is_late), transfers in self._transfers.items():
            for (flow, account), cents in _by_flow_and_account(transfers).items():
                if is_player := account.startswith(PLAYER):
                    column = FLOWS[flow].player_column or ""
                    sums = players[day, account.removeprefix(PLAYER)]
                    sums[PLAYER_COLUMNS.index(column)] += PLAYER_SIGNS[column] * cents
                accounts[day, ALL_PLAYERS if is_player else account, flow, int(is_late)][0] += cents
        seen = ((*split_account(account), at) for account, at in self._first_seen.items())
        names = [PlayerRow(id_key(name), name, at) for place, name, at in seen if place == "player"]
        if names:
            db.insert(PLAYERS.name, names, "ON CONFLICT DO NOTHING")
        PLAYER_TOTALS.add(db, part, players)
        HAND_TOTALS.add(db, part, self._tables)
        ACCOUNT_TOTALS.add(db, part, accounts)
        for stored in (self._transfers, self._seated, self._tables, self._first_seen):
            stored.clear()


MODEL = ReadModel("totals", 3, [PLAYER_TOTALS, HAND_TOTALS, ACCOUNT_TOTALS, PLAYERS], tally=_Totals)


def _by_flow_and_account(transfers: Iterable[Transfer]) -> Mapping[tuple[str, str], int]:
    sums: dict[tuple[str, str], int] = defaultdict(int)
    for move, times in Counter(transfers).items():
        sums[move.flow, move.source] -= move.cents * times
        sums[move.flow, move.target] += move.cents * times
    return sums


def spellings(db: Database, keys: Sequence[str]) -> dict[str, str]:
    """The ledger's spelling of each of these players that it knows, by id_key."""
    return {
        row.folded: row.player for row in PLAYERS.select(db, f"folded IN ({marks(keys)})", *keys)
    }


def oddly_spelt_players(db: Database) -> list[str]:
    """Those with more to their id than plain letters, digits and single spaces."""
    plain = f"{ascii_lowercase}{digits} :-'"
    is_odd = "ltrim(folded, ?) <> '' OR folded LIKE ? OR folded LIKE ?"
    return [
        row.player for row in PLAYERS.select(db, f"{is_odd} ORDER BY position", plain, "%  %", "'%")
    ]


def totals_in(table: str, period: Period) -> str:
    """A subquery for a totals table's rows that cover a period once: years, months and days."""
    return totals_where(table, period, "1 = 1")[0]


def totals_where(
    table: str, period: Period, condition: str, *values: object
) -> tuple[str, Sequence[object]]:
    """The same for only the rows that meet a condition, and the subquery's parameters.

    Days are written into the text, which is safe because a Period holds only parsed dates.
    """
    selects = [
        f"SELECT * FROM {table}"
        f" WHERE grain = '{grain}' AND span BETWEEN '{first}' AND '{last}' AND {condition}"
        for grain, first, last in spans(period)
    ]
    return f"({' UNION ALL '.join(selects)}) AS totals", values * len(selects)


def spans(period: Period, grains: Sequence[str] = ("year", "month")) -> list[tuple[str, str, str]]:
    """(grain, first span, last span) ranges that cover a period once."""
    first, last = period.first, period.last
    if not grains or first > last:
        return [("day", first, last)]
    grain, *finer = grains
    opening, closing = _span_holding(first, grain), _span_holding(last, grain)
    if opening == closing != period:
        return spans(period, finer)
    ranges = []
    if first > opening.first:
        ranges += spans(Period(first, opening.last), finer)
        first = add_days(opening.last, 1)
    if last < closing.last:
        ranges += spans(Period(closing.first, last), finer)
        last = add_days(closing.first, -1)
    return (
        [*ranges, (grain, first[: GRAINS[grain]], last[: GRAINS[grain]])]
        if first < last
        else ranges
    )


def _span_holding(day: str, grain: str) -> Period:
    if grain == "year":
        return Period(f"{day[:4]}-01-01", f"{day[:4]}-12-31")
    return Period(f"{day[:7]}-01", month_end(day))


def up_to(day: str) -> Period:
    return Period(BEGINNING, day)


class TableTakings(NamedTuple):
    win: int
    fees: int
    drop: int


class Flows:
    """What each flow added to each account in a period."""

    def __init__(self, db: Database, period: Period) -> None:
        self.by_account: Mapping[str, dict[str, int]] = defaultdict(dict)
        for account, flow, cents in db.over(ACCOUNT_TOTALS).rows(
            f"SELECT account, flow, SUM(cents) FROM {totals_in('account_totals', period)}"
            " GROUP BY account, flow"
        ):
            self.by_account[account][flow] = cents

    def into(self, account: str, *flows: str) -> int:
        """What these flows, or all of them, added to an account. Negative if they took from it."""
        known = self.by_account.get(account, {})
        return sum(known.get(flow, 0) for flow in flows) if flows else sum(known.values())

    def figure(self, table: str, figure: Figure) -> int:
        return figure.sign * self.into(f"{figure.place}:{table}", *flows_of(figure))

    def takings(self, table: str) -> TableTakings:
        return TableTakings(*(self.figure(table, figure) for figure in (WIN, FEES, DROP)))


def account_change(
    db: Database, account: str, period: Period, *, without: Iterable[str] = ()
) -> int:
    """What a period added to one account, other than a player's, leaving some flows out."""
    totals, values = totals_where("account_totals", period, "account = ?", account)
    statement = f"SELECT flow, SUM(cents) FROM {totals} GROUP BY flow"
    flows = db.over(ACCOUNT_TOTALS).rows(statement, *values)
    left_out = set(without)
    return sum(cents for flow, cents in flows if flow not in left_out)


def totals_of_day(db: Database, day: str) -> list[tuple[str, str, int, int]]:
    """(account, flow, whether it is late, cents) for all that was posted on a day."""
    statement = "SELECT account, flow, late, cents FROM account_totals WHERE grain = 'day'"
    return db.over(ACCOUNT_TOTALS).rows(f"{statement} AND span = ?", day)


def hands_by_table(db: Database, period: Period) -> dict[str, int]:
    statement = f"SELECT table_name, SUM(hands) FROM {totals_in('hand_totals', period)} GROUP BY 1"
    return dict(db.over(HAND_TOTALS).rows(statement))
