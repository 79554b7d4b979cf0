"""Totals that wait in memory reach the database as if each had been added by itself."""

import pytest

from ledger.log.databases.sqlite import scratch_read_models
from projections.models import READ_MODELS
from projections.models.totals import HAND_TOTALS
from projections.store import summing


@pytest.mark.parametrize("most_rows_held", [1, 5, 1000])
def test_each_grain_has_the_sum_of_its_parts(monkeypatch, most_rows_held):
    monkeypatch.setattr(summing, "_MOST_ROWS_HELD", most_rows_held)
    with scratch_read_models() as db:
        held = summing.Summing(db, READ_MODELS)
        HAND_TOTALS.add(held, 0, {("2026-03-31", "A"): [3], ("2026-03-31", "B"): [1]})
        HAND_TOTALS.add(held, 8192, {("2026-03-31", "A"): [-3], ("2026-04-01", "A"): [4]})
        HAND_TOTALS.add(held, 16384, {("2026-04-01", "A"): [5]})
        held.flush()
        held.flush()  # and nothing is added twice
        assert db.rows("SELECT span, table_name, hands FROM hand_totals ORDER BY 1, 2") == [
            ("2026", "A", 9),
            ("2026", "B", 1),
            ("2026-03", "A", 0),
            ("2026-03", "B", 1),
            ("2026-03-31", "A", 0),
            ("2026-03-31", "B", 1),
            ("2026-03-31 000000000000", "A", 3),
            ("2026-03-31 000000000000", "B", 1),
            ("2026-03-31 000000008192", "A", -3),
            ("2026-04", "A", 9),
            ("2026-04-01", "A", 9),
            ("2026-04-01 000000008192", "A", 4),
            ("2026-04-01 000000016384", "A", 5),
        ]
