"""Timing whole processes."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

PITLEDGER = Path(sys.executable).with_name("pitledger")


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0  # the peak resident size of the largest process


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
    return Cost(seconds, usage.ru_maxrss / 1024)


def pitledger(target: object, *arguments: object) -> Cost:
    return run(PITLEDGER, "--db", target, *arguments, accept=(0, 1))


def medians(rounds: int, jobs: Mapping[str, Callable[[], Cost]]) -> dict[str, Cost]:
    """Each job's median. The jobs take turns, so that a noisy spell touches them all alike."""
    results = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {
        name: Cost(
            median(result[name].seconds for result in results),
            max(result[name].megabytes for result in results),
        )
        for name in jobs
    }


def print_table(title: str, *rows: tuple[str, ...]) -> None:
    """As Markdown, ready for the docs. The first row is the header."""
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    print(f"\n{title}\n", header, "|---" * len(rows[0]) + "|", *body, sep="\n", flush=True)
