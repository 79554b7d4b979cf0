"""The group's SQL on a real Spark cluster. `make spark` runs this, and `make test` does not."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from ledger import Group
from tests.ledger.warehouse.agreeing import REPORTS, assert_reports_agree
from tests.ledger.warehouse.casinos import PERIODS, two_casinos_in
from tests.spark.cluster import spark_cluster
from tests.support import PITLEDGER, as_json

_LISTENING, _LOOPBACK = "0A", "0100007F"  # as /proc/net/tcp writes them


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with spark_cluster(tmp_path_factory.mktemp("spark")) as running:
        yield running


@pytest.fixture(scope="module")
def casinos(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("group") / "a [b]=c's {x}").mkdir()
    with two_casinos_in(folder) as ledgers:
        yield folder, ledgers


def listening_addresses(process_ids):
    """Of these processes, of this one, and of all that they have started."""
    parents = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(status.parent.name)] = int(status.read_text().rpartition(")")[2].split()[1])
    family = {os.getpid(), *process_ids}
    while more := {child for child, parent in parents.items() if parent in family} - family:
        family |= more
    held = set()
    for link in (link for member in family for link in Path(f"/proc/{member}/fd").glob("*")):
        with suppress(OSError):
            held.add(str(link.readlink()))
    tables = Path("/proc/net").glob("tcp*")
    rows = (line.split() for table in tables for line in table.read_text().splitlines()[1:])
    return [row[1] for row in rows if row[3] == _LISTENING and f"socket:[{row[9]}]" in held]


def test_spark_gives_what_each_ledger_and_duckdb_give(spark, casinos):
    folder, ledgers = casinos
    everything = (
        "SELECT * FROM postings ORDER BY property, booking, flow, account, other_account, cents"
    )
    with Group(folder, engine=spark.url) as on_spark, Group(folder) as embedded:
        assert_reports_agree(on_spark, ledgers, [PERIODS[0], PERIODS[-2]])
        for name, total in zip(REPORTS, ("property", "group", "group"), strict=False):
            reports = (each.report(name, total=total) for each in (on_spark, embedded))
            assert as_json(next(reports)) == as_json(next(reports))
        for statement in (everything, "SELECT COUNT(*) AS merged FROM merges"):
            assert on_spark.query(statement) == embedded.query(statement)
        addresses = listening_addresses(spark.process_ids)
    assert addresses
    assert [each for each in addresses if not each.partition(":")[0].endswith(_LOOPBACK)] == []
    for work in spark.work_folders:
        assert any("Finished task" in log.read_text() for log in work.glob("*/*/stderr"))


def test_the_command_runs_on_a_spark_of_its_own(casinos, tmp_path):
    command = [*PITLEDGER, "group", "jackpots", "--warehouse", casinos[0], "--format", "json"]
    on_spark, embedded = (
        subprocess.run(
            [*command, "--engine", engine], capture_output=True, check=True, cwd=tmp_path
        )
        for engine in ("spark", "duckdb")
    )
    assert on_spark.stdout == embedded.stdout
    assert list(tmp_path.iterdir()) == []
