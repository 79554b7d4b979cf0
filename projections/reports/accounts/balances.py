"""Player, table and jackpot balances. Flows cover the period; balances stand at its end."""

from collections.abc import Iterable, Iterator, Sequence

from domain.accounting import flows as fl
from domain.accounting.accounts import places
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
from projections.store.database import Record, marks

_PLAYERS_AT_ONCE = 5000
_HANDS = Column("hands", "count", totalled=True)


def players(books: Books, period: Period) -> Report:
    in_period = totals_in("player_totals", period)
    sums = ", ".join(f"SUM({column})" for column in (*PLAYER_COLUMNS, PLAYER_BALANCE))
    flows = books.db.rows(f"SELECT player, {sums} FROM {in_period} GROUP BY player")
    balances: dict[str, int] = {}
    if period.first != BEGINNING:
        person_of = {name: person for person, *_ in flows for name in books.ids_of(person)}
        for name, cents in _changes(books, [*person_of], up_to(period.last)):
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


def _changes(books: Books, ids: Sequence[str], period: Period) -> Iterator[Record]:
    """Listed, since PostgreSQL would scan a subquery of a new day's players once for each row."""
    for start in range(0, len(ids), _PLAYERS_AT_ONCE):
        some = ids[start : start + _PLAYERS_AT_ONCE]
        totals = totals_in("player_totals", period, f"player IN ({marks(some)})")
        statement = f"SELECT player, SUM({PLAYER_BALANCE}) FROM {totals} GROUP BY player"
        yield from books.as_logged.rows(statement, *[*some] * len(spans(period)))


def player_change(books: Books, person: str, period: Period) -> int:
    return sum(cents for _, cents in _changes(books, books.ids_of(person), period))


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
