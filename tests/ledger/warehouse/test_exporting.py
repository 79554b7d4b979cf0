"""What the export refuses, what it leaves on disk, and what a reader sees meanwhile."""

import json
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ledger import Damaged, Group, Ledger, Refused, Unavailable
from ledger.files.lock import only_run
from ledger.warehouse import engines, tracking
from ledger.warehouse.manifest import folder_name
from ledger.warehouse.schema import DATA_SETS, columns_of
from tests.ledger.audit.tampering import EVENTS, blob, drop_triggers
from tests.ledger.warehouse.agreeing import assert_holds_the_log
from tests.support import EXAMPLE, ROOT, run_cli, run_sql, slip

NORTH = Path("group", folder_name("North"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
        ledger.warehouse(folder / "group", "North")
    return folder


@pytest.fixture
def north(original, tmp_path, monkeypatch):
    """The example's ledger, exported to the folder `group` as North."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with Ledger(by="Ana") as ledger:
        yield ledger


def fill(ledger, ref):
    ledger.book([slip("2026-03-01 21:00", "fill", "100", "CD1", ref=str(ref))])


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*.parquet")}


def edit_manifest(**changes):
    path = NORTH / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def group(*arguments):
    return run_cli("group", *arguments, "--warehouse", "group")


def test_a_repeat_adds_nothing_and_records_the_position_and_root(north):
    before = files_in("group")
    done = run_cli("warehouse", "group", "--property", " NORTH", "--format", "json").json
    assert files_in("group") == before
    assert (done["property"], done["events"]) == ("North", 0)
    assert (done["position"], done["root"]) == (north.position, north.verify().root)


def test_a_closed_months_files_are_left_alone(north):
    north.book([slip("2026-04-01 21:00", "fill", "100", "CD1", ref="1")])
    before = {path: path.stat().st_mtime_ns for path in NORTH.glob("*/2026-03/*")}
    assert north.warehouse("group", "North").events == 2
    assert {path: path.stat().st_mtime_ns for path in NORTH.glob("*/2026-03/*")} == before != {}


def test_small_files_do_not_pile_up(north, monkeypatch):
    monkeypatch.setattr(tracking, "FULL_FILE_ROWS", 100)
    for ref in range(3):
        fill(north, ref)
        north.warehouse("group", "North")
    assert len(list(NORTH.glob("events/2026-03/*"))) == 2  # the full one, and one for all three
    with Group("group") as casinos:
        assert_holds_the_log(casinos, north)


def test_another_ledger_is_refused(north, tmp_path):
    with Ledger("other.db", by="Ana") as other:
        other.setup(EXAMPLE / "house.toml")
        with pytest.raises(Refused, match="holds another ledger as North"):
            other.warehouse("group", "north")


@pytest.mark.parametrize("refs", [[], [2], [2, 3]], ids=["shorter", "different", "longer"])
def test_a_ledger_restored_from_a_backup_is_refused(north, original, refs):
    fill(north, 1)
    north.warehouse("group", "North")
    before = files_in("group")
    with Ledger(shutil.copy(original / "pitledger.db", "restored.db"), by="Ana") as restored:
        for ref in refs:
            fill(restored, ref)
        with pytest.raises(Refused, match="does not continue what the warehouse holds"):
            restored.warehouse("group", "North")
        assert files_in("group") == before
        NORTH.rename("set-aside")  # as it advises
        assert restored.warehouse("group", "North").events == restored.position


def test_one_ledger_never_counts_twice(north):
    ran = run_cli("warehouse", "group", "--property", "Nroth")
    assert (ran.code, "Use --property North." in ran.err) == (2, True)
    Path(north.warehouse("elsewhere", "Nroth").folder).rename(Path("group", folder_name("Nroth")))
    assert "one ledger, which would count twice" in group("revenue").err


def test_an_altered_event_stops_the_run_and_adds_nothing(north):
    fill(north, 1)
    before = files_in("group")
    drop_triggers("pitledger.db")
    state = blob("pitledger.db", b'{"amount":1}')
    run_sql(
        "pitledger.db",
        f"UPDATE {EVENTS} SET state = {state} WHERE notification_id = {north.position}",
    )
    with pytest.raises(Damaged, match=f"position {north.position}"):
        north.warehouse("group", "North")
    assert files_in("group") == before


def test_any_name_is_safe_and_every_file_is_private(north):
    name, folder = "../CON'; DROP VIEW revenue; --*", Path("new", "a [b]=c's")
    north.warehouse(folder, name)
    with Group(folder) as casinos:
        assert {row["property"] for row in casinos.report("revenue")} == {name}
    assert list(Path("new").iterdir()) == [folder]
    if sys.platform != "win32":
        modes = {stat.S_IMODE(path.stat().st_mode) for path in Path("new").rglob("*")}
        assert modes == {0o600, 0o700}
    assert len({folder_name(each) for each in ("北", "南", "a b", "a-b", "A B")}) == 4


@pytest.mark.parametrize("name", ["", "two\nlines", "x" * 65])
def test_a_name_that_cannot_be_shown_is_refused(north, name):
    ran = run_cli("warehouse", "new", "--property", name)
    assert (ran.code, "--property" in ran.err, Path("new").exists()) == (2, True, False)


def test_two_runs_at_once_add_each_event_once(north):
    def export(_):
        with Ledger() as own:
            return own.warehouse("new", "North").events

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(export, range(2))) == [0, north.position]
    with only_run(NORTH, "warehouse", 0, print), pytest.raises(Unavailable, match="still busy"):
        Ledger(wait=0).warehouse("group", "North")


def test_a_reader_starts_again_when_a_run_replaces_its_files(north, monkeypatch):
    ask = engines.DuckDB.ask

    def overtaken(*arguments):
        monkeypatch.setattr(engines.DuckDB, "ask", ask)
        fill(north, 1)
        north.warehouse("group", "North")
        return ask(*arguments)

    monkeypatch.setattr(engines.DuckDB, "ask", overtaken)
    with Group("group") as casinos:
        assert {row["position"] for row in casinos.report("trial-balance")} == {north.position}


@pytest.mark.parametrize("lost", ["manifest.json", "revenue/*/*"])
@pytest.mark.parametrize(
    "harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[::-1])]
)
def test_a_lost_or_changed_file_is_never_passed_over(north, lost, harm):
    harm(next(NORTH.glob(lost)))
    for ran in (group("revenue"), run_cli("warehouse", "group", "--property", "North")):
        assert (ran.code, ran.out, "folder is damaged" in ran.err) == (3, "", True)


def test_an_overdue_export_needs_a_person(north):
    quiet = ("status", "--day", "2026-02-01")
    assert (group(*quiet).code, "Nothing needs a person." in group(*quiet).out) == (0, True)
    edit_manifest(exported_at="2026-03-02T14:00:00+00:00")
    ran = group(*quiet, "--format", "json")
    assert (ran.code, [row["kind"] for row in ran.json]) == (1, ["stale-export"])
    assert "North: it was last exported at 2026-03-02 14:00 UTC" in group("revenue").err


def test_what_cannot_be_answered_is_explained(north, monkeypatch):
    assert "no casino has been exported" in run_cli("group", "status", "--warehouse", "typo").err
    assert "there is no engine 'sprak'" in group("revenue", "--engine", "sprak").err
    assert (
        "would destroy it"
        in group("revenue", "--output", shutil.copy(EXAMPLE / "play.csv", ".")).err
    )
    monkeypatch.setitem(sys.modules, "duckdb", None)
    monkeypatch.setitem(sys.modules, "pyspark.sql", None)
    assert "pip install '.[spark]'" in group("revenue", "--engine", "spark").err
    for ran in (group("revenue"), run_cli("warehouse", "group", "--property", "North")):
        assert (ran.code, "pip install '.[group]'" in ran.err) == (2, True)
    edit_manifest(schema=2)
    assert "Upgrade pitledger." in group("revenue").err


def test_no_other_command_loads_any_of_it(north):
    script = (
        "import sys; from cli.main import run; run(['status']); run(['--help'])\n"
        "sys.exit(any('duckdb' in name or 'warehouse' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_the_manual_names_every_column():
    manual = (ROOT / "docs" / "group.md").read_text(encoding="utf-8")
    names = {name for data_set in DATA_SETS for name in (data_set, *columns_of(data_set))}
    assert [name for name in sorted(names) if f"`{name}`" not in manual] == []
