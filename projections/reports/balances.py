"""Player, table and jackpot balances. Flows cover the period; balances stand at its end."""

from collections.abc import Iterable, Sequence

from domain import flows as fl
from domain.accounts import places
from domain.calendar import BEGINNING, Period
from domain.ids import id_key
from projections.books import Books
from projections.models.house import tables_in
from projections.models.totals import (
    PLAYER_BALANCE,
    PLAYER_COLUMNS,
    Flows,
    hands_by_table,
    spans,
    totals_in,
    up_to,
)
from projections.report import Column, Report, Value, money, tabulate

_HANDS = Column("hands", "count", totalled=True)


def players(books: Books, period: Period) -> Report:
    in_period = totals_in("player_totals", period)
    sums = ", ".join(f"SUM({column})" for column in (*PLAYER_COLUMNS, PLAYER_BALANCE))
    flows = books.db.rows(f"SELECT player, {sums} FROM {in_period} GROUP BY player")
    balances: dict[str, int] = {}
    if period.first != BEGINNING:
        active = f"player IN (SELECT player FROM {in_period})"
        so_far = totals_in("player_totals", up_to(period.last), active)
        statement = f"SELECT player, SUM({PLAYER_BALANCE}) FROM {so_far} GROUP BY player"
        balances = dict(books.as_logged.rows(statement))
        merged = (player for player, *_ in flows if len(books.ids_of(player)) > 1)
        balances |= {player: player_change(books, player, up_to(period.last)) for player in merged}
    rows = []
    for player, *figures, change in sorted(flows, key=lambda row: id_key(row[0])):
        if any(figures):
            hands, wagered, fees, won, *cash, adjustments, markers = figures
            play = (hands, wagered, fees, won, won - wagered - fees)
            rows.append((player, *play, *cash, balances.get(player, change), adjustments, markers))
    columns = (
        Column("player"),
        _HANDS,
        *map(money, ("wagered", "fees", "won", "net", "buy_ins", "cash_outs", "tips", "balance")),
        money("adjustments", minor=True),
        money("markers", minor=True),
    )
    return tabulate(f"Players, {period}", columns, rows)


def player_change(books: Books, person: str, period: Period) -> int:
    query = (
        f"SELECT SUM({PLAYER_BALANCE}) FROM player_totals"
        " WHERE player = ? AND grain = ? AND span BETWEEN ? AND ?"
    )
    return sum(
        books.as_logged.value(query, player, *span) or 0
        for player in books.ids_of(person)
        for span in spans(period)
    )


def tables(books: Books, period: Period) -> Report:
    flows, standing = _flows_and_standing(books, period)
    hands = hands_by_table(books.db, period)
    before, after = (
        (fl.FEES, fl.WIN, fl.DROP, fl.FILLS, fl.CREDITS),
        (fl.TRAY_ADJUSTMENTS, fl.OVER_SHORT, fl.MARKERS),
    )
    columns = [Column("table"), Column("game"), _HANDS, *_columns(before, "tray", after)]
    columns.append(money("drop_box_adjustments", minor=True))  # the master report adds the two
    rows: Iterable[Sequence[Value]] = (
        (
            table.name,
            table.game,
            hands.get(table.name, 0),
            *(flows.figure(table.name, figure) for figure in before),
            standing.into(places(table.name).tray),
            *(flows.figure(table.name, figure) for figure in (*after, fl.DROP_ADJUSTMENTS)),
        )
        for table in tables_in(books.house, period)
    )
    return tabulate(f"Tables, {period}", columns, rows)


def jackpots(books: Books, period: Period) -> Report:
    flows, standing = _flows_and_standing(books, period)
    before = fl.CONTRIBUTED, fl.JACKPOT_PAID, fl.HOUSE_WON
    after = fl.JACKPOT_ADJUSTMENTS, fl.JACKPOT_OVER_SHORT
    rows: list[Sequence[Value]] = []
    for name in (table.name for table in tables_in(books.house, period) if table.has_jackpot):
        pool = places(name).jackpot
        opening = standing.into(pool) - flows.into(pool) + flows.into(pool, "opening")
        played, mended = (
            [flows.figure(name, figure) for figure in part] for part in (before, after)
        )
        rows.append((name, opening, *played, standing.into(pool), *mended))
    columns = [Column("table"), money("opening"), *_columns(before, "balance", after)]
    return tabulate(f"Jackpots, {period}", columns, rows)


def _columns(before: Sequence[fl.Figure], balance: str, after: Sequence[fl.Figure]) -> list[Column]:
    minor = [money(figure.name, minor=True) for figure in after]
    return [*(money(figure.name) for figure in before), money(balance), *minor]


def _flows_and_standing(books: Books, period: Period) -> tuple[Flows, Flows]:
    flows = Flows(books.db, period)
    return flows, flows if period.first == BEGINNING else Flows(books.db, up_to(period.last))


BALANCES = {"players": players, "tables": tables, "jackpots": jackpots}
