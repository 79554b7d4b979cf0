"""The log of large checks."""

from domain.calendar import Period
from domain.entries.actions import ACTIONS
from domain.money import dollars
from domain.rules.worklists import check_direction
from projections.books import Books
from projections.facts.worklists import controls_on
from projections.models.queries.cages import large_slips
from projections.report import Column, Report, money, tabulate

_COLUMNS = (
    Column("day", "day"),
    Column("time", "time", minor=2),
    Column("player"),
    Column("direction", label="way"),
    money("amount", totalled=False),
    Column("action"),
    Column("ref"),
    Column("cage", minor=1),
    Column("entry", minor=3),
)


def instruments_report(books: Books, period: Period) -> Report:
    """List the large checks that the cages took in or paid out.

    The house's own checks are listed, and markers are not. Each check shows on its own gaming day.
    """
    kinds = [action.name for action in ACTIONS.values() if check_direction(action, "check")]
    least = min(each.controls.check_log for each in books.house.casinos_in(period))
    rows = [
        (
            slip.day,
            slip.played_at,
            slip.player,
            way,
            slip.cents,
            slip.kind,
            slip.label,
            books.house.cage(slip.cage or "").name,
            slip.entry,
        )
        for slip in large_slips(books.db, period, kinds, least)
        if (way := check_direction(ACTIONS[slip.kind], slip.tender))
        and (slip.cents or 0) >= controls_on(books, slip.day).check_log
    ]
    note = f"Checks of {dollars(controls_on(books, period.last).check_log):,} or more."
    return tabulate(f"Log of checks, {period}", _COLUMNS, rows, [note])
