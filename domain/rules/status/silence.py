"""Tables, shifts and whole days from which nothing has come."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from domain.calendar import FOREVER, Period, add_days
from domain.house.house import Table
from domain.ids import id_key
from domain.rules.status.rows import StatusRow, row_id, run_id

WHOLE_DAY = ""  # in place of a shift's name
_ADVICE = "import what is missing, or a count sheet with opened = no"


class HeardDay(NamedTuple):
    """A finished day for which at least one log, slip or count has come."""

    day: str
    shifts: Sequence[str]  # the house's shifts on that day, if it has any
    heard: Mapping[str, Set[str]]  # for each table in use, the shifts from which something came


def days_due(
    open_days: Period, today: str, first_played: str | None, tables: Iterable[Table]
) -> Period | None:
    """The open days for which the tables should have reported by now.

    They run from the ledger's first day of play to yesterday, or until the last table retired.
    """
    all_retired = max((table.retired_on or FOREVER for table in tables), default=FOREVER)
    first = max(open_days.first, first_played or FOREVER)
    last = min(open_days.last, add_days(min(today, all_retired), -1))
    return Period(first, last) if first <= last else None


def silent_tables(facts: HeardDay) -> Iterator[StatusRow]:
    """A table that sent nothing all day, or nothing for one of the shifts."""
    day, detail = facts.day, "no log, slip or count has come"
    for table, heard in facts.heard.items():
        if not heard:
            yield StatusRow(row_id("S", day, id_key(table)), day, table, None, detail, _ADVICE)
        elif WHOLE_DAY not in heard:
            for shift in (shift for shift in facts.shifts if shift not in heard):
                name = row_id("S", day, id_key(table), shift)
                yield StatusRow(name, day, table, None, f"{detail} for the {shift} shift", _ADVICE)


def silent_days(due: Period, accounted_for: Iterable[Period]) -> Iterator[StatusRow]:
    """One row for each run of days on which no table sent anything."""
    for run in _left_of(due, accounted_for):
        detail = f"nothing has come from any table for {run}"
        yield StatusRow(run_id(run), run.first, None, None, detail, _ADVICE, last_day=run.last)


def _left_of(whole: Period, parts: Iterable[Period]) -> Iterator[Period]:
    """What is left of a period without these parts, which may overlap."""
    first = whole.first
    for part in sorted(parts, key=lambda part: part.first):
        if first < part.first <= whole.last:
            yield Period(first, add_days(part.first, -1))
        if part.first <= whole.last:
            first = max(first, add_days(part.last, 1))
    if first <= whole.last:
        yield Period(first, whole.last)
