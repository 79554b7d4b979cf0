"""What the page's parts share: runs of days, and lists that are cut short openly."""

from dataclasses import replace
from datetime import date

from domain.calendar import shift_day
from projections.report import Report

MOST_ROWS_LISTED = 200


def every_day(first: str, last: str) -> list[str]:
    count = (date.fromisoformat(last) - date.fromisoformat(first)).days + 1
    return [shift_day(first, offset) for offset in range(count)]


def shortened(
    report: Report, command: str, most: int = MOST_ROWS_LISTED, out_of: int = 0
) -> Report:
    """A report's last rows, and the command that gives them all.

    `out_of` is how many rows there are, where the report holds only the last of them.
    """
    if (rows := out_of or len(report)) <= most:
        return report
    note = f"Shortened to the last {most} of {rows:,}. `pitledger {command}` has them all."
    return replace(report, rows=report.rows[-most:], notes=[note, *report.notes])
