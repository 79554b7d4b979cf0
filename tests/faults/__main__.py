"""The fault run: `python -m tests.faults`. It stops at the first wrong book."""

import argparse
import os
import tempfile
import time

from tests.cluster import Cluster
from tests.faults.drills import Drills
from tests.faults.small_disk import can_mount

# Each drill, its heading, and how many times it runs on SQLite and on PostgreSQL.
# A command is struck up to three times, so 6 reaches both earlier formats, and 18 every scene.
PLAN = (
    ("kills", "Killed", 32, 32),
    ("upgrades", "Killed in an upgrade", 6, 6),
    ("other_writers", "Killed in another writer", 18, 18),
    ("nights", "Killed as nightly supersedes reports", 6, 3),
    ("exports", "Killed in warehouse", 6, 3),
    ("signals", "Ctrl-C or SIGTERM", 6, 6),
    ("size_limits", "File-size limit", 2, 1),
    ("full_disks", "Full disk", 2, 2),
    ("server_crashes", "Server stopped, immediate", 0, 1),
    ("cut_commits", "Connection cut at commit", 0, 2),
    ("failovers", "Replica promoted", 0, 1),
    ("writers", "8 writers at once", 1, 1),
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
