"""Measures bytes an event on both databases: `python -m tests.ledger.log.sizing`."""

import tempfile
from pathlib import Path

from ledger import Ledger
from tests.cluster import Cluster
from tests.support import EXAMPLE

HANDS = 5_000


def fill(target, play):
    with Ledger(target) as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        if not play.exists():
            ledger.simulate(play, hands=HANDS, seed=1, start="2026-03-01")
        ledger.import_files(play)
        return ledger.position


def main():
    with tempfile.TemporaryDirectory() as folder, Cluster() as cluster:
        file, play, archive = (
            Path(folder, each) for each in ("pitledger.db", "play.csv", "log.gz")
        )
        database = cluster.new_database()
        events = fill(file, play)
        fill(database, play)
        with Ledger(file) as ledger:
            ledger.archive(archive)
        tables = "SELECT SUM(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"
        [(on_server,)] = cluster.execute(tables, database)
        sizes = {"SQLite": file.stat().st_size, "PostgreSQL": on_server}
        print(f"{HANDS:,} hands, {events:,} events")
        for name, size in {**sizes, "Archive": archive.stat().st_size}.items():
            print(f"{name}: {size / events:.0f} bytes an event")


if __name__ == "__main__":
    main()
