"""How often `investigate` puts the true cause first.

python -m tests.projections.investigation.measure [ROUNDS]
"""

import sys
import tempfile
from collections import Counter
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random

from ledger import Ledger
from tests.projections.investigation.planter import ERRORS, THEFTS, Planter, read, write

_FIRST_SEED = 3000
_DEEP = 50_000  # added to every tray, so that no theft or miscount empties one
_CASINO = '[casino]\ntimezone = "UTC"\n'
_LOGGED = """
[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = {tray}
[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = {tray}
opening_jackpot = 1000
[tables.DY2]
game = "dynamite"
ante = 5
opening_tray = {tray}
opening_jackpot = 1000
"""
_ROOM = """
[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = {tray}
[tables.PG1]
game = "pai gow"
log = "none"
banked = false
fee_box = true
opening_tray = {tray}
[cage]
opening_cash = 200000
opening_chips = 900000
"""
_SHIFTS = 'shifts = {{ day = "06:00", swing = "14:00", grave = "22:00" }}\n'
FLOORS = {"whole room": _CASINO + _SHIFTS + _LOGGED + _ROOM, "tables alone": _CASINO + _LOGGED}


def _set_up(folder, name, house):
    (folder / "house.toml").write_text(house)
    ledger = Ledger(folder / name, by="Ana")
    ledger.setup(folder / "house.toml")
    return ledger


def trial(folder, floor, seed, days, hands=60):
    """Yields each thing planted, and the row that comes first for it. `days` lists their kinds."""
    play, counts = folder / "play.csv", folder / "counts.csv"
    with _set_up(folder, "honest.db", FLOORS[floor].format(tray=2000)) as honest:
        length = len(days) + 2  # with a quiet day at each end
        run = honest.simulate(
            play, counts=counts, seed=seed, days=length, hands=hands * length, style="money"
        )
    cage = read(Path(run.cage_counts)) if run.cage_counts else []
    planter = Planter(Random(seed), read(play), read(counts), cage)
    for row in planter.counts:
        for cell in ("opener", "closer"):
            row[cell] = str(Decimal(row[cell]) + _DEEP)
    planted = [
        planter.plant(kind, f"2026-01-{number:02}")
        for number, kinds in enumerate(days, 2)
        for kind in kinds
    ]
    files = [write(play, planter.play), write(counts, planter.counts)]
    files += [write(Path(run.cage_counts), cage)] if cage else []
    house = FLOORS[floor].format(tray=2000 + _DEEP)
    with _set_up(folder, "planted.db", house) as ledger:
        ledger.import_files(files)
        investigate = cache(ledger.investigate)
        for truth in filter(None, planted):
            firsts = {
                row["check"]: row
                for row in investigate(truth.day)
                if (row["table"], row["shift"], row["rank"]) == (truth.table, truth.shift, 1)
            }
            # A jackpot that is won passes what it was out by to the tray.
            in_tray = firsts.get("tray") if truth.kind == "missing-hands" else None
            yield truth, firsts.get(truth.check, in_tray)


def is_right(truth, first):
    return first is not None and first["cause"] == truth.cause


def measure(floor, a_day, rounds):
    """A round is 22 days, with each kind planted twice for each one a day."""
    tried, right, named, excused = Counter(), Counter(), Counter(), 0
    for seed in range(_FIRST_SEED, _FIRST_SEED + rounds):
        rng, kinds = Random(seed), [*ERRORS, *THEFTS] * 2
        days = list(zip(*(rng.sample(kinds, len(kinds)) for _ in range(a_day)), strict=True))
        with tempfile.TemporaryDirectory() as folder:
            for truth, first in trial(Path(folder), floor, seed, days):
                names = [truth.kind, "all thefts" if truth.kind in THEFTS else "all errors"]
                tried.update(names)
                if is_right(truth, first):
                    right.update(names)
                    named.update(names if first["entry"] == truth.entry else ())
                elif truth.kind in THEFTS and first:
                    excused += first["evidence"] == "strong"
    print(f"{floor}, {a_day} a day: planted, cause first, entry too")
    for name in (*ERRORS, *THEFTS, "all errors", "all thefts"):
        print(f"  {name:16}{tried[name]:5}{right[name]:5}{named[name]:5}")
    print(f"  thefts given a strong cause: {excused}", flush=True)


if __name__ == "__main__":
    for floor_name in FLOORS:
        for planted_a_day in (1, 2):
            measure(floor_name, planted_a_day, int(sys.argv[1]) if sys.argv[1:] else 8)
