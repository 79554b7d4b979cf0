"""The cash worklist: what each person paid in, and took out, in one gaming day."""

from domain.actions import ACTIONS
from domain.calendar import Period
from domain.ids import ANONYMOUS, id_key
from domain.money import dollars
from projections.books import Books
from projections.database import marks
from projections.report import Column, Report, money, tabulate

# By the slip's own gaming day, whenever it was posted. An unrated player's slips stay apart.
_TOTALS = """
    SELECT day, player, CAST(? AS TEXT), SUM(cents), COUNT(*), MAX(cents), MIN(entry) FROM entries
    WHERE day BETWEEN ? AND ? AND kind IN ({kinds}) AND status = 'live' AND tender = 'cash'
    GROUP BY day, player,
        CASE WHEN player = 'anon' OR substr(player, 1, 5) = 'anon:' THEN entry ELSE '' END
    HAVING SUM(cents) >= ?
"""
_COLUMNS = (
    *(Column("day", "day"), Column("player"), Column("direction"), money("amount", totalled=False)),
    *(Column("slips", "count"), Column("needs"), money("largest", totalled=False, minor=True)),
    Column("entry", minor=True),
)


def cash_report(books: Books, period: Period) -> Report:
    """List cash over the currency-report and log thresholds.

    Cash in and cash out are totalled apart, for each person and gaming day. Checks and wires
    do not count, and cash paid on a marker does.
    """
    controls = books.house.casino.controls
    least = min(controls.cash_log, controls.currency_report + 1)
    found = []
    for direction in ("in", "out"):
        kinds = [action.name for action in ACTIONS.values() if action.cash_goes == direction]
        statement = _TOTALS.format(kinds=marks(kinds))
        found += books.db.rows(statement, direction, period.first, period.last, *kinds, least)
    found.sort(key=lambda row: (row[0], id_key(row[1]), row[2], row[-1]))
    rows = (
        (
            *(day, player, direction, cents, slips),
            "currency-report" if cents > controls.currency_report else "log",
            *(largest, entry if slips == 1 else None),
        )
        for day, player, direction, cents, slips, largest, entry in found
    )
    note = (
        f"A currency report is for more than {dollars(controls.currency_report):,}, and the log"
        f" for {dollars(controls.cash_log):,} or more, in or out, a person a gaming day."
        f" Slips of {ANONYMOUS} are judged one by one."
    )
    return tabulate(f"Cash worklist, {period}", _COLUMNS, rows, [note])
