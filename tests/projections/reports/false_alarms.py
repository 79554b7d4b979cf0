"""Measures how often `report dealers` flags an honest floor, and how often it catches a cheat.

python -m tests.projections.reports.false_alarms FLOORS
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ledger import Ledger
from tests.model.floor import deal_floor
from tests.support import EXAMPLE


def flagged(ledger):
    return [(row["dealer"], row["player"]) for row in ledger.dealers(pairs=True) if row["flagged"]]


def flagged_on_model_floor(folder, seed, hands=300):
    """A very sloppy, honest floor from the tests' own dealer."""
    floor = deal_floor(seed, hands, mistakes=0.8)
    (folder / "house.toml").write_text(floor.house_toml)
    (folder / "play.csv").write_text(floor.csv_text())
    with Ledger(folder / f"model-{seed}.db") as ledger:
        ledger.setup(folder / "house.toml")
        ledger.import_files([folder / "play.csv"])
        return flagged(ledger)


def flagged_on_simulated_floor(folder, seed, *, hands=600, **rates):
    """The pairs that are flagged, and the pair that was planted."""
    with Ledger(folder / f"simulated-{seed}.db") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        dealt = ledger.simulate(folder / "play.csv", hands=hands, seed=seed, **rates)
        ledger.import_files([folder / "play.csv"])
        return flagged(ledger), (dealt.colluding_dealer, dealt.colluding_player)


def _is_caught(folder, seed):
    pairs, planted = flagged_on_simulated_floor(folder, seed, mistakes=0.01, collusion=0.2)
    return planted in pairs


TRIALS = {
    "honest model floors flagged": flagged_on_model_floor,
    "honest simulated floors flagged": (
        lambda folder, seed: flagged_on_simulated_floor(folder, seed, mistakes=0.3)[0]
    ),
    "planted pairs caught": _is_caught,
}


def _count(trial, floors):
    count = 0
    for seed in range(floors):
        with TemporaryDirectory() as folder:
            count += bool(trial(Path(folder), seed))
    return count


if __name__ == "__main__":
    for name, trial in TRIALS.items():
        print(f"{name}: {_count(trial, int(sys.argv[1]))} of {sys.argv[1]}", flush=True)
