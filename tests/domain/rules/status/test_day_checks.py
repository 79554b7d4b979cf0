"""Checks on one open day. Copy any of these to test a new check: no database is needed."""

from collections import Counter

import pytest

from domain.house.casino import Controls
from domain.ids import id_key
from domain.rules.counts import Check
from domain.rules.status.day_checks import OpenDay
from domain.rules.status.kinds import STATUS_KINDS, RowKind, rows_of_day
from domain.rules.status.rows import StatusRow, row_id
from tests.domain.rules.tables import DAY, line


def rows_for(*checks, **thresholds):
    return list(rows_of_day(OpenDay("2026-03-01", checks, Controls(**thresholds))))


def heavy_fills(facts):
    """An example of a new check: a table took over 50,000.00 in fills."""
    fills = Counter()
    for part in facts.tables:  # a table that is counted by shift has one part for each
        fills[part.table.name] += part.booked["fills"]
    for table, cents in fills.items():
        if cents > 50_000_00:
            name = row_id("H", facts.day, id_key(table), cents)
            yield StatusRow(name, facts.day, table, cents, "it took over 50,000.00 in fills")


HEAVY_FILLS = RowKind("heavy-fills", "heavily filled table", "heavily filled tables", heavy_fills)


@pytest.mark.parametrize(("swing", "found"), [(20_000_00, []), (20_000_01, [50_000_01])])
def test_a_new_check_is_a_function_and_a_line_in_the_list_of_kinds(monkeypatch, swing, found):
    monkeypatch.setitem(STATUS_KINDS, HEAVY_FILLS.name, HEAVY_FILLS)
    shifts = [
        line(name="day", booked={"fills": 30_000_00}),
        line(name="swing", booked={"fills": swing}),
    ]
    assert [row.cents for row in rows_of_day(OpenDay(DAY, [], Controls(), shifts))] == found


def test_a_short_count_is_a_variance_with_the_id_that_it_has_always_had():
    [row] = rows_for(Check("CD1", "fees", expected=4_50, counted=4_00))
    assert (row.id, row.kind, row.cents) == ("20260301-VDHPI3KH", "variance", -50)


@pytest.mark.parametrize(("counted", "rows"), [(1999_01, 0), (1999_00, 0), (1998_99, 1)])
def test_only_a_variance_beyond_the_threshold_needs_a_person(counted, rows):
    assert len(rows_for(Check("CD1", "tray", 2000_00, counted), variance_threshold=1_00)) == rows


def test_a_row_has_a_new_id_when_its_figure_changes():
    ids = {rows_for(Check("CD1", "fees", 4_50, counted))[0].id for counted in (4_00, 3_00, None)}
    assert len(ids) == 3


def test_an_unchecked_count_needs_no_person():
    assert rows_for(Check("BJ1", "drop", 500_00, 500_00, is_compared=False)) == []


def test_an_uncounted_tray_below_zero_is_missing_and_impossible():
    rows = rows_for(Check("CD1", "tray", -500_00, None, "grave"))
    assert [(row.kind, row.detail) for row in rows] == [
        ("not-counted", "the tray count of the grave shift is missing"),
        ("impossible-balance", "the books leave the tray of the grave shift at -500.00"),
    ]
