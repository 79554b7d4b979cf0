"""A random casino's play log: the same one for the same arguments."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tests.model.draft import PLAYERS, STYLES, Draft
from tests.model.hand import Hand
from tests.model.house import DYNAMITE, Table
from tests.model.jackpot import award
from tests.model.log import Entry, Floor, floor_from_files, new_row
from tests.model.mistakes import KINDS, KINDS_BY_GAME, paid_draft
from tests.model.random_house import random_house_toml

__all__ = ["KINDS", "Entry", "Floor", "deal_floor", "floor_from_files"]

# Times are wall-clock text. None of the floors' timezones changes its clocks for 200 days.
FIRST_MIDNIGHT = datetime(2026, 4, 6, tzinfo=UTC)
DAY = 24 * 60 * 60
VOID_RATE = 0.05
SLIPS = ("buy-in", "cash-out", "tip", "fill", "credit", "buy-in")


class Slot(NamedTuple):
    """When a hand is played, in seconds from the start of the first gaming day."""

    start: int
    length: int
    table: Table


def deal_floor(seed, hands, *, style="full", mistakes=0.0, days=3):
    """Deal `hands` hands, voids included, and about a quarter as many slips.

    `style` is what hands log: `cards`, `money` (payouts), `full` (both) or `mixed` (any).
    `mistakes` is the share of hands with one. Above zero, a floor of 40 hands or more over
    three days has every kind, even if that takes a greater share.
    """
    if style not in (*STYLES, "mixed"):
        raise ValueError(f"unknown style: {style}")
    rng = random.Random(seed)
    floor = Floor(random_house_toml(rng, hands))
    pit = Pit(rng, floor, style, mistakes)
    slots = _schedule(rng, list(floor.tables.values()), hands, days)
    entries = [pit.hand(slot, hands - played) for played, slot in enumerate(slots)]
    # No two slips share a second: twins without refs would be duplicates in separate files.
    seconds = rng.sample(range(days * DAY), (hands + 3) // 4)
    entries += [pit.slip(number, second) for number, second in enumerate(seconds)]
    floor.entries = floor.in_play_order(entries)
    return floor


def _schedule(rng, tables, hands, days):
    shifts = [(day, table) for day in range(days) for table in tables]
    each, spare = divmod(hands, len(shifts))
    slots = []
    for place, (day, table) in enumerate(shifts):
        slots += _shift(rng, table, day, each + (place < spare))
    return sorted(slots, key=lambda slot: slot.start)


def _shift(rng, table, day, hands):
    """One table's hands in one day. They run up to the day cut, and often across it."""
    pace = min(180, DAY // (hands + 2))
    if pace < 3:
        raise ValueError("too many hands for a table to play in a day: ask for more days")
    length = pace - 1
    last_start = (day + 1) * DAY - rng.randint(1, pace * 3 // 2)
    return [Slot(last_start - pace * earlier, length, table) for earlier in range(hands)]


class Pit:
    """Deals hands in play order, keeping each table's jackpot and hand numbers."""

    def __init__(self, rng, floor, style, mistake_rate):
        self.rng, self.floor, self.style, self.mistake_rate = rng, floor, style, mistake_rate
        self.jackpots = {name: table.opening_jackpot for name, table in floor.tables.items()}
        self.last_numbers = Counter()
        self.unplanted = rng.sample(KINDS, len(KINDS)) if mistake_rate else []

    def hand(self, slot, hands_left):
        table = slot.table
        shift = table.name, slot.start // DAY
        mistake = self._choose_mistake(table, hands_left, opens_day=not self.last_numbers[shift])
        self.last_numbers[shift] += self.rng.randint(2, 4) if mistake == "hand-gap" else 1
        rows = self._play(table, mistake)
        number = self.last_numbers[shift]
        dealer = f"D{(list(self.floor.tables).index(table.name) + slot.start // 1200) % 6 + 1}"
        for index, row in enumerate(rows):
            time = self._time(slot.start + slot.length * index // (len(rows) - 1))
            row.update(time=time, table=table.name, hand=str(number), dealer=dealer)
        return Entry(rows, self.floor.house.gaming_day(rows[0]), mistake)

    def slip(self, number, second):
        action = SLIPS[number % len(SLIPS)]
        player = "" if action in ("fill", "credit") else self.rng.choice(PLAYERS)
        amount = self.rng.randint(1, 20) * (50 if action == "tip" else 2500)
        row = new_row(action, player, amount)
        row["time"] = self._time(second)
        if action != "cash-out":
            row["table"] = self.rng.choice(list(self.floor.tables))
        if self.rng.random() < 0.6:
            row["ref"] = f"S{number + 1}"
        return Entry([row], self.floor.house.gaming_day(row))

    def _play(self, table, mistake):
        def new_draft():
            style = self.rng.choice(STYLES) if self.style == "mixed" else self.style
            return Draft(self.rng, table, style, self.jackpots[table.name])

        if mistake in (None, "hand-gap") and self.rng.random() < VOID_RATE:
            return new_draft().voided()
        rows = paid_draft(new_draft, table.game, mistake, self.rng).ended()
        if table.game == DYNAMITE:
            self.jackpots[table.name] += award(table, Hand(rows), self.jackpots[table.name]).growth
        return rows

    def _choose_mistake(self, table, hands_left, opens_day):
        possible = [k for k in KINDS_BY_GAME[table.game] if k != "hand-gap" or not opens_day]
        missing = [kind for kind in self.unplanted if kind in possible]
        # Missing kinds grow more urgent, and are certain while enough hands remain for them.
        if missing and self.rng.random() < max(self.mistake_rate, 30 / hands_left):
            self.unplanted.remove(missing[0])
            return missing[0]
        if not missing and self.rng.random() < self.mistake_rate:
            return self.rng.choice(possible)
        return None

    def _time(self, second):
        moment = FIRST_MIDNIGHT + self.floor.house.day_starts + timedelta(seconds=second)
        return moment.strftime("%Y-%m-%d %H:%M:%S")
