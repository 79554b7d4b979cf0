"""Loads the runs of days that have entries, to tell real play from a mistyped date."""

from collections.abc import Iterator
from functools import partial

from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.rules.status.stray_dates import FAR_DAYS, real_and_stray
from projections.models.queries.floor_entries import count_standing_entries, day_played_in
from projections.store.database import Database


def runs_of_days(db: Database, until: str = FOREVER) -> tuple[list[Period], list[Period]]:
    """The runs of real play, and the stray ones. It takes about two index seeks a year."""
    return real_and_stray(list(_runs(db, until)), partial(count_standing_entries, db))


def _runs(db: Database, until: str) -> Iterator[Period]:
    def days_after(day: str, last: str) -> Period:
        return Period(add_days(day, 1), min(last, until))

    last = BEGINNING
    while first := day_played_in(db, days_after(last, FOREVER)):
        last = first
        while later := day_played_in(db, days_after(last, add_days(last, FAR_DAYS)), latest=True):
            last = later
        yield Period(first, last)
