"""The short fault run. Each drill fails by itself on a wrong book; these say that it struck."""

import random

import pytest

from tests.cluster import Cluster
from tests.faults.casino import COMMANDS, Casino
from tests.faults.drills import Drills
from tests.faults.old_ledger import EARLIER
from tests.faults.rehearsal import SCENES
from tests.faults.small_disk import can_mount
from tests.faults.victim import PHASES, run_victim
from tests.support import WITH_LOGINS

pytestmark = WITH_LOGINS

HANDS = 42


@pytest.fixture(scope="module")
def own_cluster(postgres_programs):
    """These tests' own, since they crash it."""
    with Cluster() as running:
        yield running


@pytest.fixture
def on_server(own_cluster, tmp_path):
    own_cluster.start()
    return Drills(7, tmp_path, own_cluster, HANDS, strikes=1)


@pytest.fixture(params=["sqlite", "postgresql"])
def drills(request, tmp_path):
    if request.param == "sqlite":
        return Drills(7, tmp_path, hands=HANDS, strikes=1)
    return request.getfixturevalue("on_server")


def test_a_killed_command_stores_all_or_nothing_and_a_retry_completes(drills):
    tally = drills.kills(len(COMMANDS))
    assert sum(tally[f"{phase} the commit"] for phase in PHASES) == len(COMMANDS)


def test_so_does_a_killed_upgrade_from_each_earlier_format(tmp_path):
    """tests/releases/test_upgrade.py kills one on PostgreSQL."""
    tally = Drills(7, tmp_path, strikes=1).upgrades(len(EARLIER))
    assert sum(tally[f"{phase} the commit"] for phase in PHASES) == len(EARLIER)


@pytest.mark.parametrize(
    ("drill", "times"), [("other_writers", len(SCENES)), ("exports", 2), ("nights", 1)]
)
def test_any_other_killed_writer_loses_nothing_and_a_retry_completes(tmp_path, drill, times):
    tally = getattr(Drills(7, tmp_path, hands=HANDS, strikes=1), drill)(times)
    assert sum(tally[f"{phase} the commit"] for phase in PHASES) == times


def test_a_signal_ends_a_command_cleanly_wherever_it_lands(drills):
    assert drills.signals(len(COMMANDS)).total() == len(COMMANDS)


def test_several_writers_book_each_entry_once(drills):
    assert drills.writers(1, at_once=4)["commands"] == 25


@pytest.mark.parametrize("drill", ["size_limits", *["full_disks"] * can_mount()])
def test_no_room_is_exit_4_and_a_retry_completes(drills, drill):
    assert getattr(drills, drill)(1) == {"exit 4, and not stored": 1}


def test_a_server_crash_keeps_what_was_acknowledged(on_server):
    assert on_server.server_crashes(2) == {"exit 4, and not stored": 2}


def test_a_connection_cut_at_commit_is_exit_4_whichever_way_it_went(on_server):
    assert on_server.cut_commits(2) == {"exit 4, and stored": 1, "exit 4, and not stored": 1}


def test_a_replica_serves_reports_and_verifies_after_promotion(on_server):
    assert on_server.failovers(1) == {"checks on the replica": 4, "exit 4, and not stored": 1}


def test_the_check_notices_a_lost_or_partial_import(tmp_path):
    casino = Casino(random.Random(7), str(tmp_path / "pitledger.db"), tmp_path, HANDS)
    whole, part = (casino.importing(casino.floor.entries[:n]) for n in (20, 19))
    with pytest.raises(AssertionError, match="acknowledged entry is lost"):
        casino.settle(whole, may_be_undone=False, may_be_done=True)
    run_victim("--db", casino.target, *part.arguments)
    with pytest.raises(AssertionError, match="partial"):
        casino.settle(whole, may_be_undone=True, may_be_done=True)
