"""Player, table and jackpot balances. Flows cover the period; balances stand at its end."""

from collections.abc import Iterable, Sequence

from domain.accounting import flows as fl
from domain.accounting.accounts import places
from domain.calendar import BEGINNING, Period
from domain.ids import id_key
from projections.books import Books
from projections.models.house import tables_in
from projections.models.queries.statements import player_changes, player_flows
from projections.models.totals import Flows, hands_by_table, up_to
from projections.report import Column, Report, Value, money, tabulate

_HANDS = Column("hands", "count", totalled=True)


def players(books: Books, period: Period) -> Report:
    flows = player_flows(books.db, period)
    balances: dict[str, int] = {}
    if period.first != BEGINNING:
        person_of = {name: person for person, *_ in flows for name in books.ids_of(person)}
        for name, cents in player_changes(books.as_logged, [*person_of], up_to(period.last)):
            balances[person_of[name]] = balances.get(person_of[name], 0) + cents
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
    changes = player_changes(books.as_logged, books.ids_of(person), period)
    return sum(cents for _, cents in changes)


def tables(books: Books, period: Period) -> Report:
    flows, standing = _flows_and_standing(books, period)
    hands = hands_by_table(books.db, period)
    before, after = (
        (fl.FEES, fl.WIN, fl.DROP, fl.FILLS, fl.CREDITS),
        (fl.TRAY_ADJUSTMENTS, fl.OVER_SHORT, fl.MARKERS),
    )
    columns = [Column("table"), Column("game"), _HANDS, *_columns(before, "tray", after)]
    columns.append(money("drop_box_adjustments", minor=True))  # master shows one sum of both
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


def _columns(before: Sequence[fl.Figure], balance: str, after: Sequence[fl.Figure]) -> list[Column]:
    minor = [money(figure.name, minor=True) for figure in after]
    return [*(money(figure.name) for figure in before), money(balance), *minor]


def _flows_and_standing(books: Books, period: Period) -> tuple[Flows, Flows]:
    flows = Flows(books.db, period)
    return flows, flows if period.first == BEGINNING else Flows(books.db, up_to(period.last))


def jackpots(books: Books, period: Period) -> Report:
    from projections.reports.accounts.jackpots import jackpot_balances  # with the rules of funds

    return jackpot_balances(books, period)


BALANCES = {"players": players, "tables": tables, "jackpots": jackpots}
