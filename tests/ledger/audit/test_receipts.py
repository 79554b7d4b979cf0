import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest

from ledger import Damaged, Ledger, Refused
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import drop_triggers, edit_state, leaves_in
from tests.support import ON_BOTH, SIGNED, hand, run_cli

HAND_4 = ("DY1", "4", "--day", "2026-03-01", "--everyone")
SHARED = ("CD1", "9", "--day", "2026-03-01", "--output", "r.json")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shared_hand(ledger, keys):
    """Ann and Roe play one hand, and a note on one of Ann's rows names Roe."""
    rows = hand(
        "CD1",
        9,
        "2026-03-01 20:00",
        "ante Ann 5; ante Roe 5; deal Ann [A 2 3]; deal Roe [7 7 6]; fold Ann; fold Roe; end",
    )
    rows[4]["note"] = "argued with ROE"
    ledger.book(rows)
    ledger.checkpoint(keys[0], "signed")
    return ledger


def trimmed(path, events, *, without=()):
    receipt = json.loads(Path(path).read_text())
    receipt = {name: member for name, member in receipt.items() if name not in without}
    Path(path).write_text(json.dumps(receipt | {"events": receipt["events"][:events]}))


@ON_BOTH
def test_a_signed_receipt_proves_that_a_hand_stood_with_no_database(everything, keys, cli):
    assert cli("receipt", *HAND_4, "--key", keys[0], "--output", "r.json").code == 0
    events, is_signed = outsider.read_receipt(Path("r.json").read_text(), keys[1].read_text())
    assert ({event[1] for event in events}, is_signed) == ({"hand/dy1/2026-03-01/4"}, True)
    ran = run_cli("check-receipt", "r.json", "--key", keys[1])
    assert (ran.code, "the hand stood at this checkpoint" in ran.out) == (0, True)
    assert ran.out.endswith(cli("hand", *HAND_4[:-1]).out)
    assert not Path("pitledger.db").exists()
    told = run_cli("check-receipt", "r.json", "--key", keys[1], "--format", "json").json
    assert (told["verified"], told["proved"], told["events"]) == (True, "stood", len(events))


def test_a_receipt_with_its_reversal_trimmed_off_never_says_that_the_hand_stood(example, keys):
    example.reverse_hand("DY1", 4, "2026-03-01", **SIGNED)
    made = example.receipt("DY1", 4, "2026-03-01", "r.json", key=keys[0], everyone=True)
    assert made.proved == Ledger.check_receipt("r.json", keys[1]).proved == "reversed"
    trimmed("r.json", 16)
    with pytest.raises(Damaged, match="not the ones that the key signed for"):
        Ledger.check_receipt("r.json", keys[1])
    trimmed("r.json", 16, without=["signature"])
    proved = Ledger.check_receipt("r.json", keys[1])
    assert (proved.proved, proved.story.status, proved.story.position) == ("booked", "booked", 168)
    told = run_cli("check-receipt", "r.json", "--key", keys[1]).out
    assert ("only that the hand was booked" in told, "stood" in told) == (True, False)


def test_a_receipt_under_an_older_checkpoint_says_what_it_leaves_out(example, keys, cli):
    signed = example.checkpoint(keys[0], "signed")
    example.reverse_hand("DY1", 4, "2026-03-01", **SIGNED)
    older = ("receipt", *HAND_4, "--checkpoint", "signed", "--output", "r.json")
    for key, verdict in (((), "booked"), (("--key", keys[0]), "stood")):
        assert "has changed since that checkpoint" in cli(*older, *key).err
        proved = Ledger.check_receipt("r.json", keys[1])
        assert (proved.position, proved.events, proved.proved) == (signed.position, 16, verdict)
    assert "was not signed by other.key" in cli(*older, "--key", Ledger.keygen("other")[0]).err
    assert cli("receipt", *HAND_4, "--output", "r.json").code == 2


def test_a_hand_with_several_patrons_needs_to_be_told_whom_to_show(shared_hand, keys, cli):
    for options, told in [
        ((), "Add --player ID to leave the others out, or --everyone"),
        (("--player", "Bob"), "Bob has no part in"),
        (("--player", "Ann", "--everyone"), "Give either"),
    ]:
        ran = cli("receipt", *SHARED, "--key", keys[0], *options)
        assert (ran.code, told in " ".join(ran.err.split())) == (2, True), ran.err
    assert not Path("r.json").exists()


def test_one_patrons_events_can_be_proved_without_the_private_key(shared_hand, keys, cli):
    assert cli("receipt", *SHARED, "--checkpoint", "signed", "--player", "Ann").code == 0
    events, _ = outsider.read_receipt(Path("r.json").read_text(), keys[1].read_text())
    topics = ["EntryBooked/1", "AntePlaced/1", "CardsDealt/1", "HandEnded/1", "FindingRaised/1"]
    assert ([event[3] for event in events], "roe" in str(events).lower()) == (topics, False)
    told = run_cli("check-receipt", "r.json", "--key", keys[1]).out
    assert ("only that the hand was booked" in told, "This is an extract" in told) == (True, True)


def test_a_patrons_own_slip_holds_no_hash_of_its_neighbours(ledger, keys):
    slip = {"time": "2026-03-01 20:00", "table": "CD1", "action": "buy-in", "amount": 100}
    ledger.book([slip | {"player": name, "ref": name} for name in ("Roe", "Ann")])
    ledger.receipt_for("buy-in/ann", "r.json", key=keys[0], player="Ann")
    events = json.loads(Path("r.json").read_text())["events"]
    assert [set(event) for event in events] == [{"leaf"}, {"leaf"}]
    proved = Ledger.check_receipt("r.json", keys[1])
    assert (proved.proved, proved.left_out) == ("stood", 0)


def test_one_patrons_receipt_holds_nothing_of_the_others(shared_hand, target, keys, cli):
    shared_hand.reverse_hand("CD1", 9, "2026-03-01", reason="Roe saw a card", approved_by="Lee")
    assert cli("receipt", *SHARED, "--key", keys[0], "--player", "ann").code == 0
    text = Path("r.json").read_text()
    leaves = " ".join(event["leaf"] for event in json.loads(text)["events"]).lower()
    assert not [secret for secret in ("roe", "7 7 6", "fingerprint") if secret in leaves]
    hashes = (b64encode(sha256(b"\0" + leaf).digest()).decode() for leaf in leaves_in(target))
    assert not [digest for digest in hashes if digest in text]
    assert outsider.read_receipt(text, keys[1].read_text())[1]
    proved = Ledger.check_receipt("r.json", keys[1])
    assert [(step.player, step.action) for step in proved.story.play.steps] == [
        *[("Ann", "ante"), ("Ann", "deal"), ("Ann", "fold"), (None, "end")]
    ]
    assert {verdict.player for verdict in proved.story.play.verdicts} <= {"Ann", "dealer"}
    whole = list(shared_hand.events(entry=proved.story.entry))
    assert (proved.proved, proved.events + proved.left_out) == ("reversed", len(whole))
    trimmed("r.json", 3)
    with pytest.raises(Damaged, match="signed for"):
        Ledger.check_receipt("r.json", keys[1])
    trimmed("r.json", 3, without=["signature"])
    with pytest.raises(Damaged, match="not in the signed log"):
        Ledger.check_receipt("r.json", keys[1])


def test_no_receipt_is_given_for_an_altered_hand(example, target, keys, cli):
    example.checkpoint(keys[0], "signed")
    drop_triggers(target)
    edit_state(target, 165, b":14000", b":1400")
    ran = cli("receipt", *HAND_4, "--checkpoint", "signed", "--output", "r.json")
    assert (ran.code, Path("r.json").exists()) == (3, False)
    assert "position 165" in ran.err


def test_a_damaged_receipt_is_refused(example, keys, tmp_path):
    path, size = tmp_path / "r.json", example.checkpoint(keys[0], "signed").position
    example.receipt("DY1", 3, "2026-03-01", path, checkpoint="signed", everyone=True)
    other_hand = json.loads(path.read_text())["events"]
    example.receipt("DY1", 4, "2026-03-01", path, checkpoint="signed", everyone=True)
    text = path.read_text()
    receipt = json.loads(text)
    events = receipt["events"]

    def changed(**members):
        return json.dumps(receipt | members)

    for told, forged in [
        ("position 165 is not in the signed log", text.replace('\\":14000,', '\\":24000,')),
        ("position 153 is not", changed(events=[events[0] | {"proof": events[0]["proof"][1:]}])),
        ("does not match its signature", text.replace(f"\\n{size}\\n", "\\n211\\n")),
        ("fewer events than its heading says", changed(events=events[:-1])),
        ("fewer events", changed(events=[])),
        ("event 3 of", changed(events=events[:2] + events[3:])),
        ("event 17 of", changed(events=events + other_hand)),
        ("out of place", changed(events=other_hand + events, extract=True)),
        ("first event is left out", changed(events=events[1:], extract=True)),
        ("signed for", changed(signature=b64encode(bytes(64)).decode())),
        ("well-formed", changed(signature="")),
        ("well-formed", changed(summary="P5 won a million")),
        ("well-formed", text.replace('"leaf"', '"leaf": "P5 won", "leaf"', 1)),
        ("well-formed", changed(events=[{"leaf": "\ud800", "proof": [1]}])),
        ("well-formed", text[:-9]),
        ("well-formed", "[" * 100_000),
    ]:
        path.write_text(forged)
        with pytest.raises(Damaged, match=told):
            Ledger.check_receipt(path, keys[1])
    path.write_text(changed(version=4))
    with pytest.raises(Refused, match="Upgrade"):
        Ledger.check_receipt(path, keys[1])
    path.write_text(text)
    with pytest.raises(Damaged, match="not signed by the key"):
        Ledger.check_receipt(path, Ledger.keygen(tmp_path / "other")[1])
