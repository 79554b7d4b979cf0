"""The whole floor, a gaming day at a time."""

from collections.abc import Iterator, Sequence
from heapq import merge
from random import Random

from domain.calendar import shift_day
from ledger.results import Progress
from ledger.simulation.cage import SimulatedCage
from ledger.simulation.people import People
from ledger.simulation.plan import Plan
from ledger.simulation.result import Simulation
from ledger.simulation.schedule import Slot, day_slots, share
from ledger.simulation.sheets import Sheets
from ledger.simulation.table import SimulatedTable

_HANDS_A_PROGRESS_REPORT = 250


def run_floor(plan: Plan, sheets: Sheets, progress: Progress) -> Simulation:
    request = plan.request
    # Seeded with the day too, so that a run that follows another does not deal its cards again.
    rng = Random(f"play {request.seed} {plan.first_day}")
    count_rng = Random(f"counts {request.seed} {plan.first_day}")
    people = People(rng, len(plan.openings))
    tables = [SimulatedTable(opening, request, rng, people, sheets) for opening in plan.openings]
    cage_rng = Random(f"cage {request.seed} {plan.first_day}")
    cage = plan.cage and SimulatedCage(plan.cage, plan.calendar, cage_rng, sheets.log)
    dealt = 0
    for index in range(plan.days):
        day, is_last_day = shift_day(plan.first_day, index), index == plan.days - 1
        hands = _hands_by_table(dealt, share(request.hands, plan.days, index), len(tables))
        sheets.begin_day(day)
        open_cage = cage if cage and cage.is_open_on(day) else None
        if open_cage:
            open_cage.open_window(day)
        for slot in _slots(plan, day, hands, runs_on=not is_last_day):
            sheets.log.reached(slot.opens)
            tables[slot.table].play(slot)
            dealt += 1
            if dealt % _HANDS_A_PROGRESS_REPORT == 0:
                progress(dealt, request.hands)
        for table, played in zip(tables, hands, strict=True):
            if played:
                checks = table.chips.count(count_rng, request.variances, is_last_day=is_last_day)
                sheets.count(checks)
                if open_cage:
                    open_cage.take_boxes(checks)
        if open_cage:
            sheets.count(open_cage.count(day, request.variances))
    sheets.log.finish()
    return Simulation(
        dealt,
        sheets.log.rows,
        plan.first_day,
        day,
        sheets.mistakes,
        sheets.variances,
        colluding_dealer=people.crooked_dealer if request.collusion else None,
        colluding_player=people.accomplice if request.collusion else None,
        cage_counts=str(sheets.cage_path) if sheets.cage_path else None,
    )


def _hands_by_table(dealt: int, hands: int, tables: int) -> list[int]:
    """Even shares. The spare hands go round the tables from one day to the next."""
    each, spare = divmod(hands, tables)
    return [each + ((table - dealt) % tables < spare) for table in range(tables)]


def _slots(plan: Plan, day: str, hands: Sequence[int], *, runs_on: bool) -> Iterator[Slot]:
    start, end = plan.calendar.start_of(day).timestamp(), plan.calendar.end_of(day).timestamp()
    return iter(
        merge(
            *(day_slots(it, count, start, end, runs_on=runs_on) for it, count in enumerate(hands))
        )
    )
