"""What looking for patterns adds to `status`, in CPU time, as closed history grows."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.floor import DAYS, booked
from benchmarks.measure import Bench, Jobs, medians, print_table, run
from benchmarks.patterns import book_month, new_room
from domain.calendar import add_days
from ledger import Ledger

_MONTHS_OF_HISTORY = (2, 5)
_STATUS = "import projections.status as status, cli.main; {}; cli.main.main()"
_PROGRAMS = {
    "without": _STATUS.format("del status._LOADERS['pattern']"),
    "with": _STATUS.format("pass"),
}


def cost_to_status(bench: Bench) -> None:
    rows = []
    for name, db in _ledgers(bench):
        jobs: Jobs = {
            key: partial(run, sys.executable, "-c", program, "--db", db, "status", accept=(0, 1))
            for key, program in _PROGRAMS.items()
        }
        without, whole = (cost.cpu_seconds for cost in medians(bench.rounds, jobs).values())
        figures = f"{without * 1000:.0f}", f"{(whole - without) * 1000:.0f}"
        rows.append((name, *figures, f"{whole / without:.2f}"))
    header = ("Ledger", "CPU ms without patterns", "Patterns add", "Ratio")
    print_table("What patterns add to `status`", header, *rows)


def _ledgers(bench: Bench) -> Iterator[tuple[str, Path]]:
    yield f"Ten logged tables, {DAYS} open days", booked(bench, bench.scaled(DAYS))
    open_month = bench.keep / "patterns-open.db"
    closed = {months: bench.keep / f"patterns-{months}.db" for months in _MONTHS_OF_HISTORY}
    if not all(db.exists() for db in closed.values()):
        new_room(bench.folder, "growing").close()
        growing = bench.folder / "growing.db"
        for month in range(1, max(_MONTHS_OF_HISTORY) + 1):
            with Ledger(growing, by="bench") as ledger:
                book_month(ledger, bench.folder, month, None)
            if month == 1:
                shutil.copy(growing, open_month)
            _close_all_but_the_last_day(growing)
            if month in closed:
                shutil.copy(growing, closed[month])
    yield "Twelve tables and a cage, a month open", open_month
    for months, db in closed.items():
        yield f"The same, one day open after {months} closed months", db


def _close_all_but_the_last_day(db: Path) -> None:
    with Ledger(db, by="bench") as ledger:
        day = add_days(str(ledger.days().rows[-1]["day"]), -1)
        ids = [str(row["id"]) for row in ledger.status(last=day)]
        ledger.close_day(day, accept=ids, through=True, reason="simulated", approved_by="Lee")
