"""Months for which no bank statement has come."""

import pytest

from domain.rules.bank.records import Statement
from domain.rules.status.bank_items import missing_statements

JANUARY = Statement("a", "2026-01-05", "2026-01-28", None, None, False)
MID_MARCH_TO_MID_APRIL = Statement("b", "2026-03-15", "2026-04-14", 0, 0, True)


@pytest.mark.parametrize(
    ("today", "days"),
    [
        ("2026-01-29", []),
        ("2026-06-15", ["2026-02-28"]),
        ("2026-06-16", ["2026-02-28", "2026-05-31"]),
    ],
)
def test_a_month_that_no_statement_reaches_is_listed_after_15_days(today, days):
    rows = missing_statements([MID_MARCH_TO_MID_APRIL, JANUARY], today)
    assert [row.day for row in rows] == days
