"""The first write brings an earlier release's ledger up to date, whole or not at all."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ledger.log.databases.schema import FORMAT_VERSION
from tests.releases.compare import changed_answers, changed_views, differences
from tests.releases.frozen import RELEASES, Stored, ask
from tests.support import run_cli, run_sql

EARLIER = [release for release in RELEASES if release.version < FORMAT_VERSION]
pytestmark = pytest.mark.parametrize("release", EARLIER, indirect=True, ids=str)

ADJUST = "adjust cage tray:CD1 5 --ref U1 --day 2026-04-01 --reason float --approved-by Lee"
RESOLVE = "resolve --day 2026-04-01 --reason seen --approved-by Lee"
SETUP = "setup house.toml --from 2026-04-05"
IMPORT = "import new.csv"
APPROVE = "approve R6 R7 --sign-with staff/lee.key"  # an adjustment and a reversal
DECLINE = "decline R8 --sign-with staff/lee.key"
CLOSE = "approve R5 --sign-with staff/lee.key"
# The ledger of format 2 has staff, whose keys were not kept, so it can take no correction.
WRITES = {1: [IMPORT, ADJUST, RESOLVE, SETUP], 2: [IMPORT], 3: [CLOSE, IMPORT, APPROVE, DECLINE]}
VERIFY = "verify --checkpoint checkpoint --key audit.pub"
DIES_IN_MID_UPGRADE = """
import os, sys
from ledger import Ledger
Ledger(sys.argv[1], schema=sys.argv[2] or None, progress=lambda *_: os._exit(9)).rebuild()
"""


@pytest.fixture(autouse=True)
def _a_new_slip(release):
    Path("new.csv").write_text("time,table,action,amount\n2026-04-01 21:00,CD1,fill,5\n")


def run(stored, role, line):
    return run_cli(*stored.connection(role), *shlex.split(line))


def stored_format(stored):
    return stored.select("format_version", "log_head")[0][0]


def test_it_has_the_same_root_reports_and_views_afterwards(release, stored):
    assert run(stored, "owner", "rebuild").code == 0
    assert stored_format(stored) == FORMAT_VERSION
    auditor, is_postgresql = stored.connection("auditor"), stored.schema is not None
    # The latest format has every kind of event, and PostgreSQL is asked every question of that.
    assert changed_answers(release, auditor, of_each_command=is_postgresql) == []
    assert list(changed_views(release, stored)) == []


def test_any_write_upgrades_it_with_no_step_by_hand(release, stored):
    released = release.record["questions"]
    size = released["verify --format json"]["out"]["position"]
    assert run(stored, "owner", IMPORT).code == 0
    assert stored_format(stored) == FORMAT_VERSION
    assert run(stored, "auditor", f"{VERIFY} --format json").json["position"] > size
    then = ask(stored.connection("auditor"), f"report trial-balance --as-of {size} --format json")
    assert list(differences(release, released["report trial-balance --format json"], then)) == []


def test_each_kind_of_write_does(release):
    for number, line in enumerate(WRITES[release.version]):
        Path(f"{number}.db").write_bytes(release.unpacked("ledger.db"))
        stored = Stored(f"{number}.db")
        assert run(stored, "owner", line).code == 0, line
        assert stored_format(stored) == FORMAT_VERSION


def test_a_dry_run_or_a_refused_write_leaves_it_as_it_was(release, stored):
    before = stored.content()
    assert run(stored, "owner", "import play.csv --dry-run").code == 0
    assert run(stored, "owner", ADJUST.replace("CD1", "NOWHERE")).code == 2
    assert stored.content() == before


def test_a_kill_in_mid_upgrade_leaves_it_as_it_was(release, stored):
    before = stored.content()
    arguments = [stored.connection("owner")[1], stored.schema or ""]
    assert subprocess.run([sys.executable, "-c", DIES_IN_MID_UPGRADE, *arguments]).returncode == 9
    assert run(stored, "auditor", VERIFY).code == 0
    assert stored.content() == before
    assert [run(stored, "owner", line).code for line in (IMPORT, VERIFY)] == [0, 0]


def test_verify_finds_an_edited_figure_before_the_upgrade(release, stored):
    prefix = f"{stored.schema}." if stored.schema else ""
    run_sql(stored.target, f"UPDATE {prefix}postings SET cents = cents + 1 WHERE account = 'cage'")
    ran = run(stored, "auditor", "verify")
    assert (ran.code, "postings" in ran.err) == (3, True)


def test_an_altered_log_is_not_upgraded(release, stored_in_sqlite):
    path = Path(stored_in_sqlite.target)
    path.write_bytes(path.read_bytes().replace(b'"amount":95050', b'"amount":15050'))
    assert run(stored_in_sqlite, "owner", ADJUST).code == 3
    assert stored_format(stored_in_sqlite) == release.version


def test_a_postgresql_clerk_is_sent_to_the_owner_and_then_each_role_works(
    release, stored_in_postgresql
):
    stored = stored_in_postgresql
    run_sql(stored.target, "CREATE VIEW public.own AS SELECT account FROM frozen.audit_balances")
    accounts = run_sql(stored.target, "SELECT * FROM own ORDER BY 1")
    for line in (ADJUST, "import play.csv", "rebuild", "nightly"):
        ran = run(stored, "clerk", line)
        assert (ran.code, "owner must run: pitledger rebuild" in ran.err) == (2, True), line
    assert stored_format(stored) == release.version

    assert run(stored, "owner", "rebuild").code == 0
    assert run_sql(stored.target, "SELECT * FROM own ORDER BY 1") == accounts
    assert run(stored, "auditor", IMPORT).code == 2
    assert run(stored, "clerk", SETUP).code == 2
    for line in (*(line for line in WRITES[release.version] if line != SETUP), "rebuild"):
        assert run(stored, "clerk", line).code == 0, line
    assert run(stored, "auditor", VERIFY).code == 0
    assert run_sql(
        stored.connection("auditor")[1], "SELECT COUNT(*) > 0 FROM frozen.audit_events"
    ) == [(True,)]
