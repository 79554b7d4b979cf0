"""Exporting a ledger, and adding up a whole group's postings on each engine."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from time import perf_counter

import duckdb
from msgspec.structs import replace

from benchmarks.floor import DAYS, booked
from benchmarks.measure import PITLEDGER, Bench, Cost, medians, pitledger, print_table, run
from ledger import Group
from ledger.warehouse.manifest import Manifest, ParquetFile, digest_of, folder_name, manifests_in

_POSTINGS, _PROPERTIES = 100_000_000, 20
_ADD_UP = """
    SELECT property, account, flow, SUM(cents) AS cents, COUNT(*) AS n
    FROM postings GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""
# The real ledger's rows under another property's name, some months later.
_COPIES = {
    "postings": "$name AS property, booking + $month * $size AS booking,"
    " CAST(day + TO_MONTHS($month) AS DATE) AS day,"
    " CAST(posting_day + TO_MONTHS($month) AS DATE) AS posting_day",
    "general_ledger": "$name AS property, CAST(day + TO_MONTHS($month) AS DATE) AS day",
}


def a_group(bench: Bench) -> None:
    ledger, real = booked(bench, bench.scaled(DAYS)), bench.folder / "real"
    export = partial(pitledger, ledger, "warehouse", real, "--property", "Real")
    first, idle = export(), export()
    [(folder, manifest)] = manifests_in(real).items()
    events, size_bytes = manifest.position, sum(file.size_bytes for file in manifest.files)
    postings = sum(file.rows for file in manifest.files if file.data_set == "postings")
    print_table(
        f"Exporting {events:,} events and their {postings:,} postings",
        ("Events a second", "Bytes an event", "Peak MB", "Seconds with nothing new"),
        (
            *(f"{events / first.seconds:,.0f}", f"{size_bytes / events:.1f}"),
            *(f"{first.megabytes:.0f}", f"{idle.seconds:.2f}"),
        ),
    )

    copies = ceil(_POSTINGS * bench.scale / _PROPERTIES / postings)
    warehouse = bench.folder / "group"
    for number in range(_PROPERTIES):
        _copy(folder, manifest, warehouse, f"Casino {number:02}", copies)
    with Group(real) as group:
        expected = [(row["cents"] * copies, row["n"] * copies) for row in group.query(_ADD_UP)]
    rows = [*_on_each_engine(bench, warehouse, expected * _PROPERTIES)]
    report = "report", "trial-balance"
    costs = medians(
        bench.rounds,
        {
            "replay": partial(pitledger, ledger, *report, "--replay"),
            "stored": partial(pitledger, ledger, *report),
            "group": partial(run, PITLEDGER, "group", report[1], "--warehouse", warehouse),
        },
    )
    rows += [
        (
            "Replaying the ledgers in turn (multiplied up)",
            costs["replay"].seconds * copies * _PROPERTIES,
        ),
        ("`report trial-balance` in turn (multiplied up)", costs["stored"].seconds * _PROPERTIES),
        ("`group trial-balance`, on DuckDB", costs["group"].seconds),
    ]
    title = f"{postings * copies * _PROPERTIES:,} postings of {_PROPERTIES} properties"
    print_table(title, ("", "Seconds"), *((name, f"{seconds:.2f}") for name, seconds in rows))


def _copy(source: Path, real: Manifest, warehouse: Path, name: str, copies: int) -> None:
    """A property that has had the real ledger's days in each of `copies` months."""
    folder, files = warehouse / folder_name(name), []
    folder.mkdir(parents=True)
    for data_set, changes in _COPIES.items():
        own = [file for file in real.files if file.data_set == data_set]
        paths, rows = [str(source / file.path) for file in own], sum(file.rows for file in own)
        for month in range(copies):
            values = {"name": name, "month": month, "paths": paths}
            values |= {"size": real.position} if "$size" in changes else {}
            made = duckdb.sql(
                f"SELECT * REPLACE ({changes}) FROM read_parquet($paths)", params=values
            )
            assert made is not None
            made.write_parquet(str(draft := folder / "draft"), compression="zstd")
            year, index = divmod(2026 * 12 + month, 12)
            path = f"{data_set}/{year}-{index + 1:02}/{digest_of(draft)}.parquet"
            files.append(ParquetFile(path, rows, draft.stat().st_size))
            (folder / path).parent.mkdir(parents=True)
            draft.rename(folder / path)
    replace(real, property=name, origin=name, files=tuple(files)).save(folder)


def _on_each_engine(
    bench: Bench, warehouse: Path, expected: list[tuple[int, int]]
) -> Iterator[tuple[str, float]]:
    def add_up(group: Group) -> Cost:
        started = perf_counter()
        if [(row["cents"], row["n"]) for row in group.query(_ADD_UP)] != expected:
            raise SystemExit("the postings did not add up to the real ledger's, multiplied")
        return Cost(perf_counter() - started)

    with ExitStack() as running:
        for name, engine in _engines(bench, running):
            with Group(warehouse, engine=engine) as group:
                yield f"Every posting on {name}, starting the engine", add_up(group).seconds
                again = medians(bench.rounds, {name: partial(add_up, group)})[name]
                yield f"Every posting on {name}, again", again.seconds


def _engines(bench: Bench, running: ExitStack) -> Iterator[tuple[str, str]]:
    """Spark's cluster is started only after DuckDB has had the machine to itself."""
    yield "DuckDB", "duckdb"
    if not find_spec("pyspark"):
        print("\nSpark is left out, since pyspark is not installed. `make spark` installs it.")
        return
    from tests.spark.cluster import spark_cluster

    (folder := bench.folder / "spark").mkdir()
    yield "Spark", running.enter_context(spark_cluster(folder)).url
