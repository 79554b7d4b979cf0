"""Two people and their keys, at the command line."""

import shutil
from pathlib import Path

import pytest

from ledger import Ledger
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import leaves_in
from tests.ledger.commands.approvals.staff import (
    CLOSE,
    REVERSE,
    STAFF,
    ask,
    both_sign,
    by,
    hire,
    waiting,
    write_house,
)
from tests.ledger.nightly.nights import COUNTS, PLAY, buy_in
from tests.support import EXAMPLE, ON_BOTH, WITH_LOGINS, run_cli, run_sql

pytestmark = WITH_LOGINS

ADJUST = ("adjust", "cage", "jackpot:DY1", "50", "--ref", "A1", "--reason", "seed")
BLACKJACK = '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\nopening_tray = 1000\n'
CORRECTIONS = [
    REVERSE,
    ("reverse", "DY1", "1", "--day", "2026-03-01", "--reason", "misdeal"),
    (*ADJUST, "--day", "2026-03-01"),
    ("adjust", "cage", "tray:CD1", "5", "--ref", "A2", "--reason", "found"),
    ("resolve", "--kind", "wrong-payout", "--reason", "repaid"),
    ("merge-players", "P1", "P3", "--reason", "one card"),
    CLOSE,
    ("reverse", "CD1", "1", "--day", "2026-03-01", "--reason", "after the close"),
    ("reopen-day", "2026-03-01", "--reason", "too soon"),
]


def books(cli):
    reports = [("balances", of) for of in ("players", "tables", "jackpots")]
    findings = [(row["id"], row["status"]) for row in cli("findings", "--format", "json").json]
    return [*(cli(*report, "--format", "json").json for report in reports), findings]


def is_refused(cli, cause, *command):
    before = cli("requests", "--as-of", 10**9).err  # which says where the log ends
    ran = cli(*command)
    assert (ran.code, cause in " ".join(ran.err.split())) == (2, True), ran
    assert "the log ends" in before
    assert cli("requests", "--as-of", 10**9).err == before


@pytest.mark.parametrize(
    "command", [("retire", "CD1"), ("reverse", "--entry", "close/2026-03-01")], ids=lambda c: c[0]
)
def test_advice_asks_for_a_key_and_not_for_a_second_name(desk, command):
    ran = desk(*command, "--reason", "why", *by("ana"))
    assert (ran.code, "--sign-with KEY" in ran.err, "--approved-by" in ran.err) == (2, True, False)


def test_each_correction_waits_and_then_books_what_it_would_with_no_staff(staffed, target):
    def plain(*arguments):
        return run_cli("--db", "plain.db", *arguments)

    plain("setup", EXAMPLE / "house.toml")
    plain("import", EXAMPLE / "play.csv", EXAMPLE / "counts.csv")
    for command in CORRECTIONS:
        assert staffed(*command, "--approved-by", "Lee").code == 2
        request = ask(staffed, *command)
        assert (books(staffed), waiting(staffed)) == (books(plain), [request])
        assert staffed("approve", request, *by("lee")).code == 0
        assert plain(*command, "--approved-by", "Lee").code == 0
        assert (books(staffed), waiting(staffed)) == (books(plain), [])
    signed = "SELECT DISTINCT recorded_by, approved_by FROM bookings WHERE reason IS NOT NULL"
    assert run_sql(target, signed) == [("Ana", "Lee")]
    verified = staffed("verify", "--rerule", "--format", "json")
    assert (verified.code, verified.json["signatures"]) == (0, 2 * len(CORRECTIONS))
    assert outsider.check_approvals(leaves_in(target)) == []
    staffed("archive", "log.gz")
    assert run_cli("--db", "copy.db", "restore", "log.gz").code == 0


def test_the_approver_is_shown_what_will_happen(desk):
    shown = desk("approve", ask(desk, *REVERSE), "--dry-run").out
    for words in ("Ana", "mistyped", "Reversed buy-in/b2", "player:P2 goes down by 100.00"):
        assert words in shown
    shown = desk("approve", ask(desk, *CLOSE), "R1", "--dry-run").out
    assert "CD1 fees: counted 4.00, 0.50 SHORT" in shown
    assert waiting(desk) == ["R1", "R2"]


@pytest.mark.parametrize(("answer", "code", "left"), [(True, 0, []), (False, 2, ["R1"])])
def test_at_a_terminal_the_approver_is_asked_first(desk, monkeypatch, answer, code, left):
    monkeypatch.setattr("cli.commands.approvals.is_attended", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: answer)
    ran = desk("approve", ask(desk, *REVERSE), *by("lee"))
    assert (ran.code, "Reversed buy-in/b2" in ran.out, waiting(desk)) == (code, True, left)


def test_only_another_approver_approves(desk):
    request = ask(desk, *REVERSE, asker="lee")
    is_refused(desk, "Lee cannot approve their own request", "approve", request, *by("lee"))
    is_refused(desk, "Ana is not one of those who approve", "approve", request, *by("ana"))
    is_refused(desk, "not one of the staff's", "approve", request, *by("eve"))
    is_refused(desk, "not one of the staff's", *REVERSE, *by("eve"))
    is_refused(desk, "--sign-with is missing", "approve", request)
    is_refused(desk, "there is no request R9", "approve", "R9", *by("max"))
    assert desk("approve", "r1", *by("max")).code == 0


def test_repeating_any_step_is_harmless(desk):
    assert ask(desk, *REVERSE) == ask(desk, *REVERSE) == "R1"
    assert ask(desk, *ADJUST) == ask(desk, *ADJUST) == "R2"  # though "now" has moved on
    desk("approve", "R1", *by("lee"))
    assert desk("approve", "R1", *by("max"), "--format", "json").json["events"] == 0
    Path("mended.csv").write_text(PLAY + "2026-03-01 19:55:30,CD1,,buy-in,P2,90,,B2\n")
    desk("import", "mended.csv")
    again = desk(*REVERSE, *by("ana"), "--format", "json")
    assert (again.code, again.json["events"], waiting(desk)) == (0, 0, ["R2"])
    assert desk("verify").code == 0


def test_a_declined_request_is_over(desk):
    request = ask(desk, *REVERSE)
    is_refused(desk, "Bo neither made this request nor approves", "decline", request, *by("bo"))
    assert desk("decline", request, *by("lee"), "--reason", "it was right").code == 0
    is_refused(desk, "already declined by Lee", "approve", request, *by("max"))
    assert desk("decline", ask(desk, *REVERSE), *by("ana")).code == 0
    rows = desk("requests", "--all", "--format", "json").json
    fates = [(row["status"], row["decided_by"], row["why_declined"]) for row in rows]
    assert fates == [("declined", "Lee", "it was right"), ("declined", "Ana", None)]
    assert (desk("verify").code, outsider.check_approvals(leaves_in("pitledger.db"))) == (0, [])


def test_a_close_whose_figures_changed_is_refused_and_asking_again_replaces_it(staffed):
    request = ask(staffed, *CLOSE)
    Path("late.csv").write_text(PLAY + buy_in("2026-03-02", 5, "N1"))
    staffed("import", "late.csv")  # another day's
    assert staffed("approve", request, "--dry-run").code == 0
    Path("late.csv").write_text(PLAY + buy_in("2026-03-01", 5, "N2"))
    staffed("import", "late.csv")
    is_refused(staffed, "the figures have changed", "approve", request, *by("lee"))
    assert (ask(staffed, *CLOSE), waiting(staffed)) == ("R2", ["R2"])
    assert staffed("approve", "R2", *by("lee")).code == staffed("verify").code == 0


def test_one_approval_covers_a_day_and_books_all_of_it_or_none(desk):
    rows = [row["id"] for row in desk("status", "--day", "2026-03-01", "--format", "json").json]
    answers = [ask(desk, "accept", row, "--reason", "looked into") for row in rows]
    close, twin = (ask(desk, "close-day", "2026-03-01", asker=name) for name in ("ana", "bo"))
    is_refused(desk, "approve them together", "approve", close, *by("lee"))
    is_refused(desk, "would book nothing", "approve", *answers, close, twin, *by("lee"))
    assert waiting(desk) == [*answers, close, twin]

    assert desk("decline", twin, twin, *by("bo")).code == 0
    ran = desk("approve", close, *answers, *by("lee"), "--format", "json")
    assert [day["day"] for day in ran.json["closed"]] == ["2026-03-01"]
    assert (len(ran.json["each"]), waiting(desk)) == (len(rows) + 1, [])
    assert desk("approve", close, *answers, *by("lee"), "--format", "json").json["events"] == 0
    assert (desk("verify").code, outsider.check_approvals(leaves_in("pitledger.db"))) == (0, [])


def test_a_close_covers_a_win_that_changes_while_every_count_still_agrees(desk):
    unlogged = '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\n[tables.CD1]'
    both_sign(desk, "setup", write_house(old="[tables.CD1]", new=unlogged))
    Path("bj.csv").write_text("day,table,opener,closer,drop\n2026-03-01,BJ1,0,0,5300\n")
    desk("import", "bj.csv")
    request = ask(desk, *CLOSE)
    shown = desk("approve", request, "--dry-run").out
    assert "CD1 fees: counted 4.00, 0.50 SHORT" in shown
    assert "1 over or short, 2 unchecked" in shown
    Path("fill.csv").write_text(PLAY + "2026-03-01 19:00:00,BJ1,,fill,,3000,,X1\n")
    assert desk("import", "fill.csv").code == 0
    is_refused(desk, "the figures have changed", "approve", request, *by("lee"))


def test_a_reversal_is_of_the_version_that_was_asked_about(desk):
    first = ask(desk, *REVERSE)
    both_sign(desk, *REVERSE[:-1], "another reason", asker="bo")
    Path("mended.csv").write_text(PLAY + "2026-03-01 19:55:30,CD1,,buy-in,P2,90,,B2\n")
    desk("import", "mended.csv")
    is_refused(desk, "the figures have changed", "approve", first, *by("lee"))
    used = ask(desk, *REVERSE[:-1], "another reason", asker="max")
    is_refused(desk, "give a new reason", "approve", used, *by("lee"))


def test_the_house_changes_only_with_two_keys_and_the_request_carries_it(desk):
    assert desk("setup", "house.toml").out == "Nothing has changed.\n"
    is_refused(desk, "takes two people's keys", "setup", write_house({}))
    raised = write_house(old="max_ante = 100", new="max_ante = 200")
    is_refused(desk, "takes two people's keys", "setup", raised)
    request = ask(desk, "setup", raised)
    for path in (Path(raised), *Path().glob("*.pub")):
        path.unlink()
    assert "max_ante from 100.00 to 200.00" in desk("approve", request, *by("lee")).out
    assert desk("verify").code == 0


def test_takings_follow_a_signed_change_of_log_and_plain_imports(desk):
    def tables():
        return desk("balances", "tables", "--day", "2026-03-05", "--format", "json").json

    both_sign(desk, "setup", write_house(old="[tables.DY1]", new=BLACKJACK + "[tables.DY1]"))
    Path("counts.csv").write_text(COUNTS + "2026-03-05,BJ1,1000,900,300,,\n")
    assert (desk("import", "counts.csv").code, tables()[0]["win"]) == (0, "200.00")
    both_sign(desk, "reverse", "--entry", "count/bj1/2026-03-05", "--reason", "another day's")
    assert tables()[0]["win"] == "0.00"
    Path("counts.csv").write_text(COUNTS + "2026-03-05,CD1,1500,1500,0,40,\n")
    desk("import", "counts.csv")
    for log, fees in (("none", "40.00"), ("hands", "0.00")):
        house = write_house(old="[tables.CD1]", new=f'{BLACKJACK}[tables.CD1]\nlog = "{log}"')
        both_sign(desk, "setup", house, "--from", "2026-03-05")
        assert tables()[1]["fees"] == fees
    assert (desk("verify").code, outsider.check_approvals(leaves_in("pitledger.db"))) == (0, [])


def test_a_replaced_or_revoked_key_signs_nothing_more(staffed, target):
    both_sign(staffed, *REVERSE)
    stale = ask(staffed, *CLOSE, asker="bo")
    staff = {name: STAFF[name] for name in ("Ana", "Lee", "Max")}
    shown = both_sign(staffed, "setup", write_house(staff, keys={"Lee": "zed"})).out
    assert "replaced the key of Lee" in shown
    assert "removed Bo" in shown
    is_refused(staffed, "has since been revoked", "approve", stale, *by("max"))
    is_refused(staffed, "has been revoked", *ADJUST, *by("bo"))
    is_refused(staffed, "has been revoked", "approve", ask(staffed, *ADJUST), *by("lee"))
    both_sign(staffed, *ADJUST, approver="zed")
    both_sign(staffed, "setup", write_house({}), approver="max")
    assert staffed(*CLOSE, "--approved-by", "Lee").code == 0
    is_refused(staffed, "this ledger has no staff", *REVERSE, *by("ana"))
    assert (staffed("verify").code, outsider.check_approvals(leaves_in(target))) == (0, [])


def test_recovery_from_lost_keys_is_loud_for_good(staffed, target):
    house = write_house({"Eve": False, "Zed": True}, old="max_ante = 100", new="max_ante = 200")
    recover = ("recover-staff", house, "--reason", "safe stolen")
    is_refused(staffed, "not one of the staff's", "setup", house, *by("eve"))
    assert staffed("decline", ask(staffed, *recover, asker="eve"), *by("lee")).code == 0
    both_sign(staffed, *recover, asker="eve", approver="zed")
    both_sign(staffed, *REVERSE, asker="eve", approver="zed")
    verified = staffed("verify")
    assert (verified.code, "WITHOUT the keys in force" in verified.err) == (1, True)
    accepted = staffed("verify", "--accept-recovery", "R2")
    assert (accepted.code, "safe stolen" in accepted.err) == (0, True)
    kinds = [row["kind"] for row in staffed("report", "exceptions", "--format", "json").json]
    assert (kinds.count("key-recovery"), kinds.count("rule-change")) == (1, 0)
    assert outsider.check_approvals(leaves_in(target)) == ["request/2"]
    assert "WITHOUT the keys in force" in staffed("nightly").err


def test_rebooking_takes_two_and_the_approver_needs_no_file(desk):
    before = books(desk)
    both_sign(desk, *REVERSE)
    both_sign(desk, "reverse", "DY1", "1", "--day", "2026-03-01", "--reason", "r")
    both_sign(desk, "reverse", "--entry", "count/cd1/2026-03-01", "--reason", "r")
    files = [shutil.copy(EXAMPLE / name, name) for name in ("play.csv", "counts.csv")]
    is_refused(desk, "takes two people's keys", "import", *files, "--rebook")
    request = ask(desk, "import", *files, "--rebook")
    assert books(desk) != before
    for file in files:
        Path(file).unlink()
    assert desk("approve", request, *by("lee")).out.count("Brought back") == 3
    assert books(desk)[:3] == before[:3]
    assert (desk("verify").code, outsider.check_approvals(leaves_in("pitledger.db"))) == (0, [])


@ON_BOTH
def test_nightly_asks_for_each_close_and_names_no_approver(cli, target, no_daily_reports):
    hire(cli)
    Path("inbox").mkdir()
    days = ("2026-03-01", "2026-03-02")
    Path("inbox/play.csv").write_text(PLAY + "".join(buy_in(day, 100, day[-1]) for day in days))
    counts = f"{days[0]},CD1,2000,1900,100,0,\n{days[1]},CD1,1900,1800,100,0,\n"
    counts += "".join(f"{day},DY1,5000,5000,0,0,250\n" for day in days)
    Path("inbox/counts.csv").write_text(COUNTS + counts)
    night = ("nightly", "--settle", "0", "--close", "--approved-by", "Lee", "--format", "json")
    keyless = cli(*night)
    assert (keyless.code, "--sign-with" in keyless.err, waiting(cli)) == (1, True, [])
    for _ in range(2):
        ran = cli(*night, *by("bo"))
        states = [(day["closed"], day["request"]) for day in ran.json["days"]]
        assert (ran.code, states) == (1, [(False, "R1"), (False, "R2")])
    assert not any(b"approved_by" in leaf for leaf in leaves_in(target))
    is_refused(cli, "R2 follows R1", "approve", "R2", *by("max"))
    assert [cli("approve", name, *by("max")).code for name in ("R1", "R2")] == [0, 0]
    assert run_sql(target, "SELECT DISTINCT recorded_by, approved_by FROM closes") == [
        ("Bo", "Max")
    ]
    assert cli(*night, *by("bo")).json["days"] == []


def test_an_import_names_no_approver(desk):
    Path("late.csv").write_text(PLAY + buy_in("2026-03-02", 5, "N1"))
    assert "was not recorded" in desk("import", "late.csv", "--approved-by", "Lee").err
    assert not any(b"approved_by" in leaf for leaf in leaves_in("pitledger.db"))


def test_a_sealed_key_needs_its_passphrase(desk, monkeypatch):
    assert desk("keygen", "kim", "--passphrase").code == 2
    monkeypatch.setenv("PITLEDGER_PASSPHRASE", "crème brûlée")
    assert desk("keygen", "kim", "--passphrase").code == 0
    both_sign(desk, "setup", write_house({**STAFF, "Kim": True}))
    assert desk("checkpoint", "--key", "kim.key", "--output", "signed").code == 0
    request = ask(desk, *REVERSE)
    monkeypatch.setenv("PITLEDGER_PASSPHRASE", "creme brulee")
    is_refused(desk, "does not open this key", "approve", request, *by("kim"))
    monkeypatch.delenv("PITLEDGER_PASSPHRASE")
    is_refused(desk, "needs its passphrase", "approve", request, *by("kim"))
    with Ledger(sign_with="kim.key", passphrase="cre\u0300me brûlée") as ledger:
        assert ledger.approve(request).entry == "buy-in/b2"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("approves = true", "approves = false", "nothing could ever be approved"),
        ("bo.pub", "ana.pub", "staff.Bo.key is the key of Ana too"),
        ("bo.pub", "bo.key", "this is a private key"),
        ("bo.pub", "gone.pub", "no such file"),
        ("staff.Bo", "staff.ANA", "is listed twice"),
        ("approves = true", "aproves = true", "did you mean approves?"),
        ("approves = true", 'approves = "no"', "is not true or false"),
        ('key = "bo.pub"', "", "staff.Bo.key is missing"),
    ],
)
def test_staff_who_cannot_work_are_refused(desk, old, new, cause):
    house = Path("house.toml")
    house.write_text(house.read_text().replace(old, new))
    is_refused(desk, cause, "setup", house, *by("ana"))
