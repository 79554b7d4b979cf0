"""Each of a casino's roles is refused exactly what it should be."""

import subprocess
from functools import partial

import psycopg
import pytest

from tests.faults.casino import SIGNED
from tests.ledger.commands.approvals import staff
from tests.ledger.log.processes import HOUSE, PLAY, assert_holds_the_example
from tests.support import EXAMPLE, ROOT, run_cli

DAY = ("--day", "2026-03-01")
REPORTS = ("master", "revenue", "jackpots", "trial-balance", "exceptions", "cash", "w2g", "dealers")
READING = [
    *(("balances", name) for name in ("players", "tables", "jackpots")),
    *(("report", name, *DAY) for name in (*REPORTS, "jackpot-payouts")),
    *[("findings",), ("days",), ("entries",), ("events",), ("reconcile", *DAY), ("verify",)],
    *[("hand", "CD1", "1", *DAY), ("balances", "tables", "--as-of", "50"), ("verify", "--rerule")],
    *[
        ("export", "--format", "csv"),
        ("report", "html", "--output", "a.html"),
        ("archive", "a.log"),
    ],
]
WRITING = [
    ("import", EXAMPLE / "counts.csv"),
    ("import", "--follow", "/dev/null"),
    ("resolve", "--kind", "wrong-payout", *DAY, "--reason", "seen", "--approved-by", "Lee"),
    ("reverse", "DY1", "1", *DAY, *SIGNED),
    ("adjust", "cage", "tray:CD1", "5", "--ref", "A1", *DAY, *SIGNED),
    ("close-day", "2026-03-01", "--accept-variances", *SIGNED),
    ("rebuild",),
]
TAMPERING = [
    "UPDATE pitledger_events SET state = ''",
    "DELETE FROM pitledger_events",
    "TRUNCATE pitledger_events",
    "UPDATE tree_nodes SET hash = ''",
    "DELETE FROM tree_nodes",
    "TRUNCATE tree_nodes",
    "DELETE FROM log_head",
    "UPDATE log_head SET format_version = 2",
    "DROP TRIGGER events_append_only ON pitledger_events",
    "ALTER TABLE pitledger_events DISABLE TRIGGER house_changes_need_owner",
    "DROP FUNCTION refuse_change CASCADE",
    "SET session_replication_role = replica",
    "DROP TABLE pitledger_events CASCADE",
    "DROP VIEW audit_events",
    "CREATE TABLE mine (x int)",
]


class Casino:
    """A schema with its roles, and a login for each."""

    def __init__(self, cluster, database, name):
        self.cluster, self.database, self.name = cluster, database, name

    def make_roles(self, administrator=None):
        script = ["-v", f"schema={self.name}", "-f", ROOT / "sql/roles.psql"]
        command = [self.cluster.programs / "psql", "-X", administrator or self.database, *script]
        ran = subprocess.run(command, capture_output=True, text=True)
        assert (ran.returncode, ran.stderr) == (0, "")

    def hire(self):
        for role in ("owner", "clerk", "auditor"):
            login = f"{self.name} {role}"
            self.cluster.execute(f'CREATE ROLE "{login}" LOGIN IN ROLE "{self.name}_{role}"')

    def url(self, role):
        return self.cluster.url(self.database.rpartition("/")[2], f"{self.name} {role}")

    def run(self, role, *arguments):
        return run_cli("--db", self.url(role), "--schema", self.name, *arguments)

    def execute(self, role, statement):
        with psycopg.connect(self.url(role), autocommit=True) as connection:
            connection.execute(f'SET search_path = "{self.name}"')
            return connection.execute(statement).rowcount


def open_casino(cluster, database, name):
    casino = Casino(cluster, database, f"{name}-{database.rpartition('_')[2]}")
    casino.make_roles()
    casino.hire()
    assert casino.run("owner", "setup", HOUSE).code == 0
    assert casino.run("clerk", "import", PLAY).code == 0
    return casino


@pytest.fixture
def casino(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return open_casino(cluster, cluster.new_database(), "Reno")


def test_a_clerk_books_corrects_closes_and_rebuilds(casino):
    for arguments in [*WRITING, ("verify",)]:
        ran = casino.run("clerk", *arguments)
        assert ran.code == 0, ran


def test_an_auditor_runs_every_report_and_writes_nothing(casino):
    for arguments in READING:
        ran = casino.run("auditor", *arguments)
        assert ran.code == (1 if arguments[0] == "reconcile" else 0), ran  # nothing is counted
    for arguments in [*WRITING, ("setup", HOUSE)]:
        ran = casino.run("auditor", *arguments)
        assert (ran.code, "permission denied" in ran.err) == (2, True), ran
    for view in ("audit_events", "audit_postings", "audit_balances"):
        assert casino.execute("auditor", f"SELECT * FROM {view}") > 0
    for statement in ("DELETE FROM postings", "INSERT INTO tree_nodes VALUES (99, 0, '')"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            casino.execute("auditor", statement)


def test_staff_cannot_alter_the_log_or_its_guards(casino):
    for statement in TAMPERING:
        for role in ("clerk", "auditor"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                casino.execute(role, statement)
    for statement in TAMPERING[:3]:
        with pytest.raises(psycopg.Error, match="append-only"):
            casino.execute("owner", statement)


def test_only_the_owner_changes_the_house(casino, tmp_path):
    house = tmp_path / "house.toml"
    new_rule = HOUSE.read_text().replace("max_ante = 100", "max_ante = 200")
    new_name = new_rule.replace("Example", "Other")
    new_table = new_name + '\n[tables.DY2]\ngame = "dynamite"\nante = 5\n'
    for text in (new_rule, new_name, new_table):
        house.write_text(text)
        refused = casino.run("clerk", "setup", house)
        assert (refused.code, "only the owner" in refused.err) == (2, True)
        assert casino.run("owner", "setup", house, "--format", "json").json["events"] == 2


def test_only_the_owner_appoints_or_recovers_staff_and_clerks_sign_the_rest(casino):
    clerk, owner = (partial(casino.run, role) for role in ("clerk", "owner"))
    for name in staff.PEOPLE:
        run_cli("keygen", name)
    assert "only the owner" in clerk("setup", staff.write_house()).err
    assert owner("setup", "house.toml").code == 0
    staff.both_sign(clerk, *staff.REVERSE)
    house = staff.write_house({"Eve": False, "Zed": True})
    recover = ("recover-staff", house, "--reason", "lost")
    assert "only the owner" in clerk(*recover, *staff.by("eve")).err
    request = staff.ask(owner, *recover, asker="eve")
    assert "only the owner" in clerk("approve", request, *staff.by("zed")).err
    assert staff.waiting(partial(casino.run, "auditor")) == [request]
    assert casino.run("auditor", "verify").code == 0


def test_one_casinos_staff_cannot_see_anothers(casino, cluster):
    other = open_casino(cluster, casino.database, "Elko")
    for role in ("owner", "clerk", "auditor"):
        for arguments in (("balances", "players"), ("setup", HOUSE)):
            ran = run_cli("--db", casino.url(role), "--schema", other.name, *arguments)
            assert (ran.code, "permission denied for this schema" in ran.err) == (2, True)
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            casino.execute(role, f'SELECT * FROM "{other.name}".audit_events')


def test_an_administrator_who_is_no_superuser_adds_roles_to_a_ledger_in_use(cluster):
    database = cluster.new_database()
    name = database.rpartition("/")[2]
    cluster.execute(f"CREATE ROLE admin_{name} LOGIN CREATEROLE")
    cluster.execute(f"ALTER DATABASE {name} OWNER TO admin_{name}")
    casino, administrator = Casino(cluster, database, name), cluster.url(name, f"admin_{name}")
    assert run_cli("--db", administrator, "--schema", name, "setup", HOUSE).code == 0
    casino.make_roles(administrator)
    casino.hire()
    casino.execute("owner", "DROP TABLE postings CASCADE")
    assert casino.run("owner", "rebuild").code == 0
    assert casino.run("clerk", "import", PLAY).code == 0
    assert_holds_the_example(casino.url("auditor"), name)
