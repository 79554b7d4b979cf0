"""Whether booking slows with the number of tables that share a jackpot."""

import csv
import os
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from benchmarks.floor import FIRST_DAY
from benchmarks.measure import Bench, Cost, Jobs, medians, print_table
from ledger import Ledger

_TABLES = (2, 6, 24)
_HANDS_A_TABLE = 400  # in one day


def shared_funds(bench: Bench) -> None:
    """Each file is an import of its own, as when each table's log comes by itself."""
    rows = []
    for tables in _TABLES:
        hands = tables * max(round(_HANDS_A_TABLE * bench.scale), 10)
        own, shared = (_deal(bench, tables, hands, is_shared=flag) for flag in (False, True))
        jobs: Jobs = {
            "own": partial(_book, own, [own / "play.csv"]),
            "shared": partial(_book, shared, [shared / "play.csv"]),
            "own by table": partial(_book, own, _by_table(own)),
            "shared by table": partial(_book, shared, _by_table(shared)),
        }
        each = {name: cost.seconds / hands for name, cost in medians(bench.rounds, jobs).items()}
        ratios = each["shared"] / each["own"], each["shared by table"] / each["own by table"]
        rows.append((str(tables), f"{each['own'] * 1000:.2f}", *(f"{r:.2f}" for r in ratios)))
    header = (
        "Tables",
        "Own jackpots, CPU ms a hand",
        "One fund, one file",
        "One fund, a file a table",
    )
    print_table("Booking a day for one fund, over the time with a jackpot each", header, *rows)


def _deal(bench: Bench, tables: int, hands: int, *, is_shared: bool) -> Path:
    folder = bench.folder / f"{tables}-{'shared' if is_shared else 'own'}"
    folder.mkdir()
    house = '[casino]\ntimezone = "America/Los_Angeles"\n'
    house += "[funds.Big]\nopening = 1000\nreserve_percent = 20\nreseed = 50\n" * is_shared
    for number in range(1, tables + 1):
        house += f'[tables.DY{number}]\ngame = "dynamite"\nante = 5\nopening_tray = 10000\n'
        house += 'fund = "Big"\n' * is_shared
    (folder / "house.toml").write_text(house)
    with Ledger(folder / "empty.db", by="bench") as ledger:
        ledger.setup(folder / "house.toml")
        ledger.simulate(folder / "play.csv", hands=hands, seed=1, start=FIRST_DAY, days=1)
    return folder


def _by_table(folder: Path) -> list[Path]:
    with (folder / "play.csv").open(newline="") as stream:
        header, *rows = csv.reader(stream)
    files = []
    for table, own in groupby(sorted(rows, key=lambda row: row[1]), lambda row: row[1]):
        files.append(folder / f"{table or 'cage'}.csv")
        with files[-1].open("w", newline="") as stream:
            csv.writer(stream).writerows([header, *own])
    return files


def _book(folder: Path, files: Sequence[Path]) -> Cost:
    """In this process, since starting one for each small file would hide the cost of booking."""
    (db := folder / "booked.db").unlink(missing_ok=True)
    with Ledger(db, by="bench") as ledger:
        ledger.setup(folder / "house.toml")
        started = _processor_seconds()
        for file in files:
            ledger.import_files([file])
        return Cost(_processor_seconds() - started)


def _processor_seconds() -> float:
    """Those of the workers that read a large file are included."""
    return sum(os.times()[:4])
