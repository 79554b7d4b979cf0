"""Player, table and jackpot balances. Flows cover the period; balances stand at its end."""

from domain.accounts import ADJUSTMENT_FLOWS, OVER_SHORT_FLOWS, places
from domain.calendar import BEGINNING, Period
from domain.ids import id_key
from projections.books import Books
from projections.house import tables_in
from projections.report import Column, Report, money, tabulate
from projections.totals import PLAYER_COLUMNS, Flows, hands_by_table, totals_in, up_to

PLAYER_BALANCE = "won - wagered - fees + buy_ins - cash_outs - tips + adjustments"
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
        balances = dict(books.db.rows(statement))
    rows = []
    for player, *figures, change in sorted(flows, key=lambda row: id_key(row[0])):
        if any(figures):
            hands, wagered, fees, won, *cash, adjustments = figures
            play = (hands, wagered, fees, won, won - wagered - fees)
            rows.append((player, *play, *cash, balances.get(player, change), adjustments))
    columns = (
        *(Column("player"), _HANDS),
        *map(money, ("wagered", "fees", "won", "net", "buy_ins", "cash_outs", "tips", "balance")),
        money("adjustments", minor=True),
    )
    return tabulate(f"Players, {period}", columns, rows)


def tables(books: Books, period: Period) -> Report:
    flows, standing = _flows_and_standing(books, period)
    hands = hands_by_table(books.db, period)
    rows = []
    for table in tables_in(books.house, period):
        at, took = places(table.name), flows.takings(table.name)
        rows.append(
            (
                *(table.name, table.game, hands.get(table.name, 0)),
                *(took.fees, took.win, took.drop),
                flows.into(at.tray, "fill"),
                -flows.into(at.tray, "credit"),
                standing.into(at.tray),
                flows.into(at.tray, *ADJUSTMENT_FLOWS),
                -flows.into(at.over_short),
            )
        )
    columns = (
        *(Column("table"), Column("game"), _HANDS),
        *map(money, ("fees", "win", "drop", "fills", "credits", "tray")),
        *(money("adjustments", minor=True), money("over_short", minor=True)),
    )
    return tabulate(f"Tables, {period}", columns, rows)


def jackpots(books: Books, period: Period) -> Report:
    flows, standing = _flows_and_standing(books, period)
    rows = []
    for table in tables_in(books.house, period):
        if table.has_jackpot:
            pool = places(table.name).jackpot
            rows.append(
                (
                    table.name,
                    standing.into(pool) - flows.into(pool) + flows.into(pool, "opening"),
                    flows.into(pool, "jackpot-bet", "draw"),
                    -flows.into(pool, "jackpot-award", "jackpot-cover"),
                    -flows.into(pool, "jackpot-to-house"),
                    standing.into(pool),
                    flows.into(pool, *ADJUSTMENT_FLOWS),
                    flows.into(pool, *OVER_SHORT_FLOWS),
                )
            )
    columns = (
        Column("table"),
        *map(money, ("opening", "contributed", "paid", "house_won", "balance")),
        *(money("adjustments", minor=True), money("over_short", minor=True)),
    )
    return tabulate(f"Jackpots, {period}", columns, rows)


def _flows_and_standing(books: Books, period: Period) -> tuple[Flows, Flows]:
    flows = Flows(books.db, period)
    return flows, flows if period.first == BEGINNING else Flows(books.db, up_to(period.last))
