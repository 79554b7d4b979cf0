"""Whoever can write to the database, with every hash made good, and even with one person's key."""

import json
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ledger import Damaged, Ledger
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import archive_of, drop_triggers, edited, leaves_in, rewrite
from tests.ledger.commands.approvals.staff import REVERSE, ask, both_sign, by, write_house
from tests.support import EXAMPLE, ON_BOTH, run_cli, run_sql

MOVE = ("ChipsMoved/1", {"source": "cage", "target": "player:P1", "amount": 50_000})
ADJUST = ("adjust", "cage", "player:P1", "5", "--ref", "A1", "--day", "2026-03-02", "--reason", "r")


def stored(fields):
    return json.dumps(fields, separators=(",", ":"))


class Forger:
    def __init__(self, target="pitledger.db"):
        self.target = target
        self.leaves = leaves_in(target)
        self.sound = len(self.leaves), outsider.root(self.leaves).hex()
        [(self.now,)] = run_sql(target, "SELECT recorded_at FROM log_head")

    def book(self, entry, *events, topic="EntryBooked/1", **heading):
        usual = {"kind": entry.split("/")[0], "size": len(events) + 1, "day": "2026-03-02"}
        usual |= {"posting_day": "2026-03-02", "recorded_at": self.now, "by": "Ana"}
        for name, fields in ((topic, usual | heading), *events):
            version = 1 + sum(outsider.parts(leaf)[1] == entry for leaf in self.leaves)
            parts = (len(self.leaves) + 1, entry, version, name, stored(fields))
            self.leaves.append("\t".join(map(str, parts)).encode())

    def step(self, entry, name, key, topic, fields):
        seed = b64decode(Path(f"{key}.key").read_text().split("+", 4)[4])[1:]
        place = (len(self.leaves), outsider.root(self.leaves).hex(), entry)
        lines = ("pitledger-signature", *place, name, self.now, topic, stored(fields))
        signature = Ed25519PrivateKey.from_private_bytes(seed).sign(
            "\n".join(map(str, lines)).encode()
        )
        signed = "StepSigned/1", {"signature": b64encode(signature).decode()}
        self.book(entry, (topic, fields), signed, by=name)

    def approve(self, name, key, *, asker="Ana", cents=500, named=None, also=()):
        """Book ADJUST as R1 asked for it, or nearly."""
        first = len(self.leaves) + 1
        heading = {"label": "A1", "at": "2026-03-03T05:59:59.999999-08:00", "by": asker}
        move = MOVE[0], MOVE[1] | {"amount": cents}
        self.book("adjustment/a1", move, **heading, approved_by=named or name, reason="r")
        for entry in also:
            self.book(entry, MOVE, approved_by=name)
        self.step("request/1", name, key, "RequestApproved/1", {"first": first})

    def last(self, topic):
        return next(row[4] for row in map(outsider.parts, self.leaves[::-1]) if row[3] == topic)

    def store(self):
        drop_triggers(self.target)
        rewrite(self.target, self.leaves)
        assert run_cli("--db", self.target, "rebuild").code == 0

    def is_caught(self, cause):
        """By verify, whole and incremental, by restore, and by a verifier from the manual."""
        self.store()
        ran = run_cli("--db", self.target, "verify")
        assert (ran.code, cause in " ".join(ran.err.split())) == (3, True), ran
        with Ledger(self.target) as ledger, pytest.raises(Damaged):
            ledger.verify(since=self.sound)
        assert run_cli("--db", "new.db", "restore", archive_of(self.leaves, Path("f.gz"))).code == 3
        with pytest.raises(outsider.Forged):
            outsider.check_approvals(self.leaves)


@ON_BOTH
def test_an_unsigned_correction_appended_with_sql(staffed, target):
    forger = Forger(target)
    forger.book("adjustment/x", MOVE, approved_by="Lee", reason="agreed")
    forger.is_caught("nobody signed for this correction")


def test_an_unsigned_correction_before_a_signed_one(desk):
    forger = Forger()
    forger.book("adjustment/x", MOVE, approved_by="Lee")
    forger.store()
    both_sign(desk, *REVERSE)
    assert desk("verify").code == 3
    desk("keygen", "auditor")
    assert desk("checkpoint", "--key", "auditor.key", "--output", "a.checkpoint").code == 3


@pytest.mark.parametrize(
    ("entry", "event", "heading"),
    [
        ("buy-in/x", MOVE, {}),
        (
            "buy-in/b1",
            ("TipGiven/1", {"at": "2026-03-02T12:00:00-08:00", "player": "P1", "amount": 1}),
            {},
        ),
        ("hand/cd1/2026-03-02/9", MOVE, {"table": "CD1"}),
        ("staff", ("StaffAppointed/1", {"staff": {}}), {}),
        ("retirement/cd1", ("TableRetired/1", {}), {"table": "CD1"}),
        ("buy-in/b2", None, {"topic": "EntryReversed/1"}),
        (
            "count/dy1/2026-03-02",
            ("TableCounted/1", {"fees": 1}),
            {"table": "DY1", "rebooked": True},
        ),
    ],
)
def test_an_unsigned_correction_under_any_heading(desk, entry, event, heading):
    forger = Forger()
    forger.book(entry, *filter(None, [event]), **heading)
    forger.is_caught("nobody signed for this correction")


@pytest.mark.parametrize("topic", ["FindingResolved/1", "FindingWithdrawn/1"])
def test_a_finding_closed_as_if_by_the_ledger_itself(desk, topic):
    forger = Forger()
    event = topic, {"id": forger.last("FindingRaised/1")["id"]}
    forger.book("hand/dy1/2026-03-01/3", event, topic="EntryAmended/1", purpose="hand-gap")
    forger.is_caught("nobody signed for this correction")


def test_the_forger_s_method_is_sound_given_the_right_key(desk):
    ask(desk, *ADJUST)
    forger = Forger()
    forger.approve("Lee", "lee")
    forger.store()
    assert (desk("verify").code, outsider.check_approvals(forger.leaves)) == (0, [])


@pytest.mark.parametrize(
    ("name", "key", "changes", "cause"),
    [
        ("Lee", "eve", {}, "Lee did not sign it"),
        ("Eve", "eve", {}, "not on the staff"),
        ("Bo", "bo", {}, "Bo is not one of those who approve"),
        ("Max", "max", {}, "Max cannot approve their own request"),
        ("Lee", "lee", {"cents": 50_000}, "not what Max asked for"),
        ("Lee", "lee", {"named": "Bo"}, "not what Max asked for"),
        ("Lee", "lee", {"also": ["adjustment/x"]}, "not what Max asked for"),
    ],
)
def test_one_key_is_not_enough(desk, name, key, changes, cause):
    ask(desk, *ADJUST, asker="max")
    forger = Forger()
    forger.approve(name, key, asker="Max", **changes)
    forger.is_caught(cause)


@pytest.mark.parametrize(
    ("revoked", "cause"), [("Lee", "Lee did not sign it"), ("Ana", "has since been revoked")]
)
def test_a_revoked_key(desk, revoked, cause):
    ask(desk, *ADJUST)
    both_sign(desk, "setup", write_house(keys={revoked: "zed"}), asker="bo", approver="max")
    forger = Forger()
    forger.approve("Lee", "lee")
    forger.is_caught(cause)


def test_a_declined_request_approved_after_all(desk):
    desk("decline", ask(desk, *ADJUST), *by("ana"))
    forger = Forger()
    forger.approve("Lee", "lee")
    forger.is_caught("already been approved or declined")


def test_a_signature_replayed_on_another_action(desk):
    ask(desk, *ADJUST)
    both_sign(desk, *REVERSE)
    forger = Forger()
    genuine = forger.last("StepSigned/1")
    forger.approve("Lee", "lee")
    forger.leaves[-1] = forger.leaves[-1].rpartition(b"\t")[0] + f"\t{stored(genuine)}".encode()
    forger.is_caught("Lee did not sign it")


def test_a_request_replayed_on_another_ledger_with_the_same_staff_and_books(desk):
    run_cli("--db", "twin.db", "setup", "house.toml")
    run_cli("--db", "twin.db", "import", EXAMPLE / "play.csv", EXAMPLE / "counts.csv")
    ask(desk, *ADJUST)
    forger, genuine = Forger("twin.db"), Forger()
    forger.leaves += genuine.leaves[len(forger.leaves) :]
    run_sql("twin.db", f"UPDATE log_head SET recorded_at = '{genuine.now}'")
    forger.is_caught("Ana did not sign it")
    assert run_cli("--db", "twin.db", "approve", "R1", *by("lee")).code == 3


@pytest.mark.parametrize("topic", ["ChipsMoved/1", "FeeCollected/1"])
def test_an_approval_pins_what_it_booked_and_all_before_it(desk, topic):
    both_sign(desk, *ADJUST)
    forger = Forger()
    position = next(row[0] for row in map(outsider.parts, forger.leaves) if row[3] == topic)
    forger.leaves = edited(forger.leaves, position, b'"amount":5', b'"amount":9')
    forger.is_caught("did not sign it, or the log before it has been rewritten")


def test_a_recovery_that_books_anything_else(desk):
    forger = Forger()
    keys = {name: Path(f"{name.lower()}.pub").read_text().strip() for name in ("Eve", "Zed")}
    staff = {name: {"key": key, "approves": True} for name, key in keys.items()}
    rehearsal = Forger()
    rehearsal.book("adjustment/x", MOVE, by="Eve", approved_by="Zed")
    figures = outsider.figures(outsider.bookings(rehearsal.leaves)[-1:])
    request = {"action": "recover-staff", "arguments": {"staff": staff}, "summary": ""}
    forger.step("request/1", "Eve", "eve", "RequestMade/1", request | {"figures": figures})
    first = len(forger.leaves) + 1
    forger.book("adjustment/x", MOVE, by="Eve", approved_by="Zed")
    forger.step("request/1", "Zed", "zed", "RequestApproved/1", {"first": first})
    forger.is_caught("not what Eve asked for")
