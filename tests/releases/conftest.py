from functools import cache

import pytest

from tests.releases.frozen import RELEASES, ROLES, SCHEMA, Stored, clock_running_from


@pytest.fixture(params=RELEASES, ids=str)
def release(request, tmp_path, monkeypatch):
    """Each frozen release in turn, with its files in the current folder."""
    request.param.lay_out(tmp_path)
    monkeypatch.chdir(tmp_path)
    with clock_running_from(request.param.soon_after):
        yield request.param


@pytest.fixture(scope="session")
def loaded_dump(cluster):
    """Gives the name of a database that holds a release's dump, to be copied."""
    for role in ROLES:
        cluster.execute(f"CREATE ROLE {SCHEMA}_{role} NOLOGIN")
        cluster.execute(f"CREATE ROLE the_{role} LOGIN IN ROLE {SCHEMA}_{role}")

    @cache
    def load(release):
        url = cluster.new_database()
        cluster.execute(release.unpacked("dump.sql").decode(), url)
        return url.rpartition("/")[2]

    return load


@pytest.fixture
def stored_in_sqlite(release, tmp_path):
    path = tmp_path / "frozen.db"
    path.write_bytes(release.unpacked("ledger.db"))
    return Stored(str(path))


@pytest.fixture
def stored_in_postgresql(release, cluster, loaded_dump):
    cluster.execute(f"CREATE DATABASE frozen TEMPLATE {loaded_dump(release)}")
    yield Stored(cluster.url("frozen"), SCHEMA)
    cluster.execute("DROP DATABASE frozen WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, release):
    """A ledger just as the release left it."""
    return request.getfixturevalue(f"stored_in_{request.param}")
