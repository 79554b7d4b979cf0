"""Which gaming days' reports the newer bookings can have changed."""

from domain.accounting.accounts import player_account
from domain.calendar import BEGINNING, FOREVER, Period
from domain.ids import id_key
from projections.facts.filing import day_of_item
from projections.models.days import first_open_day
from projections.models.totals import spellings
from projections.store.database import Database

_OF_THE_HOUSE = "('casino', 'clock', 'table', 'staff', 'request', 'merge', 'filing')"
_OF_PATRONS = "('merge', 'filing')"
_OF_NO_DAY = "('request', 'merge', 'filing')"
_MOVE_NO_MONEY = "('resolution', 'acceptance', 'hand-gap')"
_REQUESTED_DAYS = """
    SELECT day FROM requests
    WHERE entry IN (SELECT entry FROM bookings WHERE position > ? AND kind = 'request')
"""
# A row of `status` can show on later days than its own.
_FIRST_ACCEPTED_DAY = "SELECT MIN(day) FROM acceptances WHERE position > ?"


def days_touched_after(db: Database, position: int) -> tuple[str, set[str]]:
    """The first day whose balances may have changed, and the days that show a changed entry."""
    if not position:
        return BEGINNING, set()
    moved_from = db.value(_FIRST_ACCEPTED_DAY, position) or FOREVER
    for is_of_the_house, posting_day in db.rows(
        f"SELECT DISTINCT kind IN {_OF_THE_HOUSE}, posting_day FROM bookings"
        f" WHERE position > ? AND kind NOT IN {_OF_NO_DAY} AND act NOT IN {_MOVE_NO_MONEY}",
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
    touched = {day for days in (*rows, *db.rows(_REQUESTED_DAYS, position)) for day in days}
    for kind, label in db.rows(
        f"SELECT DISTINCT kind, label FROM bookings WHERE position > ? AND kind IN {_OF_PATRONS}",
        position,
    ):
        if kind == "filing":
            touched.add(day_of_item(label) or FOREVER)
        else:
            moved_from = min(moved_from, _first_day_of(db, label))
    return moved_from, touched


def _first_day_of(db: Database, player: str) -> str:
    """Of whichever person this id now stands for."""
    person = spellings(db, [id_key(player)]).get(id_key(player), player)
    statement = "SELECT MIN(day) FROM postings JOIN bookings USING (position) WHERE account = ?"
    return str(db.value(statement, player_account(person)) or FOREVER)


def booked_days(db: Database, period: Period) -> set[str]:
    """The days that anything was ever booked for or posted on, even if it was reversed since."""
    rows = db.rows(
        "SELECT DISTINCT day, posting_day FROM bookings"
        f" WHERE posting_day >= ? AND kind NOT IN {_OF_THE_HOUSE}",
        period.first,
    )
    return {day for days in rows for day in days if period.first <= day <= period.last}
