"""Changing the shifts, which is done from the start of a gaming day."""

from collections.abc import Iterator

from domain import events as ev
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING, add_days
from domain.rules.house_changes.setup import GIVE_A_LATER_DAY, Change, Setup, still_planned
from domain.settings import Fault


def shift_changes(setup: Setup) -> Iterator[Change | Fault]:
    """With no day given, new shifts start on the first open day after the last count by shift."""
    known, shifts = setup.known, setup.house.casino.shifts
    history = known.shift_changes if known else ()
    counted = setup.last_day_counted_by_shift
    if known and setup.applies_from:
        day = setup.day
        days = [day, *(change.day for change in history if change.day >= day)]
        replaced = [known.shift_times_on(each) for each in days]
    else:
        day = add_days(counted, 1) if counted else setup.first_open_day
        replaced = [history[-1].shifts if history else {}]

    if all(old == shifts for old in replaced):
        if history and not setup.applies_from and history[-1].day > setup.day:
            yield still_planned("the new shifts", history[-1].day)
    elif day < setup.first_open_day:
        yield _fault(day, "it is closed")
    elif counted and counted >= day:
        yield _fault(day, f"{counted} is counted by shift")
    else:
        since = "" if day == BEGINNING else f" from {day}"
        draft = Draft(Subject("casino", "casino", day), [ev.ShiftsChanged(shifts=dict(shifts))])
        most = max(map(len, replaced))
        fewer_counts = f"counts a day from {most} to {max(len(shifts), 1)}"
        loosens = [fewer_counts] if most > max(len(shifts), 1) else []
        yield Change(f"Shifts{since}: {', '.join(shifts) or 'none'}.", draft, loosens)


def _fault(day: str, obstacle: str) -> Fault:
    cause = f"the shifts cannot change from {day}: {obstacle}"
    return Fault(("casino", "shifts"), cause, GIVE_A_LATER_DAY)
