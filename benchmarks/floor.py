"""The play that is measured: a floor of both games, from the product's own simulator."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Bench, Cost, pitledger

DAYS = 3
HANDS_A_DAY = 2800
FIRST_DAY = "2026-01-01"
_GAMES = {"CD": "china-dragon", "DY": "dynamite"}
_HOUSE = '[casino]\ntimezone = "America/Los_Angeles"\n' + "".join(
    f'[tables.{prefix}{number}]\ngame = "{game}"\nante = 5\nopening_tray = 10000\n'
    for prefix, game in _GAMES.items()
    for number in range(1, 6)
)


class Floor(NamedTuple):
    house: Path
    play: Path
    counts: Path

    def rows(self) -> Iterator[dict[str, str]]:
        with self.play.open(newline="") as stream:
            yield from csv.DictReader(stream)

    def count_rows(self) -> int:
        with self.play.open("rb") as stream:
            return sum(1 for _ in stream) - 1

    def set_up(self, target: Path | str) -> None:
        """An empty ledger, in place of any SQLite file that is there."""
        if isinstance(target, Path):
            target.unlink(missing_ok=True)
        pitledger(target, "setup", self.house)

    def import_afresh(self, target: Path | str) -> Cost:
        self.set_up(target)
        return pitledger(target, "import", self.play)


def simulate(bench: Bench, days: int) -> Floor:
    """Play from the first day, unless an earlier run has left it."""
    floor, empty = floor_in(bench.keep, f"{days}-days"), bench.folder / "empty.db"
    if not floor.counts.exists():
        floor.set_up(empty)
        _deal(floor, empty, days * HANDS_A_DAY, "--days", days, "--start", FIRST_DAY)
    return floor


def booked(bench: Bench, days: int) -> Path:
    """A ledger of that play and its counts."""
    floor = simulate(bench, days)
    return bench.ledger(f"{days}-days", floor.house, lambda: [floor.play, floor.counts])


def simulate_more(ledger: Path, hands: int, days: int, *options: object) -> Floor:
    """Play from where a ledger ends."""
    floor = floor_in(ledger.parent)
    _deal(floor, ledger, hands, "--days", days, *options)
    return floor


def floor_in(folder: Path, name: str = "more") -> Floor:
    floor = Floor(folder / "house.toml", folder / f"{name}.csv", folder / f"{name}-counts.csv")
    floor.house.write_text(_HOUSE)
    return floor


def _deal(floor: Floor, ledger: Path, hands: int, *options: object) -> None:
    files = ["--output", floor.play, "--counts", floor.counts]
    pitledger(
        ledger, "simulate", "--hands", hands, "--seed=1", "--mistakes=0.002", *files, *options
    )
