"""The whole floor, a gaming day at a time."""

from collections.abc import Iterator, Mapping
from heapq import merge
from random import Random

from domain.house.shifts import Shift
from ledger.progress import Progress
from ledger.simulation.bank import SimulatedBank
from ledger.simulation.cage import SimulatedCages
from ledger.simulation.cashiers import Cashiers
from ledger.simulation.chips import Chips
from ledger.simulation.fund import SharedFund
from ledger.simulation.people import People
from ledger.simulation.plan import Plan
from ledger.simulation.result import Simulation
from ledger.simulation.schedule import Slot, hand_slots, share, spell_slots
from ledger.simulation.sheets import Sheets
from ledger.simulation.table import SimulatedTable
from ledger.simulation.unlogged import UnloggedTable

_HANDS_A_PROGRESS_REPORT = 250


def run_floor(plan: Plan, sheets: Sheets, progress: Progress) -> Simulation:
    floor, request = _Floor(plan, sheets, progress), plan.request
    in_all = request.hands or 0
    logged_days = [day for day in plan.days if floor.logged_on(day)]
    hands = {day: share(in_all, len(logged_days), index) for index, day in enumerate(logged_days)}
    for day in plan.days:
        floor.play_day(day, hands.get(day, 0))
    sheets.log.finish()
    sheets.bank_statement(floor.bank.statement(plan.days[-1]))
    return Simulation(
        floor.dealt,
        sheets.log.rows,
        plan.days[0],
        plan.days[-1],
        sheets.mistakes,
        sheets.variances,
        colluding_dealer=floor.people.crooked_dealer if request.collusion else None,
        colluding_player=floor.people.accomplice if request.collusion else None,
        cage_counts=str(sheets.paths.cage_counts) if sheets.paths.cage_counts else None,
        statement=str(sheets.paths.statement) if sheets.paths.statement else None,
    )


class _Floor:
    """A table is known by its place in the plan. It may be logged on some days and not others."""

    def __init__(self, plan: Plan, sheets: Sheets, progress: Progress) -> None:
        self._plan, self._sheets, self._progress = plan, sheets, progress
        # Seeded with the day too, so that the next run deals new cards even with the same seed.
        seed = f"{plan.request.seed} {plan.days[0]}"
        rng, self._count_rng = Random(f"play {seed}"), Random(f"counts {seed}")
        self.people = People(rng, len(plan.openings))
        self.dealt = 0
        self._tables = [opening.table for opening in plan.openings]
        self._chips = [Chips(opening) for opening in plan.openings]
        self._funds = [SharedFund(*opening) for opening in plan.funds]
        self._logged = {
            place: SimulatedTable(opening.table, chips, plan.request, rng, self.people, sheets)
            for place, (opening, chips) in enumerate(zip(plan.openings, self._chips, strict=True))
            if opening.deals_hands
        }
        self._unlogged = [
            UnloggedTable(table, chips, rng, self.people, sheets.log)
            for table, chips in zip(self._tables, self._chips, strict=True)
        ]
        rng = Random(f"cage {seed}")
        self.bank = SimulatedBank(plan.bank, Random(f"bank {seed}"))
        self._cages = SimulatedCages(plan.cages, plan.house, rng, sheets.log, self.bank)
        self._cashiers = Cashiers(self._cages, plan.house.casino.calendar, rng)

    def logged_on(self, day: str) -> list[int]:
        return [place for place, table in enumerate(self._tables) if table.is_logged_on(day)]

    def play_day(self, day: str, all_hands: int) -> None:
        house, rate = self._plan.house, self._plan.request.variances
        hands = _hands_by_table(self.dealt, all_hands, self.logged_on(day))
        cages = self._cages
        self._sheets.begin_day(day)
        cages.begin_day(day)
        if cages.main in cages.open:
            self._cashiers.work(day)
        for logged in self._logged.values():
            logged.begin_day()
        for unlogged in self._unlogged:
            unlogged.begin_day()
        self._join_funds(day)
        whole = house.whole_day(day)
        for shift in house.shifts_on(day) or [whole]:
            is_last = day == self._plan.days[-1] and shift.ends == whole.ends
            for fund in self._funds:
                is_fed_by_counts = self._plan.house.is_fed_by_counts(fund.fund, day)
                fund.begin_shift(shift, is_fed_by_counts=is_fed_by_counts)
            self._play(self._slots(shift, whole, hands, runs_on=not is_last), hands)
            for place, chips in enumerate(self._chips):
                if hands.get(place) != 0:
                    checks = chips.count(shift, self._count_rng, rate, is_last=is_last)
                    self._sheets.count(checks)
                    cages.take_boxes(checks)
            self._count_funds(shift, rate if is_last else 0)
            for checks in cages.count(shift, rate):
                self._sheets.count(checks)

    def _join_funds(self, day: str) -> None:
        for fund in self._funds:
            for table, chips in zip(self._tables, self._chips, strict=True):
                if table.name in fund.fund.tables_on(day):
                    chips.join(fund)

    def _count_funds(self, shift: Shift, variance_rate: float) -> None:
        """Only the last count may have a variance, since a shortage would change later awards."""
        for fund in self._funds:
            is_checked = not fund.is_fed_by_counts
            if checks := fund.count(shift, self._count_rng, variance_rate * is_checked):
                self._sheets.count(checks)

    def _play(self, slots: Iterator[Slot], hands: Mapping[int, int]) -> None:
        for slot in slots:
            self._sheets.log.reached(slot.opens)
            if slot.table not in hands:
                self._unlogged[slot.table].play(slot, self._cages.may_lend_to)
                continue
            self._logged[slot.table].play(slot)
            self.dealt += 1
            if self.dealt % _HANDS_A_PROGRESS_REPORT == 0:
                self._progress(self.dealt, self._plan.request.hands or 0)

    def _slots(
        self, shift: Shift, whole: Shift, hands: Mapping[int, int], *, runs_on: bool
    ) -> Iterator[Slot]:
        start, end = shift.starts.timestamp(), shift.ends.timestamp()
        each = [
            hand_slots(place, _hands_in(shift, whole, hands[place]), start, end, runs_on=runs_on)
            if place in hands
            else spell_slots(place, start, end)
            for place in range(len(self._tables))
        ]
        return iter(merge(*each))


def _hands_by_table(dealt: int, hands: int, places: list[int]) -> dict[int, int]:
    """Even shares. The spare hands go round the tables from one day to the next."""
    each, spare = divmod(hands, len(places) or 1)
    return {
        place: each + ((turn - dealt) % len(places) < spare) for turn, place in enumerate(places)
    }


def _hands_in(shift: Shift, whole: Shift, hands: int) -> int:
    """A shift's share of a day's hands, by its length."""
    before, by_end = (
        hands * (moment - whole.starts) // (whole.ends - whole.starts)
        for moment in (shift.starts, shift.ends)
    )
    return by_end - before
