"""Tables with no hand log. Real chips move, and only slips and counts are written down."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from random import Random

SHIFTS = ("day", "swing", "grave")
HOUSE = """
[casino]
timezone = "America/Los_Angeles"
shifts = { day = "06:00", swing = "14:00", grave = "22:00" }

[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 10000

[tables.BAC]
game = "baccarat"
log = "none"
fee_box = true
jackpot = true
opening_tray = 20000
opening_jackpot = 900

[tables.CD2]
game = "china-dragon"
log = "none"
opening_tray = 8000
"""
# Whether it is banked, has a fee box and a jackpot, and is counted by shift; then its openings.
TABLES = {
    "BJ1": (True, False, False, True, 10_000_00, 0),
    "BAC": (True, True, True, True, 20_000_00, 900_00),
    "CD2": (False, True, False, False, 8_000_00, 0),
}


def text(cents):
    return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}"


class CountedFloor:
    """`theft` is (table, day, shift, place, cents), taken just before that count."""

    def __init__(self, seed, days=3, first="2026-03-30", theft=None):
        self._rng, self._theft = Random(seed), theft
        self.days = [str(date.fromisoformat(first) + timedelta(n)) for n in range(days)]
        self.slips, self.counts = [], []
        self.truth = defaultdict(Counter)  # by table, day and shift
        self.trays = {name: table[4] for name, table in TABLES.items()}
        self.jackpots = {name: table[5] for name, table in TABLES.items()}
        for day in self.days:
            for name, (*_, by_shift, _, _) in TABLES.items():
                for shift in SHIFTS if by_shift else [None]:
                    self._play(name, day, shift)

    def total(self, figure, table=None, days=None):
        return sum(
            figures[figure]
            for (name, day, _), figures in self.truth.items()
            if table in (None, name) and day in (days or self.days)
        )

    def _play(self, name, day, shift):
        rng, truth = self._rng, self.truth[name, day, shift]
        is_banked, has_fee_box, has_jackpot, *_ = TABLES[name]
        start = datetime.fromisoformat(f"{day} 06:00")
        start += timedelta(hours=8 * SHIFTS.index(shift or "day"))
        held = {"closer": self.trays[name], "drop": 0, "fees": 0, "jackpot": self.jackpots[name]}
        count = {"day": day, "table": name, "shift": shift or "", "opener": text(held["closer"])}

        def slip(action, cents, player=""):
            # The very first minute of a shift is in it.
            time = start + timedelta(minutes=rng.choice([0, rng.randrange(480 if shift else 1440)]))
            ref = f"{action[0]}{len(self.slips)}"
            row = {"time": str(time), "table": name, "action": action, "player": player}
            self.slips.append({**row, "hand": "", "amount": text(cents), "ref": ref})

        for _ in range(rng.randrange(1, 6)):
            cents = rng.randrange(1, 10) * 100_00
            held["closer"] -= cents
            held["drop"] += cents
            truth["drop"] += cents
            if rng.random() < 0.4:
                slip("buy-in", cents, rng.choice(["Ana", "Bo"]))
        for action, sign in (("fill", 1), ("fill", 1), ("credit", -1)):
            if rng.random() < 0.6:
                cents = rng.randrange(2, 6) * 500_00 if sign > 0 else 500_00
                held["closer"] += sign * cents
                truth[f"{action}s"] += cents
                slip(action, cents)
        truth["win"] = is_banked * rng.randrange(-600, 1500) * 50
        truth["fees"] = held["fees"] = has_fee_box * rng.randrange(200) * 50
        held["closer"] += truth["win"]
        if has_jackpot:
            truth["contributed"] = rng.randrange(80) * 1_00
            truth["paid"] = (rng.random() < 0.3) * (held["jackpot"] // 200 * 100)
            held["jackpot"] += truth["contributed"] - truth["paid"]
            if truth["paid"]:
                slip("jackpot-payout", truth["paid"], "Ana")
        if self._theft and self._theft[:3] == (name, day, shift):
            held[self._theft[3]] -= self._theft[4]
        self.trays[name], self.jackpots[name] = held["closer"], held["jackpot"]
        absent = {"fees": not has_fee_box, "jackpot": not has_jackpot}
        self.counts.append(
            count | {cell: "" if absent.get(cell) else text(held[cell]) for cell in held}
        )
