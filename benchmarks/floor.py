"""The play that is measured: a floor of both games, from the product's own simulator."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import pitledger

HANDS = 8400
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


def simulate(folder: Path, name: str, hands: int, following: Path | None = None) -> Floor:
    """Play from the first day, or from where an existing ledger ends."""
    floor = Floor(folder / "house.toml", folder / f"{name}.csv", folder / f"{name}-counts.csv")
    floor.house.write_text(_HOUSE)
    start: tuple[str, ...] = ()
    if following is None:
        following, start = folder / "empty.db", ("--start", FIRST_DAY)
        floor.set_up(following)
    pitledger(
        following,
        *("simulate", "--hands", hands, "--seed", 1, "--days", hands // HANDS_A_DAY, *start),
        *("--mistakes", 0.002, "--output", floor.play, "--counts", floor.counts),
    )
    return floor
