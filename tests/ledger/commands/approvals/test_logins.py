"""The machine's login beside each name, and whether an approval was typed or signed."""

from pathlib import Path

from ledger import Ledger
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import leaves_in
from tests.ledger.commands.approvals.staff import REVERSE, ask, by
from tests.support import EXAMPLE, ON_BOTH, SIGNED, run_sql, sign_off, slip


def only(rows, *fields, **wanted):
    [found] = {tuple(row[f] for f in fields) for row in rows if wanted.items() <= dict(row).items()}
    return found


@ON_BOTH
def test_a_typed_approval_is_shown_with_the_login_that_typed_it(example, log_in, cli, target):
    log_in("kim")
    sign_off(example, "2026-03-01")
    example.reverse("buy-in/B2", **SIGNED)
    log_in("ANA")
    example.adjust("cage", "tray:CD1", 5, ref="A1", day="2026-03-02", **SIGNED)

    shown, exceptions = ("login", "approval"), example.report("exceptions")
    assert only(exceptions, *shown, kind="reversal") == ("kim", "typed")
    assert only(exceptions, *shown, kind="adjustment") == (None, "typed")
    assert only(example.entries(), *shown, kind="adjustment") == (None, "typed")
    assert only(example.entries(), *shown, kind="hand") == (None, None)
    assert only(example.days(), *shown, day="2026-03-01") == ("kim", "typed")
    assert only(example.events(), *shown, type="EntryReversed") == ("kim", "typed")
    told = " ".join(cli("show", "buy-in/B2").out.split())
    assert "by Ana (login kim) at" in told
    assert "approved by Lee (typed, not signed)" in told
    approved = "SELECT act, login, approval FROM audit_bookings WHERE kind = 'buy-in'"
    assert set(run_sql(target, approved)) == {("booked", None, None), ("reversed", "kim", "typed")}
    assert example.verify().position == example.position


def test_a_login_is_noted_only_when_it_changes(tmp_path, log_in):
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        log_in("ana")
        ledger.setup(EXAMPLE / "house.toml")
        for ref, login in enumerate(["ana", "kim", "kim", "ana", "ana"]):
            log_in(login)
            ledger.book([slip("2026-03-01 20:00", "buy-in", 10, "CD1", "P1", f"B{ref}")])
        assert [row["login"] for row in ledger.entries()] == [None, "kim", "kim", None, None]
        assert sum(row["type"] == "LoginNoted" for row in ledger.events()) == 2


def test_a_signed_correction_keeps_the_login_of_the_one_who_asked(staffed, log_in, target):
    log_in("front-desk")
    request = ask(staffed, *REVERSE)
    log_in("office")
    assert staffed("approve", request, *by("lee")).code == 0

    exceptions = staffed("report", "exceptions", "--format", "json").json
    assert only(exceptions, "login", "approval", kind="reversal") == ("front-desk", "signed")
    requests = staffed("requests", "--all", "--format", "json").json
    assert only(requests, "login", "decided_login") == ("front-desk", "office")
    reversal = "SELECT login, approval FROM audit_bookings WHERE act = 'reversed'"
    assert run_sql(target, reversal) == [("front-desk", "signed")]
    assert (staffed("verify").code, outsider.check_approvals(leaves_in(target))) == (0, [])


def test_a_request_does_not_store_a_private_number_from_a_comment(desk):
    with Path("house.toml").open("a") as house:
        house.write("[credit]\nP1 = 500  # SSN 219-09-9999\n")
    ran = desk("setup", "house.toml", *by("ana"))
    assert (ran.code, "Social Security" in ran.err, "9999" in ran.err) == (2, True, False)
