"""Which gaming days' reports the newer bookings can have changed."""

from domain.calendar import BEGINNING, FOREVER, Period
from projections.database import Database
from projections.models.days import first_open_day

_OF_THE_HOUSE = "('casino', 'table')"
_MOVE_NO_MONEY = "('resolution', 'hand-gap')"


def days_touched_after(db: Database, position: int) -> tuple[str, set[str]]:
    """The first day whose balances may have changed, and the days that show a changed entry."""
    if not position:
        return BEGINNING, set()
    moved_from = FOREVER
    for is_of_the_house, posting_day in db.rows(
        f"SELECT DISTINCT kind IN {_OF_THE_HOUSE}, posting_day FROM bookings"
        f" WHERE position > ? AND act NOT IN {_MOVE_NO_MONEY}",
        position,
    ):
        moved_from = min(moved_from, posting_day)
        if is_of_the_house:  # settings and new tables show in every open day
            moved_from = min(moved_from, first_open_day(db))
    # An entry shows on its own day, and on each day that any of its bookings was posted on.
    rows = db.rows(
        "SELECT DISTINCT day, posting_day FROM bookings WHERE entry IN"
        f" (SELECT entry FROM bookings WHERE position > ? AND kind NOT IN {_OF_THE_HOUSE})",
        position,
    )
    return moved_from, {day for days in rows for day in days}


def booked_days(db: Database, period: Period) -> set[str]:
    """The days that anything was ever booked for or posted on, even if it was reversed since."""
    rows = db.rows(
        "SELECT DISTINCT day, posting_day FROM bookings"
        f" WHERE posting_day >= ? AND kind NOT IN {_OF_THE_HOUSE}",
        period.first,
    )
    return {day for days in rows for day in days if period.first <= day <= period.last}
