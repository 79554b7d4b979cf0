"""Timing whole processes."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

PITLEDGER = Path(sys.executable).with_name("pitledger")


class Bench(NamedTuple):
    folder: Path  # emptied after each part
    keep: Path  # for what takes long to make
    rounds: int
    scale: float

    def scaled(self, days: int) -> int:
        return max(1, round(days * self.scale))

    def ledger(self, name: str, house: Path, files: Callable[[], Sequence[Path]]) -> Path:
        """A ledger of these files, unless an earlier run has left it."""
        db, unfinished = self.keep / f"{name}.db", self.keep / f"{name}.unfinished"
        if not db.exists():
            pitledger(unfinished, "setup", house)
            pitledger(unfinished, "import", *files())
            unfinished.rename(db)
        pitledger(db, "setup", house)  # as any write does, this brings its layout up to date
        return db


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0  # the peak resident size of the largest process
    cpu_seconds: float = 0


Jobs = dict[str, Callable[[], Cost]]


def run(*command: object, accept: tuple[int, ...] = (0,)) -> Cost:
    # An installed program has its bytecode cached, and no setting of the caller's should count.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PITLEDGER_", "PYTHONDONTWRITE"))
    }
    started = perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in accept:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def pitledger(target: object, *arguments: object) -> Cost:
    return run(PITLEDGER, "--db", target, *arguments, accept=(0, 1))


def medians(rounds: int, jobs: Jobs) -> dict[str, Cost]:
    """Each job's median. The jobs take turns, so that a noisy spell touches them all alike."""
    results = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {
        name: Cost(
            median(result[name].seconds for result in results),
            max(result[name].megabytes for result in results),
            median(result[name].cpu_seconds for result in results),
        )
        for name in jobs
    }


def compare(title: str, rounds: int, columns: Mapping[str, Jobs]) -> None:
    """Time sets of jobs with the same names, and print the last over each of the others."""
    *earlier, last = columns
    rows = []
    for name in columns[last]:
        costs = medians(rounds, {column: jobs[name] for column, jobs in columns.items()})
        ratios = [costs[last].seconds / costs[column].seconds for column in earlier]
        figures = [*(cost.seconds for cost in costs.values()), *ratios]
        rows.append((name, *(f"{figure:.2f}" for figure in figures)))
    over = ["Ratio"] if len(earlier) == 1 else [f"Over {column}" for column in earlier]
    print_table(title, ("", *columns, *over), *rows)


def asking(target: object, commands: Mapping[str, str], *more: object) -> Jobs:
    """A job for each name and command line."""
    return {
        name: partial(pitledger, target, *command.split(), *more)
        for name, command in commands.items()
    }


def print_table(title: str, *rows: tuple[str, ...]) -> None:
    """As Markdown, ready for the docs. The first row is the header."""
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    print(f"\n{title}\n", header, "|---" * len(rows[0]) + "|", *body, sep="\n", flush=True)
