"""Writers queue, and readers neither wait nor see half of anything."""

import signal
from contextlib import contextmanager

import pytest

from ledger import Ledger, Refused
from tests.faults.victim import Blow, Victim
from tests.ledger.log.processes import (
    HOUSE,
    PLAY,
    assert_holds_the_example,
    finish,
    hands_booked,
    started,
)
from tests.support import ON_BOTH, run_cli

NEVER = 3600  # a pause that is due so late comes just before the commit


@contextmanager
def about_to_commit(*arguments):
    with Victim(*arguments, blow=Blow("pause", seconds=NEVER)) as writer:
        writer.wait_for_pause()
        yield
        assert writer.finish().code == 0


@ON_BOTH
def test_reports_go_on_during_an_import_and_a_rebuild(ledger, target):
    with Ledger(target, wait=0) as reader:
        with about_to_commit("--db", target, "import", PLAY):
            assert hands_booked(reader) == 0
            reader.verify()
        with about_to_commit("--db", target, "rebuild"):
            assert hands_booked(reader) == 9
            reader.verify()


@ON_BOTH
def test_a_writer_gives_up_with_exit_4(ledger, target):
    with about_to_commit("--db", target, "rebuild"):
        ran = run_cli("--db", target, "--wait", "0.3", "import", PLAY)
        assert run_cli("--db", target, "--wait", "0", "import", PLAY).code == 4
    assert ran.code == 4
    assert "still busy after 0.3 seconds" in ran.err
    assert hands_booked(ledger) == 0


@ON_BOTH
def test_a_queueing_writer_can_be_stopped_or_left_to_take_its_turn(ledger, target):
    arguments = ("--db", target, "import", PLAY)
    with Victim("--db", target, "rebuild", blow=Blow("pause")) as first:
        first.wait_for_pause()
        with started(*arguments) as patient, started(*arguments) as stopped:
            for writer in (patient, stopped):
                notice = writer.stderr.readline()
                assert notice == "note: waiting up to 60 seconds for another writer\n"
            stopped.send_signal(signal.SIGINT)
            assert finish(stopped).code == 130
            assert (first.finish().code, finish(patient).code) == (0, 0)
    assert_holds_the_example(target)


@pytest.mark.parametrize(("first_dies", "said"), [(False, "Nothing has changed"), (True, "Set up")])
@ON_BOTH
def test_two_first_setups_at_once_make_one_ledger(target, first_dies, said):
    schema = ("--schema", "reno") if target.startswith("postgresql") else ()
    arguments = ("--db", target, *schema, "setup", HOUSE)
    with Victim(*arguments, blow=Blow("pause")) as first:
        first.wait_for_pause()
        with started(*arguments) as second:
            assert "waiting" in second.stderr.readline()
            if first_dies:
                first.kill()
            else:
                assert first.finish().code == 0
            assert finish(second).out.startswith(said)


@ON_BOTH
def test_a_call_inside_a_report_shares_its_snapshot_and_may_not_write(ledger, target):
    with ledger._session.db.reading():
        assert run_cli("--db", target, "import", PLAY).code == 0
        assert hands_booked(ledger) == 0
        with pytest.raises(Refused, match="middle of another call"):
            ledger.rebuild()
    assert hands_booked(ledger) == 9
