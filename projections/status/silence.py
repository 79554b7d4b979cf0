"""Loads which tables have been heard from on each finished open day."""

from collections import defaultdict
from collections.abc import Iterator

from domain.calendar import FOREVER, Period
from domain.house.house import Table
from domain.rules.status.rows import StatusRow, run_id
from domain.rules.status.silence import WHOLE_DAY, HeardDay, days_due, silent_days, silent_tables
from projections.models.acceptances import acceptances_in
from projections.models.days import counted_shifts
from projections.models.queries.floor_entries import was_added_before_files_came
from projections.status.survey import Survey


def silences(survey: Survey) -> Iterator[StatusRow]:
    house, (real, strays) = survey.books.house, survey.runs
    tables = house.tables.values()
    due = days_due(survey.open_part, survey.today, real[0].first if real else None, tables)
    if due is None:
        return
    accounted_for = list(strays)  # a stray date has a row of its own
    for day in survey.open_days:
        is_due = due.holds(day) and not any(run.holds(day) for run in strays)
        if is_due and (heard := _heard_on(survey, day)):
            accounted_for.append(Period(day, day))
            in_use = {
                table.name: heard[table.name]
                for table in tables
                if heard[table.name] or _was_in_use(survey, table, day)
            }
            yield from silent_tables(HeardDay(day, [*house.shift_times_on(day)], in_use))
    runs = {old.id: Period(old.day, old.last_day) for old in acceptances_in(survey.db, due)}
    accounted_for += (run for name, run in runs.items() if name == run_id(run))
    yield from silent_days(due, accounted_for)


def _heard_on(survey: Survey, day: str) -> dict[str, set[str]]:
    heard = defaultdict(set)
    checked = ((check.table, check.shift) for check in survey.checks(day))
    for table, shift in (*checked, *counted_shifts(survey.db, day)):
        heard[table].add(shift or WHOLE_DAY)
    return heard


def _was_in_use(survey: Survey, table: Table, day: str) -> bool:
    is_open = table.opened_on <= day < (table.retired_on or FOREVER)
    return is_open and was_added_before_files_came(survey.db, table.name, day)
