"""The long fault run: `python -m tests.faults`. It stops at the first wrong book."""

import argparse
import os
import tempfile
import time

from tests.cluster import Cluster
from tests.faults.drills import Drills
from tests.faults.small_disk import can_mount

# Each drill, its heading, and how many times it runs on SQLite and on PostgreSQL.
PLAN = (
    ("kills", "Killed", 700, 700),
    ("upgrades", "Killed in an upgrade", 100, 100),
    ("other_writers", "Killed in approve, a cage count or reopen-day", 45, 45),
    ("exports", "Killed in warehouse", 100, 30),
    ("signals", "Ctrl-C or SIGTERM", 100, 100),
    ("size_limits", "File-size limit", 40, 8),
    ("full_disks", "Full disk", 60, 30),
    ("server_crashes", "Server stopped, immediate", 0, 10),
    ("cut_commits", "Connection cut at commit", 0, 50),
    ("failovers", "Replica promoted", 0, 2),
    ("writers", "8 writers at once", 2, 2),
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", choices=["SQLite", "PostgreSQL"], help="default: both")
    parser.add_argument("--drill", nargs="+", choices=[row[0] for row in PLAN], help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of faults")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]  # they could point at somebody's own server
    print("| Database | Fault | Times | What came of it | Seconds |\n|---|---|--:|---|--:|")
    if options.database != "PostgreSQL":
        _run_drills("SQLite", None, options)
    if options.database != "SQLite":
        with Cluster(durable=True) as cluster:
            _run_drills("PostgreSQL", cluster, options)
    print(f"\nSeed {options.seed}: the books matched the model after every fault and every retry.")


def _run_drills(database, cluster, options):
    for drill, heading, *usual in PLAN:
        times = round(usual[cluster is not None] * options.scale)
        if drill not in (options.drill or [drill]):
            continue
        if drill == "full_disks" and not can_mount():
            print(f"| {database} | {heading} | 0 | not run: it needs root, to mount a tmpfs | |")
        elif times:
            began = time.monotonic()
            with tempfile.TemporaryDirectory() as folder:
                tally = getattr(Drills(options.seed, folder, cluster), drill)(times)
            figures = "; ".join(f"{what}: {n}" for what, n in sorted(tally.items()))
            seconds = time.monotonic() - began
            print(f"| {database} | {heading} | {times} | {figures} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
