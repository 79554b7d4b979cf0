"""Gaming days that are more likely a mistyped date than real play.

The days that have entries form runs, and half a year with no entry ends a run. A short run is
stray, unless the ledger has nothing else. Where every run is short, the busiest is the real one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from domain.calendar import Period, add_days
from domain.rules.status.rows import REASON, StatusRow, row_id
from domain.steps import step

FAR_DAYS = 180
_LONGEST_STRAY_RUN_DAYS = 31


class DatedEntry(NamedTuple):
    entry: str  # its id
    table: str | None
    cents: int | None


def real_and_stray(
    runs: Sequence[Period], entries_in: Callable[[Period], int]
) -> tuple[list[Period], list[Period]]:
    short = [run for run in runs if run.last < add_days(run.first, _LONGEST_STRAY_RUN_DAYS)]
    if short and len(short) == len(runs):
        short.remove(max(reversed(runs), key=entries_in) if runs[1:] else runs[0])
    return [run for run in runs if run not in short], short


def stray_date(day: str, entries: Sequence[DatedEntry], *, is_far: bool) -> StatusRow:
    """One row for a day that is far from the rest, or else is yet to begin."""
    name = row_id("D", day, *(each.entry for each in entries))
    fault = "dated on a day that has not begun"
    if is_far:
        fault = f"more than {FAR_DAYS} days from the rest of the ledger"
    advice = "reverse what is wrongly dated, or accept this row"
    if len(entries) > 1:
        detail = f"{len(entries):,} entries are {fault}"
        return StatusRow(name, day, None, None, detail, advice, step("entries", day=day))
    [(entry, table, cents)] = entries
    reverse = step("reverse", entry=entry, reason=REASON)
    return StatusRow(name, day, table, cents, f"{entry} is {fault}", advice, reverse)
