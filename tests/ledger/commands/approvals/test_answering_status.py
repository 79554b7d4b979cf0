"""A house with staff: every answer to `status` takes two keys, and then the day closes."""

from tests.ledger.commands.approvals.staff import both_sign, write_house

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
