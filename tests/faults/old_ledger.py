"""A copy of an earlier release's ledger, and the first write to it, which upgrades it."""

from ledger.log.databases.schema import FORMAT_VERSION
from tests.faults.casino import State, Step
from tests.faults.contents import contents
from tests.releases.compare import differences
from tests.releases.frozen import RELEASES, ROLES, SCHEMA, Stored, ask
from tests.support import run_cli

EARLIER = [release for release in RELEASES if release.version < FORMAT_VERSION]
_FILL = "time,table,hand,action,player,amount\n2026-04-02 20:00,CD1,,fill,,5\n"
_FILL_EVENTS = 2
_QUESTIONS = (
    "reconcile --day 2026-03-01 --format json",
    "reconcile --day 2026-03-02 --format json",
)


def load_dump(cluster, release):
    """The name of a database to be copied."""
    for role in ROLES:
        if not cluster.execute(f"SELECT 1 FROM pg_roles WHERE rolname = '{SCHEMA}_{role}'"):
            cluster.execute(f"CREATE ROLE {SCHEMA}_{role} NOLOGIN")
            cluster.execute(f"CREATE ROLE the_{role} LOGIN IN ROLE {SCHEMA}_{role}")
    url = cluster.new_database()
    cluster.execute(release.unpacked("dump.sql").decode(), url)
    return url.rpartition("/")[2]


class OldLedger:
    """Takes a Casino's place in a drill. The release's own answers are its model."""

    def __init__(self, release, stored: Stored, folder):
        self._release, self._stored = release, stored
        self.options = stored.connection("owner")
        self._as_left = contents(stored.target, SCHEMA)
        self._events = self._as_left["pitledger_events"].total()
        self.state = State()
        (folder / "fill.csv").write_text(_FILL)
        adds = State(booked=frozenset(["the fill"]))
        self.step = Step(("import", folder / "fill.csv"), adds, clock=release.soon_after)

    def settle(self, step, *, may_be_undone, may_be_done):
        """It is just as it was left, or is upgraded and has the fill. True if the latter."""
        found = contents(self._stored.target, SCHEMA)
        if found == self._as_left:
            assert may_be_undone, "an acknowledged upgrade is lost"
            return False
        assert may_be_done, "an upgrade that never committed has changed the ledger"
        [(version, position, *_)] = found["log_head"]
        assert (version, position) == (FORMAT_VERSION, self._events + _FILL_EVENTS)
        if self.state != step.adds:
            self._check()
        self.state = step.adds
        return True

    def _check(self):
        auditor, files = self._stored.connection("auditor"), self._release.folder / "files"
        signed = "--checkpoint", files / "checkpoint", "--key", files / "audit.pub"
        verified = run_cli(*auditor, "verify", *signed)
        assert verified.code == 0, verified
        for line in _QUESTIONS:
            released = self._release.record["questions"][line]
            assert not list(differences(self._release, released, ask(auditor, line)))
