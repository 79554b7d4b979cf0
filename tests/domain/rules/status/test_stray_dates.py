"""Telling real play from a mistyped date."""

from domain.calendar import Period
from domain.rules.status.stray_dates import real_and_stray

YEAR, WEEK = Period("2025-01-01", "2025-12-31"), Period("2026-09-01", "2026-09-07")
TYPO = Period("1970-01-02", "1970-01-02")
ENTRIES = {YEAR: 5, WEEK: 900, TYPO: 1}.get


def test_a_short_run_is_stray_beside_a_long_one_however_busy():
    assert real_and_stray([TYPO, YEAR, WEEK], ENTRIES) == ([YEAR], [TYPO, WEEK])


def test_where_every_run_is_short_the_busiest_is_real():
    assert real_and_stray([TYPO, WEEK], ENTRIES) == ([WEEK], [TYPO])
    assert real_and_stray([TYPO], ENTRIES) == ([TYPO], [])
