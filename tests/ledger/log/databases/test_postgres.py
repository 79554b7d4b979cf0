"""Reaching PostgreSQL in every way that libpq knows, and failing to."""

import socket
from urllib.parse import quote

import pytest

from ledger import Ledger, Unavailable
from tests.cluster import HOST
from tests.ledger.log.processes import HOUSE, PLAY, assert_holds_the_example, wait_until
from tests.support import SIGNED, run_cli

PASSWORD = "s3cr@t/:# ?%x"


@pytest.fixture(autouse=True)
def _only_our_server(_own_environment, cluster, monkeypatch, tmp_path):
    """Whatever an address is misread as, it leads to the test's own cluster."""
    monkeypatch.setenv("PGHOSTADDR", HOST)
    monkeypatch.setenv("PGPORT", str(cluster.port))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def database(cluster):
    """The name of a database with the example in it, whose owner needs a password."""
    name = cluster.new_database().rpartition("/")[2]
    cluster.require_password("keeper", PASSWORD)
    cluster.execute(f"ALTER DATABASE {name} OWNER TO keeper")
    with Ledger(cluster.url(name, "keeper", PASSWORD)) as ledger:
        ledger.setup(HOUSE)
        ledger.import_files(PLAY)
    return name


def test_a_password_may_come_from_the_address_a_variable_or_pgpass(
    cluster, database, monkeypatch, tmp_path
):
    assert_holds_the_example(
        f"port = {cluster.port} user = keeper password='{PASSWORD}' dbname={database}"
    )
    assert_holds_the_example(cluster.url(database, "keeper", PASSWORD).replace("ql:", ":"))
    with monkeypatch.context() as patch:
        for name, value in {"USER": "keeper", "PASSWORD": PASSWORD, "DATABASE": database}.items():
            patch.setenv(f"PG{name}", value)
        assert_holds_the_example("postgresql://")
    pgpass = tmp_path / ".pgpass"
    pgpass.touch(0o600)
    pgpass.write_text(f"{HOST}:{cluster.port}:*:keeper:" + PASSWORD.replace(":", "\\:"))
    assert_holds_the_example(cluster.url(database, "keeper"))


def test_a_socket_or_a_service_file_names_the_server(cluster, database, monkeypatch, tmp_path):
    monkeypatch.delenv("PGHOSTADDR")
    folder = str(cluster.socket_folder)
    monkeypatch.setenv("PGHOST", folder)
    assert_holds_the_example(f"postgresql://postgres@/{database}?host={folder}")
    assert_holds_the_example(f"postgresql://postgres@{quote(folder, safe='')}/{database}")
    (tmp_path / ".pg_service.conf").write_text(f"[pit]\nuser=postgres\ndbname={database}\n")
    assert_holds_the_example("service=pit")


@pytest.mark.parametrize("address", ["service=pit", "postgresql://?service=pit", "postgresql://"])
def test_a_service_file_outranks_the_variables_as_in_psql(
    cluster, database, monkeypatch, tmp_path, address
):
    monkeypatch.delenv("PGHOSTADDR")
    service = f"[pit]\nhost={cluster.socket_folder}\nuser=postgres\ndbname={database}\n"
    (tmp_path / ".pg_service.conf").write_text(f"{service}port={cluster.port}\n")
    if "service" not in address:
        monkeypatch.setenv("PGSERVICE", "pit")
    with socket.socket() as other_server:
        other_server.bind((HOST, 0))  # and not listening
        monkeypatch.setenv("PGHOST", HOST)
        monkeypatch.setenv("PGPORT", str(other_server.getsockname()[1]))
        assert_holds_the_example(address)
        ran = run_cli("--db", "service=typo", "verify")
    assert (ran.code, 'service "typo" not found' in ran.err) == (4, True)


def test_any_of_libpqs_settings_means_a_server_and_never_a_file(
    cluster, database, monkeypatch, tmp_path
):
    monkeypatch.setenv("PGUSER", "postgres")
    monkeypatch.setenv("PGDATABASE", database)
    for address in (f"port={cluster.port} sslmode=disable", " connect_timeout = 5"):
        assert_holds_the_example(address)
    for address in (f"prot={cluster.port} sslmode=disable", f"Port={cluster.port}"):
        assert run_cli("--db", address, "setup", HOUSE).code == 2
    assert list(tmp_path.iterdir()) == []
    for name in ("year=2026.db", "./port=1"):
        assert run_cli("--db", name, "setup", HOUSE).code == 0
    assert run_cli("--db", "port=1", "verify").code == 0  # a ledger that is there stays a file
    assert sorted(file.name for file in tmp_path.iterdir()) == ["port=1", "year=2026.db"]


def test_a_failed_login_gives_its_real_cause_and_never_the_password(cluster, database):
    good = cluster.url(database, "keeper", PASSWORD)
    for target, cause in {
        cluster.url(database, "keeper", "s3cr-wrong"): "password authentication failed",
        cluster.url(database, "keeper") + "?password=s3cr-wrong": "password authentication failed",
        cluster.url(database, "keeper"): "no password supplied",
        cluster.url(database, "nobody", PASSWORD): 'role "nobody" does not exist',
        cluster.url("missing", "keeper", PASSWORD): 'database "missing" does not exist',
        f"{good}?sslmode=require": "server does not support SSL",
        f"{good}?sslmode=maybe": "invalid sslmode",
    }.items():
        ran = run_cli("--db", target, "verify")
        assert (ran.code, cause in ran.err, "s3cr" in ran.err) == (4, True, False), ran


def test_a_server_that_is_down_is_exit_4():
    with socket.socket() as ours:
        ours.bind((HOST, 0))  # and not listening
        ran = run_cli("--db", f"postgresql://a:s3cr@{HOST}:{ours.getsockname()[1]}/b", "verify")
    assert (ran.code, "Connection refused" in ran.err, "s3cr" in ran.err) == (4, True, False)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ana:s3cr@s3cr@HOST/db",
        "postgresql://ana:s3cr/s3cr@HOST/db",
        "postgresql://ana:PORT/s3cr@HOST/db",
        "postgresql://ana:s3cr%zz@HOST/db",
        "postgresql://ana:s3cr@HOST/db?nonsense=1",
        "postgresql://ana:s3cr@[HOST/db",
        "postgresql://ana:s3cr",
        "postgresql://ana@HOST/db&password=s3cr",
        "postgresql:/ana:s3cr@HOST/db",
        "postgresql+psycopg://ana:s3cr@HOST/db",
        "jdbc:postgresql://HOST/db?password=s3cr",
        " postgresql://ana:s3cr@HOST/db",
        "ana:s3cr@HOST/db",
        "host=HOST password=s3cr s3cr",
        "host=HOST;password=s3cr",
        "Host=HOST;Password=s3cr",
    ],
)
def test_an_odd_address_is_refused_without_being_repeated(cluster, tmp_path, address):
    target = address.replace("HOST", HOST).replace("PORT", str(cluster.port))
    ran = run_cli("--db", target, "setup", HOUSE)
    assert (ran.code, "s3cr" in ran.err, list(tmp_path.iterdir())) == (2, False, [])


def test_an_address_in_the_wrong_place_is_not_repeated_either(cluster):
    url = cluster.url("db", "ana", "s3cr")
    for arguments in ([url, "verify"], ["verify", url], ["setup", url], [f"--bd={url}"]):
        ran = run_cli(*arguments)
        assert (ran.code, "s3cr" in ran.err) == (2, False), ran


def test_odd_schema_names_hold_separate_ledgers(cluster):
    target = cluster.new_database()
    for schema in ("Reno", "reno", 'a "b", c; --', "why?", "赌场", "select", "x" * 63):
        with Ledger(target, schema=schema, by="Ana") as ledger:
            assert ledger.setup(HOUSE).events > 0
            assert ledger.import_files(PLAY).duplicates == 0
            assert ledger.reverse("buy-in/b1", **SIGNED).events > 0
    for schema in ("x" * 64, "pg_mine", "50%", "$user", "a\0b", "\udcff"):
        assert run_cli("--db", target, "--schema", schema, "setup", HOUSE).code == 2
    ran = run_cli("--db", target, "--schema", "RENO", "verify")
    assert (ran.code, "no ledger here" in ran.err) == (2, True)


def test_a_database_in_a_narrow_encoding_is_refused(cluster):
    cluster.execute("CREATE DATABASE narrow TEMPLATE template0 ENCODING 'LATIN1'")
    ran = run_cli("--db", cluster.url("narrow"), "setup", HOUSE)
    assert (ran.code, "createdb -E UTF8" in ran.err) == (2, True)


def test_commits_are_synchronous_even_where_the_servers_default_is_not(cluster, database):
    assert cluster.execute("SHOW synchronous_commit") == [("off",)]
    with Ledger(cluster.url(database)) as ledger, ledger._session.db.writing(keep=False):
        assert ledger._session.db.value("SHOW synchronous_commit") == "on"


def test_a_connection_lost_while_idle_is_made_again(cluster, database):
    ours = "FROM pg_stat_activity WHERE application_name = 'idler'"
    with Ledger(f"{cluster.url(database)}?application_name=idler") as ledger:
        position = ledger.position
        assert cluster.execute(f"SELECT pg_terminate_backend(pid, 60000) {ours}") == [(True,)]
        assert ledger.position == position


def test_a_session_that_the_server_times_out_is_not_called_damage(cluster, database):
    def stall(*_):
        wait_until(lambda: not cluster.execute(f"SELECT pid {ours}"))

    ours = "FROM pg_stat_activity WHERE application_name = 'slow'"
    options = "application_name=slow&options=-cidle_in_transaction_session_timeout%3D200"
    target = f"{cluster.url(database)}?{options}"
    with Ledger(target, progress=stall) as ledger, pytest.raises(Unavailable):
        ledger.rebuild()
