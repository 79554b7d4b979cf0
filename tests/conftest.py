"""Fixtures for every test: an empty database, the example casino, and the CLI."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from domain.games.odds import paytable_warning
from ledger import Ledger
from tests.cluster import Cluster, find_programs, roomy_memory
from tests.copies import book_the_example, booked, set_up_the_example
from tests.named_tables import check_every_query
from tests.projections.reports.casino import HOUSE
from tests.support import examples, run_cli

PAYTABLE_WARNING = "ledger.commands.approvals.house.paytable_warning"

settings.register_profile(
    "seeded",
    max_examples=examples(100),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")
check_every_query()
gc.set_threshold(50_000)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles all
if memory := roomy_memory():  # on a disk, each commit waits for a flush
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(memory))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    """No test may reach the developer's own ledger or server."""
    for name in list(os.environ):
        if name.startswith(("PITLEDGER_", "PG")):
            monkeypatch.delenv(name)


def pytest_collection_finish():
    gc.freeze()  # so that no later collection of garbage walks through all that was imported


@pytest.fixture(scope="session", autouse=True)
def _no_workers():
    """Other tests are using the other cores. Workers are tested in processes of their own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ledger.workers.cores", lambda: 1)
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_paytable_warnings():
    """Setting up a table with unusual rules would spend seconds on working out its odds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PAYTABLE_WARNING, lambda *_: None)
        yield


@pytest.fixture
def paytable_warnings(monkeypatch):
    monkeypatch.setattr(PAYTABLE_WARNING, paytable_warning)


@pytest.fixture(scope="session")
def postgres_programs():
    programs = find_programs()
    if programs is None:
        pytest.skip("PostgreSQL's server programs (initdb, pg_ctl) are not installed")
    return programs


@pytest.fixture(scope="session")
def cluster(postgres_programs):
    with Cluster(durable=False) as running:
        yield running


@pytest.fixture
def new_target(request, tmp_path_factory):
    """Makes places for ledgers: in SQLite, unless the test is marked ON_BOTH or ON_POSTGRESQL."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield lambda: str(tmp_path_factory.mktemp("ledger") / "pitledger.db")
        return
    cluster, made = request.getfixturevalue("cluster"), []
    yield lambda: made.append(cluster.new_database()) or made[-1]
    for url in made:  # quick while its files are still only in memory
        cluster.drop_database(url)


@pytest.fixture
def target(new_target):
    return new_target()


@pytest.fixture
def ledger(request, target, monkeypatch):
    """The example's house, with nothing booked unless the test also asks for `example`."""
    story = book_the_example if "example" in request.fixturenames else set_up_the_example
    with booked(target, story, monkeypatch) as opened:
        yield opened


@pytest.fixture
def example(ledger):
    """The example's house, with its play and counts booked."""
    return ledger


@pytest.fixture
def cli(target, tmp_path, monkeypatch):
    """Runs a command line against `target`, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: run_cli("--db", target, *arguments)


@pytest.fixture
def set_up(target, tmp_path, monkeypatch):
    """Sets the one ledger up, or changes it, from a house file's text."""
    monkeypatch.chdir(tmp_path)
    with Ledger(target, by="Ana") as opened:

        def apply(text=HOUSE, **details):
            (tmp_path / "house.toml").write_text(text, encoding="utf-8")
            opened.setup(tmp_path / "house.toml", **details)
            return opened

        yield apply


@pytest.fixture
def room(set_up):
    return set_up()


@pytest.fixture
def sqlite_ledger(tmp_path, monkeypatch):
    """As `ledger`, but always in the test's own folder, as pitledger.db."""
    with booked(tmp_path / "pitledger.db", set_up_the_example, monkeypatch) as ledger:
        yield ledger


@pytest.fixture
def quick_polls(monkeypatch):
    """For tests that count a feed's idle polls, and would otherwise sleep through them."""
    monkeypatch.setattr("ledger.reading.feed._POLL_SECONDS", 0.002)


@pytest.fixture
def no_pages(monkeypatch):
    """For tests of other things that the night's job does. The page is its slowest file to draw."""
    monkeypatch.setattr("ledger.nightly.reports_folder.ReportsFolder._page", lambda *_: b"")


@pytest.fixture
def no_daily_reports(monkeypatch):
    """For tests that run the night's job, and look neither at its reports nor for them."""
    monkeypatch.setattr(
        "ledger.nightly.reports_folder.ReportsFolder._write_day", lambda *_, **__: True
    )
