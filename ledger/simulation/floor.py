"""The whole floor, a gaming day at a time."""

from collections.abc import Iterator, Sequence
from heapq import merge
from random import Random

from domain.calendar import shift_day
from ledger.results import Progress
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
    dealt = 0
    for index in range(plan.days):
        day, is_last_day = shift_day(plan.first_day, index), index == plan.days - 1
        hands = _hands_by_table(dealt, share(request.hands, plan.days, index), len(tables))
        sheets.begin_day(day)
        for slot in _slots(plan, day, hands, runs_on=not is_last_day):
            sheets.log.reached(slot.opens)
            tables[slot.table].play(slot)
            dealt += 1
            if dealt % _HANDS_A_PROGRESS_REPORT == 0:
                progress(dealt, request.hands)
        for table, played in zip(tables, hands, strict=True):
            if played:
                sheets.count(
                    table.chips.count(count_rng, request.variances, is_last_day=is_last_day)
                )
    sheets.log.finish()
    pair = (people.crooked_dealer, people.accomplice) if request.collusion else (None, None)
    return Simulation(
        dealt, sheets.log.rows, plan.first_day, day, sheets.mistakes, sheets.variances, *pair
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
