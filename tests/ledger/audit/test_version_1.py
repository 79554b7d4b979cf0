"""Files written by version 1 must always open."""

import shutil

from domain.events import EVENT_TYPES
from ledger import Ledger
from tests.ledger.audit import outsider
from tests.support import ON_BOTH, ROOT, slip

FILES = ROOT / "tests" / "fixtures" / "version_1"
SIGNED = {"checkpoint": FILES / "checkpoint", "key": FILES / "audit.pub"}
LEAVES = outsider.read_archive((FILES / "archive.gz").read_bytes())


def check_and_carry_on(ledger):
    assert ledger.verify(**SIGNED).root == outsider.root(LEAVES).hex()
    due = outsider.balances(LEAVES)
    balances = {
        f"player:{each['player']}": each["balance"] * 100 for each in ledger.balances("players")
    }
    assert balances == {each: cents for each, cents in due.items() if each.startswith("player:")}
    ledger.book([slip("2026-03-04 20:00", "fill", "1", "CD1")])
    assert ledger.verify(**SIGNED).position == len(LEAVES) + 2


def test_the_files_hold_every_type_of_event():
    topics = {outsider.parts(leaf)[3] for leaf in LEAVES}
    assert len(topics) == 45  # all that release 1 had
    assert topics <= set(EVENT_TYPES)


def test_the_ledger_opens(tmp_path):
    with Ledger(shutil.copy(FILES / "ledger.db", tmp_path)) as ledger:
        check_and_carry_on(ledger)


@ON_BOTH
def test_the_archive_restores(target):
    with Ledger(target) as ledger:
        ledger.restore(FILES / "archive.gz")
        check_and_carry_on(ledger)


def test_the_receipt_checks():
    story = Ledger.check_receipt(FILES / "receipt.json", FILES / "audit.pub").story
    assert (story.entry, story.play.verdicts[0].paid) == ("hand/dy1/2026-03-01/4", 140)
