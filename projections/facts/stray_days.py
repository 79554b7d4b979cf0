"""Gaming days that are more likely a wrong date than real play.

Days with entries form runs, which half a year with none divides. A short run is stray, unless it is
all that the ledger has, or the busiest where every run is short.
"""

from collections.abc import Iterator

from domain.calendar import BEGINNING, FOREVER, Period, shift_day
from projections.models.register import floor_kinds
from projections.store.database import Database, marks

FAR_DAYS = 180
_LONGEST_STRAY_RUN = 31


def runs_of_days(db: Database, until: str = FOREVER) -> tuple[list[Period], list[Period]]:
    """The runs of real play, and the stray ones. It takes about two index seeks a year."""
    runs = list(_runs(db, until))
    short = [run for run in runs if run.last < shift_day(run.first, _LONGEST_STRAY_RUN)]
    if short and short == runs:
        short.remove(max(reversed(runs), key=lambda run: _size(db, run)) if runs[1:] else runs[0])
    return [run for run in runs if run not in short], short


def standing_from_the_floor() -> str:
    """A condition on `entries`, which takes a first day, a last day and `floor_kinds()`."""
    # Joining nothing to the kind keeps the planner on the index by day.
    kinds = f"kind || '' IN ({marks(floor_kinds())})"
    return f"day BETWEEN ? AND ? AND {kinds} AND status <> 'reversed'"


def _runs(db: Database, until: str) -> Iterator[Period]:
    def day_in(first: str, last: str, order: str) -> str | None:
        statement = f"SELECT day FROM entries WHERE {standing_from_the_floor()}"
        day: str | None = db.value(
            f"{statement} ORDER BY day {order} LIMIT 1", first, min(last, until), *floor_kinds()
        )
        return day

    last = BEGINNING
    while first := day_in(shift_day(last, 1), FOREVER, "ASC"):
        last = first
        while later := day_in(shift_day(last, 1), shift_day(last, FAR_DAYS), "DESC"):
            last = later
        yield Period(first, last)


def _size(db: Database, run: Period) -> int:
    statement = f"SELECT COUNT(*) FROM entries WHERE {standing_from_the_floor()}"
    return int(db.value(statement, run.first, run.last, *floor_kinds()))
