"""Changes that apply from a gaming day: its shifts, and whether a table is logged."""

from collections.abc import Iterator
from typing import NamedTuple

from domain import events as ev
from domain.calendar import BEGINNING, FOREVER, shift_day
from domain.house.house import House, Table
from domain.settings import Fault
from ledger.commands.writing.journal import Journal

_FIRST_ENTRY = """
    SELECT MIN(day) FROM entries
    WHERE table_name = ? AND kind = ? AND day BETWEEN ? AND ? AND status <> 'reversed'
"""
_LAST_SHIFT_COUNT = """
    SELECT MAX(day) FROM entries
    WHERE day >= ? AND kind = 'count' AND label IS NOT NULL AND status <> 'reversed'
"""


class Dated(NamedTuple):
    day: str
    event: ev.Event
    summary: str


def shift_changes(
    journal: Journal, known: House | None, house: House, first: str | None
) -> Iterator[Dated | Fault]:
    """With no day given, from the earliest open day that nothing stands in the way of."""
    shifts, history = house.casino.shifts, known.shift_changes if known else ()
    replaced = [history[-1].shifts if history else {}]
    if known and first:
        replaced = [
            known.shift_times_on(day)
            for day in (first, *(change.day for change in history))
            if day >= first
        ]
    if all(old == shifts for old in replaced):
        return
    counted = journal.db.value(_LAST_SHIFT_COUNT, journal.first_open_day)
    day = first if known and first else shift_day(counted, 1) if counted else journal.first_open_day
    if day < journal.first_open_day or (counted and counted >= day):
        obstacle = (
            "it is closed" if day < journal.first_open_day else f"{counted} is counted by shift"
        )
        yield Fault(
            ("casino", "shifts"),
            f"the shifts cannot change from {day}: {obstacle}",
            "Give --from a later day.",
        )
        return
    since = "" if day == BEGINNING else f" from {day}"
    yield Dated(
        day, ev.ShiftsChanged(shifts=dict(shifts)), f"Shifts{since}: {', '.join(shifts) or 'none'}."
    )


def log_changes(
    journal: Journal, known: Table, table: Table, first: str, last: str | None, *, is_dated: bool
) -> Iterator[Dated | Fault]:
    """After `last`, if there is one, the table goes back to what it would have been."""
    is_logged, end = table.opens_logged, last or FOREVER
    days = [first, *(change.day for change in known.log_changes if first < change.day <= end)]
    if all(known.is_logged_on(day) == is_logged for day in (days if is_dated else [FOREVER])):
        return
    # Outside a hand, a jackpot is paid only where there is no log.
    kind = "jackpot-payout" if is_logged else "hand"
    obstacle, remedy = None, "Give --from a later day."
    if first < journal.first_open_day:
        obstacle = "it is closed"
    elif day := journal.db.value(_FIRST_ENTRY, known.name, kind, first, end):
        obstacle = f"it has a {kind} on {day}"
        if day > first:
            remedy = f"If it is only for some days, add --until {shift_day(day, -1)}."
    if obstacle:
        cause = f"the log of table {known.name} cannot change from {first}: {obstacle}"
        yield Fault(("tables", table.name, "log"), cause, remedy)
        return
    state = "has a hand log" if is_logged else "goes by its counts"
    span = f"from {first} to {last}" if last else f"from {first}"
    undo = " Now put log back in the house file, or the next setup makes it last." if last else ""
    yield Dated(
        first,
        ev.LoggingChanged(is_logged=is_logged, until=last),
        f"Table {known.name} {state} {span}.{undo}",
    )
