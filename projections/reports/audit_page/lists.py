"""What the page's parts share: runs of days, and lists that say when they are cut short."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from domain.calendar import add_days, days_between
from domain.steps import NextStep, words
from projections.report import Report

MOST_ROWS_LISTED = 200
_MOST_IDLE_DAYS = 366  # a longer gap is a mistyped year, and would be most of a chart


def with_idle_days(days: Sequence[str]) -> list[str]:
    """These days, with the days between them."""
    filled = list(days[:1])
    for before, day in pairwise(days):
        gap = days_between(before, day)
        if gap <= _MOST_IDLE_DAYS:
            filled += (add_days(before, offset) for offset in range(1, gap))
        filled.append(day)
    return filled


def shortened(
    report: Report, whole: NextStep, most: int = MOST_ROWS_LISTED, out_of: int = 0
) -> Report:
    """A report's last rows, and the step that gives them all.

    `out_of` is how many rows there are, where the report holds only the last of them.
    """
    if (rows := out_of or len(report)) <= most:
        return report
    note = words(f"Shortened to the last {most} of {rows:,}. ", whole, " has them all.")
    return replace(report, rows=report.rows[-most:], notes=[note, *report.notes])
