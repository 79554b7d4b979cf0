"""A verifier written from docs/events.md alone. It must import nothing from the product."""

import gzip
import json
from base64 import b64decode
from collections import Counter, namedtuple
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

SELECT_EVENTS = (
    "SELECT notification_id, originator_id, originator_version, topic, state"
    " FROM pitledger_events ORDER BY 1"
)
HEADINGS = ("EntryBooked/1", "EntryReversed/1", "EntryAmended/1")
PLAIN_POSTINGS = {
    "AntePlaced": [("player", "pot")],
    "FeeCollected": [("player", "fee-box")],
    "JackpotBetPlaced": [("player", "jackpot")],
    "BetPlaced": [("player", "pot")],
    "CardsBought": [("player", "jackpot")],
    "PayoutMade": [("pot", "player")],
    "JackpotPaid": [("jackpot", "winner")],
    "ChipsBought": [("patrons", "drop-box"), ("tray", "player")],
    "ChipsCashed": [("player", "patrons")],
    "TipGiven": [("player", "tips")],
    "TrayFilled": [("cage", "tray")],
    "TrayCredited": [("tray", "cage")],
    "PotCleared": [("pot", "tray")],
    "JackpotCovered": [("tray", "jackpot")],
    "JackpotRestated": [("jackpot", "winner"), ("tray", "jackpot", "covered")],
    "StakeReturned": [("TARGET", "SOURCE")],
    "PostingReversed": [("TARGET", "SOURCE")],
    "ChipsMoved": [("SOURCE", "TARGET")],
    "OverShortPosted": [("over-short", "ACCOUNT")],
    "BoxEmptied": [("ACCOUNT", "cage")],
    "LegAbsorbed": [("ACCOUNT", "over-short")],
    "TableOpened": [("opening", "tray", "opening_tray"), ("opening", "jackpot", "opening_jackpot")],
}
TAKE_APPROVAL = {
    "PostingReversed",
    "HandReversed",
    "FindingResolved",
    "ChipsMoved",
    "CountChecked",
    "OverShortPosted",
    "DayTotalled",
    "DayClosed",
    "CasinoConfigured",
    "TableOpened",
    "RulesChanged",
    "TableRetired",
    "StaffAppointed",
    "ShiftChecked",
    "UnloggedTableOpened",
    "LoggingChanged",
    "ShiftsChanged",
    "PlayersMerged",
    "ItemFiled",
    "CageOpened",
    "MarkerWrittenOff",
    "RequestMade",
    "RequestApproved",
    "RequestDeclined",
}
IMPORTED = (
    "hand",
    "buy-in",
    "cash-out",
    "tip",
    "fill",
    "credit",
    "count",
    "void-slip",
    "marker",
    "marker-payment",
    "bank-deposit",
    "bank-withdrawal",
    "tips-paid",
    "jackpot-payout",
)
OWN_FINDINGS = {"restatement": "wrong-jackpot-payout", "hand-gap": "hand-gap"}
SIGNED_FIELDS = ("kind", "size", "table", "label", "at", "day", "by", "reason", "dealer")
Booking = namedtuple("Booking", "position entry topic heading events")


def leaves_of_rows(rows):
    return [b"\t".join([*(str(part).encode() for part in row[:4]), row[4]]) for row in rows]


def parts(leaf):
    position, entry, version, topic, state = leaf.decode().split("\t")
    return int(position), entry, int(version), topic, json.loads(state)


def split(count):
    return 1 << ((count - 1).bit_length() - 1)


def root(leaves):
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0]).digest()
    half = split(len(leaves))
    return sha256(b"\1" + root(leaves[:half]) + root(leaves[half:])).digest()


def climb(leaf, index, size, proof):
    if size == 1:
        assert not proof
        return root([leaf])
    half, (*inner, other) = split(size), proof
    if index < half:
        return sha256(b"\1" + climb(leaf, index, half, inner) + other).digest()
    return sha256(b"\1" + other + climb(leaf, index - half, size - half, inner)).digest()


def open_checkpoint(note, key_line):
    name, key_id, key = key_line.strip().split("+", 2)
    key = b64decode(key)
    assert key[0] == 1
    assert sha256(name.encode() + b"\n" + key).hexdigest()[:8] == key_id
    text, signature_line = note.split("\n\n")
    mark, signer, signature = signature_line.split()
    signature = b64decode(signature)
    assert (mark, signer, signature[:4].hex()) == ("\u2014", name, key_id)
    Ed25519PublicKey.from_public_bytes(key[1:]).verify(signature[4:], f"{text}\n".encode())
    origin, size, signed_root = text.split("\n")
    return origin, int(size), b64decode(signed_root)


def extends(leaves, note, key_line):
    origin, size, signed_root = open_checkpoint(note, key_line)
    is_same_log = origin == f"pitledger/{root(leaves[:1]).hex()[:32]}"
    return is_same_log and size <= len(leaves) and root(leaves[:size]) == signed_root


def read_archive(content):
    header, *leaves, trailer, nothing = gzip.decompress(content).split(b"\n")
    assert header in [b"pitledger-archive %d" % version for version in (1, 2, 3)]
    assert nothing == b""
    assert trailer.decode() == f"end {len(leaves)} {root(leaves).hex()}"
    return leaves


def read_receipt(text, key_line):
    """The events, and whether the key signed for the entry's standing."""
    receipt = json.loads(text)
    assert receipt.pop("format") == "pitledger-receipt"
    assert receipt.pop("version") in (1, 2, 3)
    note, signature = receipt.pop("checkpoint"), receipt.pop("signature", None)
    _, size, signed_root = open_checkpoint(note, key_line)
    is_extract, events = receipt.pop("extract", False), []
    lines = ["pitledger-receipt", *note.split("\n")[:3], "extract" if is_extract else "whole"]
    for proved in receipt.pop("events"):
        lines.append(proved["leaf"])
        events.append(parts(leaf := proved["leaf"].encode()))
        if not (is_extract and signature):
            proof = [b64decode(item) for item in proved["proof"]]
            assert climb(leaf, events[-1][0] - 1, size, proof) == signed_root
    assert not receipt
    if signature:
        key = Ed25519PublicKey.from_public_bytes(b64decode(key_line.split("+", 2)[2])[1:])
        key.verify(b64decode(signature), "".join(f"{line}\n" for line in lines).encode())
    if not is_extract:
        assert [e[1:3] for e in events] == [(events[0][1], n + 1) for n in range(len(events))]
        assert sum(item[4]["size"] for item in events if item[3] in HEADINGS) == len(events)
    return events, signature is not None


def balances(leaves):
    """Each account's cents, having checked the order of the log and that pots empty."""
    accounts, versions, left, heading = Counter(), Counter(), 0, {"recorded_at": ""}
    for due, (position, entry, version, topic, fields) in enumerate(map(parts, leaves), 1):
        versions[entry] += 1
        assert (position, version, topic in HEADINGS) == (due, versions[entry], not left)
        if not left:
            assert fields["recorded_at"] >= heading["recorded_at"] or fields["kind"] == "clock"
            heading, left = fields, fields["size"]
        for source, target, *named in PLAIN_POSTINGS.get(topic.removesuffix("/1"), ()):
            cents = fields[named[0] if named else "amount"]
            accounts[account(source, fields, heading)] -= cents
            accounts[account(target, fields, heading)] += cents
        left -= 1
        assert left or not accounts[f"pot:{heading.get('table')}"]
    assert not left
    return accounts


def account(name, fields, heading):
    if name == "winner":
        name = "tray" if fields["player"] == "dealer" else "player"
    if name == "player":
        return "player:" + ("anon" if fields["player"].startswith("anon:") else fields["player"])
    if name.isupper():
        return fields[name.lower()]
    if name == "over-short":
        return "over-short:" + fields["account"].partition(":")[2]
    return name if name in ("cage", "tips", "patrons", "opening") else f"{name}:{heading['table']}"


class Forged(Exception):
    pass


def require(condition):
    if not condition:
        raise Forged


def bookings(leaves):
    """Each event under a heading is its topic, its stored state and its fields."""
    found = []
    for leaf in leaves:
        position, entry, _, topic, fields = parts(leaf)
        if topic in HEADINGS:
            found.append(Booking(position, entry, topic, fields, []))
        else:
            found[-1].events.append((topic, leaf.split(b"\t")[4], fields))
    return found


def is_routine(booking):
    heading = booking.heading
    if any(topic.split("/")[0] in TAKE_APPROVAL for topic, _, _ in booking.events):
        return False
    if booking.topic == "EntryAmended/1":
        return heading["purpose"] in ("restatement", "hand-gap", "takings")
    if heading["kind"] == "login":
        return [topic for topic, _, _ in booking.events] == ["LoginNoted/1"]
    if heading["kind"] == "inbox":
        return {topic for topic, _, _ in booking.events} <= {"FileLeftOut/1", "FileTakenIn/1"}
    is_imported = heading["kind"] in IMPORTED and not heading.get("rebooked")
    return booking.topic == "EntryBooked/1" and is_imported


def figures(covered):
    pieces = []
    for booking in (booking for booking in covered if not is_routine(booking)):
        fields = (booking.heading.get(name, "") for name in SIGNED_FIELDS)
        pieces += (str(piece).encode() for piece in (booking.entry, booking.topic, *fields))
        for topic, state, _ in booking.events:
            pieces += topic.encode(), b"{}" if topic == "StatusAnswered/1" else state
    return sha256(b"".join(piece + b"\0" for piece in pieces)).hexdigest()


def is_signed(leaves, step, staff):
    heading, size = step.heading, step.position - 1
    require([topic for topic, _, _ in step.events[1:]] == ["StepSigned/1"])
    if heading["by"] not in staff or "approved_by" in heading:
        return False
    (topic, state, _), (_, _, signed) = step.events
    place = f"pitledger-signature\n{size}\n{root(leaves[:size]).hex()}\n{step.entry}\n"
    text = f"{place}{heading['by']}\n{heading['recorded_at']}\n{topic}\n".encode() + state
    key = Ed25519PublicKey.from_public_bytes(key_bytes(staff[heading["by"]]))
    try:
        key.verify(b64decode(signed["signature"]), text)
    except InvalidSignature:
        return False
    return True


def key_bytes(member):
    return b64decode(member["key"].split("+", 2)[2])[1:]


def check_approvals(leaves):
    """Raises Forged. Returns the entries of the recoveries."""
    log, waiting, made, approved, recoveries = bookings(leaves), {}, set(), set(), []

    def in_force(position):
        earlier = [each for each in log if each.entry == "staff" and each.position < position]
        return earlier[-1].events[-1][2]["staff"] if earlier else {}

    def held_to(request, position):
        is_recovery = request["action"] == "recover-staff"
        return request["arguments"]["staff"] if is_recovery else in_force(position)

    steps = [booking for booking in log if booking.entry.startswith("request/")]
    for step in steps:
        name, (topic, _, fields) = step.heading["by"], step.events[0]
        if topic == "RequestMade/1":
            staff = held_to(fields, step.position)
            require(step.entry not in made and is_signed(leaves, step, staff))
            made.add(step.entry)
            waiting[step.entry] = step.position, name, staff[name], fields
            continue
        require(step.entry in waiting)
        asked_at, asker, member, request = waiting.pop(step.entry)
        if topic == "RequestDeclined/1":
            staffs = in_force(step.position), held_to(request, step.position)
            signers = [staff[name] for staff in staffs if is_signed(leaves, step, staff)]
            require(signers and (signers[0]["approves"] or name == asker))
            continue
        staff = held_to(request, fields["first"])
        covered = [each for each in log if fields["first"] <= each.position < step.position]
        require(asked_at < fields["first"] and is_signed(leaves, step, staff))
        require(staff[name]["approves"] and name != asker)
        require(key_bytes(staff[name]) != key_bytes(member))
        require(staff.get(asker, {}).get("key") == member["key"])
        require(
            all(is_routine(each) or each.heading.get("approved_by") == name for each in covered)
        )
        require(figures(covered) == request["figures"])
        if request["action"] == "recover-staff":
            booked = [(each.entry, event[2]) for each in covered for event in each.events]
            require(booked == [("staff", {"staff": staff})])
            recoveries.append(step.entry)
        approved.update(each.position for each in covered)
    for booking in needing_approval(log):
        if in_force(booking.position) and booking not in steps:
            require(booking.position in approved)
    return recoveries


def needing_approval(log):
    kinds, standing = {}, set()
    for booking in log:
        own = OWN_FINDINGS.get(booking.heading.get("purpose"))
        is_free = is_routine(booking)
        if booking.topic == "EntryBooked/1":
            is_free &= booking.entry not in standing or booking.heading["kind"] in (
                "count",
                "login",
                "inbox",
            )
            standing.add(booking.entry)
        elif booking.topic == "EntryReversed/1":
            standing.discard(booking.entry)
        for topic, _, fields in booking.events:
            if topic == "FindingRaised/1":
                kinds.setdefault(fields["id"], fields["kind"])
            if topic == "FindingWithdrawn/1" or (own and topic == "FindingRaised/1"):
                is_free &= kinds.get(fields["id"]) == own
        if not is_free:
            yield booking
