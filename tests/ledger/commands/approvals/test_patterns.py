"""Patterns in a house with staff keys."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.ledger.commands.approvals.staff import STAFF, ask, both_sign, by, write_house


def patterns(desk):
    return desk("report", "patterns", "--format", "json").json


def test_a_request_to_accept_a_patron_s_pattern_stays_off_the_page(desk):
    def page():
        assert desk("report", "html", "--output", "page.html").code == 0
        return Path("page.html").read_text(encoding="utf-8")

    rows = (f"2026-03-0{day} 20:00,cash-out,Zelda,9900\n" for day in (2, 3, 4))
    Path("cash.csv").write_text("time,action,player,amount\n" + "".join(rows))
    desk("import", "cash.csv")
    [pattern] = patterns(desk)
    request = ask(desk, "accept", pattern["id"], "--reason", "told compliance")
    waiting = page()
    assert desk("approve", request, *by("lee")).code == 0
    assert [(row["state"], row["approved_by"]) for row in patterns(desk)] == [("accepted", "Lee")]
    for secret in ("Zelda", "structuring", "told compliance"):
        assert secret not in waiting + page()


def test_a_name_that_is_signed_after_its_owner_left(desk):
    both_sign(desk, "setup", write_house({name: STAFF[name] for name in STAFF if name != "Bo"}))
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    Path("fills.csv").write_text(
        "time,table,action,amount,ref,signed_by\n2026-03-02 20:00,CD1,fill,5,X1,Bo\n"
        f"{tomorrow:%Y-%m-%dT%H:%M:%S%z},CD1,fill,5,X2,bo\n"
    )
    assert desk("import", "fills.csv").code in (0, 1)
    [pattern] = patterns(desk)
    assert (pattern["pattern"], pattern["entries"]) == ("same-signer", "fill/x2")
