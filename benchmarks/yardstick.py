"""The main commands beside Ledger 3 and the other peers, on one size of log."""

import shutil
import sys
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from time import perf_counter

from benchmarks.floor import DAYS, FIRST_DAY, Floor, simulate
from benchmarks.measure import Bench, Jobs, asking, medians, pitledger, print_table, run
from benchmarks.peers import Textbook, bare_insert, write_journals
from ledger import Ledger
from tests.cluster import Cluster, find_programs

_YARDSTICK = "Ledger 3 `balance`"
_SINGLE_HANDS = 1500


def beside_ledger(bench: Bench) -> None:
    floor, db = simulate(bench, bench.scaled(DAYS)), bench.folder / "floor.db"
    commands = {
        "`rebuild`": "rebuild",
        "`verify`": "verify",
        "`balances players`": "balances players",
        "`reconcile`": f"reconcile --day {FIRST_DAY}",
        "`status`": "status",
    }
    jobs: Jobs = {"`import` on SQLite": partial(floor.import_afresh, db)}
    with ExitStack() as cleanup:
        if find_programs():
            cluster = cleanup.enter_context(Cluster(durable=True))
            jobs["`import` on PostgreSQL"] = lambda: floor.import_afresh(cluster.new_database())
        _print_beside_ledger(floor, bench.folder, bench.rounds, jobs | asking(db, commands))
    with Ledger(db) as ledger:
        events = ledger.position
    print(f"\n{events:,} events, {db.stat().st_size / events:.0f} bytes each on disk in SQLite")
    _single_hands(floor, bench.folder)


def beside_other_peers(bench: Bench) -> None:
    """Once each, for some are slow."""
    floor, folder = simulate(bench, bench.scaled(DAYS)), bench.folder
    db, checker = folder / "floor.db", Path(sys.executable).with_name("bean-check")
    floor.import_afresh(db)
    jobs: Jobs = {
        "`import` of the same file again": partial(pitledger, db, "import", floor.play),
        "bare SQLite insert of the events": partial(bare_insert, db, folder / "bare.db"),
        "Beancount `bean-check`": partial(run, checker, "--no-cache", folder / "floor.beancount"),
    }
    if shutil.which("hledger"):
        jobs["hledger `balance`"] = partial(run, "hledger", "-f", folder / "floor.journal", "bal")
    _print_beside_ledger(floor, folder, 1, jobs)


def _print_beside_ledger(floor: Floor, folder: Path, rounds: int, jobs: Jobs) -> None:
    if not shutil.which("ledger"):
        raise SystemExit("The yardstick is missing. Install Ledger 3: apt-get install ledger")
    journal = folder / "floor.journal"
    transactions = write_journals(floor, journal, folder / "floor.beancount")
    balance = partial(run, "ledger", "--args-only", "-f", journal, "balance")
    costs = medians(rounds, {_YARDSTICK: balance, **jobs})
    yardstick = costs[_YARDSTICK].seconds
    rows = [
        (name, f"{cost.seconds:.2f}", f"{cost.seconds / yardstick:.2f}")
        for name, cost in costs.items()
    ]
    title = f"Beside Ledger: {floor.count_rows():,} rows, {transactions:,} with money"
    print_table(title, ("", "Seconds", "Over Ledger's"), *rows)


def _single_hands(floor: Floor, folder: Path) -> None:
    hands = defaultdict(list)
    for row in islice(floor.rows(), _SINGLE_HANDS * 30):
        if row["hand"]:
            hands[row["table"], row["hand"]].append(row)
    whole = [rows for rows in hands.values() if rows[-1]["action"] == "end"][:_SINGLE_HANDS]
    floor.set_up(folder / "single.db")
    seconds = {"ours": 0.0, "textbook": 0.0}
    with Ledger(folder / "single.db") as ledger, Textbook(folder / "textbook.db") as textbook:
        for rows in whole:
            for name, book in (("ours", ledger.book), ("textbook", textbook.book)):
                started = perf_counter()
                book(rows)
                seconds[name] += perf_counter() - started
    ours, theirs = (1000 * total / len(whole) for total in seconds.values())
    print(
        f"One durable hand through Ledger.book: {ours:.2f} ms, against the textbook"
        f" application's {theirs:.2f} ms, a ratio of {ours / theirs:.2f}"
    )
