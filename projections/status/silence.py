"""Tables, their shifts, and whole days, from which nothing has come."""

from collections.abc import Iterable, Iterator, Set

from domain.calendar import FOREVER, Period, shift_day
from domain.house.house import Table
from domain.ids import entry_id, id_key
from projections.models.acceptances import acceptances_in
from projections.models.register import floor_kinds
from projections.status.item import Item, Survey, item_id, run_id
from projections.store.database import marks

_ADVICE = "import what is missing, or a count sheet with opened = no"
_COUNTED = "SELECT DISTINCT table_name, shift FROM counts WHERE day = ?"


def silent_tables(survey: Survey) -> Iterator[Item]:
    if (due := _days_due(survey)) is None:
        return
    tables, (_, strays) = survey.books.house.tables.values(), survey.runs
    heard = [day for day in survey.open_days if due.first <= day <= due.last]
    answered = list(strays)  # they have rows of their own
    for day in heard:
        reported = {(check.table, check.shift or "") for check in survey.checks(day)}
        reported.update(survey.db.rows(_COUNTED, day))
        if not reported or any(run.first <= day <= run.last for run in strays):
            continue
        answered.append(Period(day, day))
        for table in tables:
            shifts = {shift for name, shift in reported if name == table.name}
            yield from _silent_parts(survey, table, day, shifts)
    answered += (
        Period(accepted.day, accepted.last_day)
        for accepted in acceptances_in(survey.db, due)
        if accepted.id == run_id(Period(accepted.day, accepted.last_day))
    )
    for run in _between(due, answered):
        detail = f"nothing has come from any table for {run}"
        yield Item(run_id(run), run.first, None, None, detail, _ADVICE, last_day=run.last)


def _silent_parts(survey: Survey, table: Table, day: str, reported: Set[str]) -> Iterator[Item]:
    """`reported` names the shifts that were heard from, with an empty name for the whole day."""
    key, detail = id_key(table.name), "no log, slip or count has come"
    if not reported:
        if _was_in_use(survey, table, day):
            yield Item(item_id("S", day, key), day, table.name, None, detail, _ADVICE)
    elif "" not in reported:
        for shift in survey.books.house.shift_times_on(day):
            if shift not in reported:
                told = f"{detail} for the {shift} shift"
                yield Item(item_id("S", day, key, shift), day, table.name, None, told, _ADVICE)


def _days_due(survey: Survey) -> Period | None:
    """The period's finished open days, from the ledger's first day until its last table retires."""
    first = max(survey.period.first, survey.first_open_day)
    ends = [table.retired_on or FOREVER for table in survey.books.house.tables.values()]
    last = min(survey.period.last, shift_day(min(survey.today, max(ends, default=FOREVER)), -1))
    if first > last:
        return None
    real, _ = survey.runs
    return Period(max(first, real[0].first), last) if real and real[0].first <= last else None


def _was_in_use(survey: Survey, table: Table, day: str) -> bool:
    """Not if it was added to the house after that day's files had begun to come."""
    if not table.opened_on <= day < (table.retired_on or FOREVER):
        return False
    added = survey.db.value(
        "SELECT MIN(position + 0) FROM bookings WHERE entry = ?",
        entry_id("table", id_key(table.name)),
    )
    began = survey.db.value(
        f"SELECT position FROM bookings WHERE posting_day = ? AND kind IN ({marks(floor_kinds())})"
        " ORDER BY position LIMIT 1",
        day,
        *floor_kinds(),
    )
    return began is None or added < began


def _between(whole: Period, parts: Iterable[Period]) -> Iterator[Period]:
    """What is left of a period without these parts, which may overlap."""
    first = whole.first
    for part in sorted(parts, key=lambda part: part.first):
        if first < part.first <= whole.last:
            yield Period(first, shift_day(part.first, -1))
        if part.first <= whole.last:
            first = max(first, shift_day(part.last, 1))
    if first <= whole.last:
        yield Period(first, whole.last)
