"""The main commands beside Ledger 3 and the other peers, on one size of log."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from time import perf_counter

from benchmarks.floor import FIRST_DAY, HANDS, Floor, simulate
from benchmarks.measure import Cost, medians, pitledger, print_table, run
from benchmarks.peers import Textbook, bare_insert, write_journals
from ledger import Ledger
from tests.cluster import Cluster, find_programs

_YARDSTICK = "Ledger 3 `balance`"
_SINGLE_HANDS = 1500


def beside_peers(folder: Path, rounds: int, *, slow_peers: bool) -> None:
    if not shutil.which("ledger"):
        raise SystemExit("The yardstick is missing. Install Ledger 3: apt-get install ledger")
    floor, db = simulate(folder, "floor", HANDS), folder / "floor.db"
    journal, beancount = folder / "floor.journal", folder / "floor.beancount"
    transactions = write_journals(floor, journal, beancount)
    jobs: dict[str, Callable[[], Cost]] = {
        _YARDSTICK: partial(run, "ledger", "--args-only", "-f", journal, "balance"),
        "`import` on SQLite": partial(_fresh_import, floor, db),
        "`import` of the same file again": partial(pitledger, db, "import", floor.play),
        "`rebuild`": partial(pitledger, db, "rebuild"),
        "`verify`": partial(pitledger, db, "verify"),
        "`balances players`": partial(pitledger, db, "balances", "players"),
        "`reconcile`": partial(pitledger, db, "reconcile", "--day", FIRST_DAY),
        "bare SQLite insert of the events": partial(bare_insert, db, folder / "bare.db"),
    }
    with ExitStack() as cleanup:
        if find_programs():
            cluster = cleanup.enter_context(Cluster(durable=True))
            jobs["`import` on PostgreSQL"] = lambda: _fresh_import(floor, cluster.new_database())
        costs = medians(rounds, jobs)
    if slow_peers and shutil.which("hledger"):
        costs["hledger `balance`"] = run("hledger", "-f", journal, "balance")
    if slow_peers:
        checker = Path(sys.executable).with_name("bean-check")
        costs["Beancount `bean-check`"] = run(checker, "--no-cache", beancount)

    yardstick = costs[_YARDSTICK].seconds
    print_table(
        f"{HANDS:,} hands, {floor.count_rows():,} rows, {transactions:,} with money",
        ("", "Seconds", "Over Ledger's"),
        *((it, f"{c.seconds:.2f}", f"{c.seconds / yardstick:.2f}") for it, c in costs.items()),
    )
    with Ledger(db) as ledger:
        events = ledger.position
    print(f"\n{events:,} events, {db.stat().st_size / events:.0f} bytes each on disk in SQLite")
    _single_hands(floor, folder)


def _fresh_import(floor: Floor, target: Path | str) -> Cost:
    floor.set_up(target)
    return pitledger(target, "import", floor.play)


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
