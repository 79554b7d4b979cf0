"""Tables, shifts and days from which nothing has come."""

from types import SimpleNamespace

import pytest

from domain.calendar import Period
from domain.rules.status.silence import WHOLE_DAY, HeardDay, days_due, silent_days, silent_tables


def march(first, last):
    return Period(f"2026-03-{first:02}", f"2026-03-{last:02}")


def test_a_table_is_silent_for_the_whole_day_or_for_each_shift_that_sent_nothing():
    heard = {"BJ1": {"day"}, "BJ2": set(), "CD1": {WHOLE_DAY}}
    rows = silent_tables(HeardDay("2026-03-01", ["day", "grave"], heard))
    assert [(row.table, row.detail) for row in rows] == [
        ("BJ1", "no log, slip or count has come for the grave shift"),
        ("BJ2", "no log, slip or count has come"),
    ]


def test_each_run_of_silent_days_is_one_row():
    rows = silent_days(march(1, 20), [march(5, 9), march(1, 1), march(8, 10), march(25, 26)])
    assert [row.id for row in rows] == ["20260302-20260304", "20260311-20260320"]


@pytest.mark.parametrize(
    ("first_played", "retired_on", "due"),
    [
        ("2026-03-03", None, march(3, 9)),
        ("2026-03-03", "2026-03-06", march(3, 5)),
        ("2026-03-10", None, None),
        (None, None, None),
    ],
)
def test_files_are_due_from_the_first_play_until_yesterday(first_played, retired_on, due):
    tables = [SimpleNamespace(retired_on=retired_on)]
    assert days_due(Period(), "2026-03-10", first_played, tables) == due
