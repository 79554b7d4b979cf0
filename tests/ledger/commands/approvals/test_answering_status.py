"""A house with staff: every answer to `status` takes two keys, and then the day closes."""

import re

from tests.ledger.commands.approvals.staff import ask, both_sign, by, write_house

DAY = ("--day", "2026-03-01")


def test_a_day_is_answered_and_closed_with_keys_alone(desk):
    changed = write_house(
        old="[casino]", new="[controls]\ncash_log = 150\ncurrency_report = 150\n[casino]"
    )
    both_sign(desk, "setup", changed)
    rows = desk("status", *DAY, "--format", "json").json
    assert {"variance", "finding", "worklist"} == {row["kind"] for row in rows}
    assert desk("close-day", DAY[1], "--sign-with", "ana.key").code == 2
    both_sign(
        desk,
        "accept",
        *(row["id"] for row in rows if row["kind"] == "variance"),
        "--reason",
        "recounted",
    )
    both_sign(desk, "resolve", *DAY, "--reason", "on tape")
    for row in desk("report", "cash", *DAY, "--format", "json").json:
        both_sign(desk, "mark-filed", row["item"], "--ref", "CTR 1")
    assert desk("status", *DAY).code == 0
    both_sign(desk, "close-day", DAY[1])
    both_sign(desk, "reopen-day", DAY[1], "--reason", "too early")
    both_sign(desk, "close-day", DAY[1])
    assert desk("days", *DAY, "--format", "json").json[0]["approved_by"] == "Lee"
    assert desk("verify").code == 0


def close_accepting(desk, ids):
    accepts = (word for name in ids for word in ("--accept", name))
    return desk("close-day", DAY[1], *accepts, "--reason", "seen", *by("ana"))


def listed(desk):
    return [row["id"] for row in desk("status", *DAY, "--format", "json").json]


def mend_fees(amount):
    return "adjust", "fee-box:CD1", "cage", amount, "--ref", "A1"


def test_a_close_may_name_every_row_though_a_waiting_request_answers_one(desk):
    ask(desk, *mend_fees("0.50"), *DAY, "--reason", "on tape")
    ids = listed(desk)
    assert "Request R2 is waiting" in close_accepting(desk, ids).out
    assert "R2 was already waiting" in close_accepting(desk, ids).out
    assert "Closed 2026-03-01." in desk("approve", "R1", "R2", *by("lee")).out


def test_a_close_names_the_row_that_a_waiting_request_will_bring(desk):
    ask(desk, *mend_fees("0.20"), *DAY, "--reason", "taken early")
    ids = listed(desk)
    assert "there is no row X1" in close_accepting(desk, [*ids, "X1"]).err
    refusal = " ".join(close_accepting(desk, ids).err.split())
    assert "counted 4.00, expected 4.30" in refusal
    assert close_accepting(desk, ids + re.findall(r"--accept (\S+)", refusal)).code == 1
    assert "Posted -0.30 to over/short" in desk("approve", "R1", "R2", *by("lee")).out
