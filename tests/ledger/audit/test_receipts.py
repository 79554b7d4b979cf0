import json
from pathlib import Path

import pytest

from ledger import Damaged, Ledger, Refused
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import drop_triggers, edit_state
from tests.support import SIGNED, run_cli

HAND_4 = ("DY1", "4", "--day", "2026-03-01")


def test_a_receipt_proves_one_hand_with_no_database(everything, keys, cli):
    assert cli("receipt", *HAND_4, "--key", keys[0], "--output", "r.json").code == 0
    events = outsider.read_receipt(Path("r.json").read_text(), keys[1].read_text())
    assert {event[1] for event in events} == {"hand/dy1/2026-03-01/4"}
    ran = run_cli("check-receipt", "r.json", "--key", keys[1])
    assert ran.code == 0
    assert ran.out.endswith(cli("hand", *HAND_4).out)
    assert not Path("pitledger.db").exists()
    told = run_cli("check-receipt", "r.json", "--key", keys[1], "--format", "json").json
    assert (told["verified"], told["events"]) == (True, len(events))


def test_a_receipt_under_an_older_checkpoint_says_what_it_leaves_out(example, keys, cli):
    example.checkpoint(keys[0], "signed")
    example.reverse_hand("DY1", 4, "2026-03-01", **SIGNED)
    ran = cli("receipt", *HAND_4, "--checkpoint", "signed", "--output", "r.json")
    assert "has changed since that checkpoint" in ran.err
    proved = Ledger.check_receipt("r.json", keys[1])
    assert (proved.position, proved.events, proved.story.status) == (212, 16, "live")
    assert cli("receipt", *HAND_4, "--output", "r.json").code == 2


def test_no_receipt_is_given_for_an_altered_hand(example, target, keys, cli):
    example.checkpoint(keys[0], "signed")
    drop_triggers(target)
    edit_state(target, 165, b":14000", b":1400")
    ran = cli("receipt", *HAND_4, "--checkpoint", "signed", "--output", "r.json")
    assert (ran.code, Path("r.json").exists()) == (3, False)
    assert "position 165" in ran.err


@pytest.mark.parametrize("new_target", ["sqlite"], indirect=True)
def test_a_damaged_receipt_is_refused(example, keys, tmp_path):
    path = tmp_path / "r.json"
    example.receipt("DY1", 3, "2026-03-01", path, key=keys[0])
    other_hand = json.loads(path.read_text())["events"]
    example.receipt("DY1", 4, "2026-03-01", path, key=keys[0])
    text = path.read_text()
    receipt = json.loads(text)
    events = receipt["events"]

    def changed(**members):
        return json.dumps(receipt | members)

    for told, forged in [
        ("position 165 is not in the signed log", text.replace('\\":14000,', '\\":24000,')),
        ("position 153 is not", changed(events=[events[0] | {"proof": events[0]["proof"][1:]}])),
        ("does not match its signature", text.replace("\\n212\\n", "\\n211\\n")),
        ("fewer events than its heading says", changed(events=events[:-1])),
        ("fewer events", changed(events=[])),
        ("event 3 of", changed(events=events[:2] + events[3:])),
        ("event 17 of", changed(events=events + other_hand)),
        ("well-formed", changed(summary="P5 won a million")),
        ("well-formed", text.replace('"leaf"', '"leaf": "P5 won", "leaf"', 1)),
        ("well-formed", changed(events=[{"leaf": "\ud800", "proof": [1]}])),
        ("well-formed", text[:-9]),
        ("well-formed", "[" * 100_000),
    ]:
        path.write_text(forged)
        with pytest.raises(Damaged, match=told):
            Ledger.check_receipt(path, keys[1])
    path.write_text(changed(version=3))
    with pytest.raises(Refused, match="Upgrade"):
        Ledger.check_receipt(path, keys[1])
    path.write_text(text)
    with pytest.raises(Damaged, match="not signed by the key"):
        Ledger.check_receipt(path, Ledger.keygen(tmp_path / "other")[1])
