"""A statement among the closes, corrections and reports of a ledger."""

from functools import partial

import pytest

from ledger import Ledger
from projections.status import bank
from tests.support import EXAMPLE, ON_BOTH, SIGNED, refused, run_cli, sign_off

BANK = EXAMPLE / "bank"
FEE = "bank-line/2026-03-16/-35.00/1"
APRIL = """\
date,description,ref,amount,balance
2026-04-01,DEPOSIT,,5600.00,73115.00
2026-04-30,CHECK,1042,-640.00,72475.00
"""


def with_march_closed(ledger):
    ledger.setup(BANK / "house.toml")
    ledger.import_files(BANK / "slips.csv")
    sign_off(ledger, "2026-03-31")
    return ledger


@pytest.fixture
def closed(tmp_path):
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        yield with_march_closed(ledger)


def items(ledger, **period):
    """By default, up to the day before April would want a statement."""
    rows = ledger.status(**period or {"last": "2026-04-29"})
    return [row for row in rows if row["kind"] == "bank-item"]


def states(ledger, month="2026-03"):
    return {str(row["amount"]): row["state"] for row in ledger.report("bank", month=month)}


def unexplained(ledger, month="2026-03"):
    return ledger.report("bank", month=month, bridge=True).rows[-1]["amount"]


def written(folder, text):
    (folder / "next.csv").write_text(text)
    return folder / "next.csv"


@ON_BOTH
def test_a_late_statement_holds_the_first_open_day_and_changes_no_closed_one(target):
    with Ledger(target, by="Ana") as ledger:
        with_march_closed(ledger)

        def march():
            names = ("trial-balance", "cage", "exceptions")
            reports = [ledger.report(name, month="2026-03") for name in names]
            return [report.rows for report in (*reports, ledger.entries(month="2026-03"))]

        before, position = march(), ledger.position
        assert ledger.import_statement(BANK / "march.csv", dry_run=True).lines == 4
        assert ledger.position == position
        assert ledger.import_statement(BANK / "march.csv").lines == 4
        assert march() == before
        again = ledger.import_statement(BANK / "march.csv")
        assert (again.events, again.duplicates) == (0, 4)

        [row] = items(ledger, month="2026-03")
        assert items(ledger, day="2026-04-01") == [row]
        with refused(ledger, "1 bank item"):
            ledger.close_day("2026-04-01", accept_variances=True, **SIGNED)
        ledger.import_files(BANK / "fee.csv")
        assert items(ledger) == []
        # The fee went into April's books, so March's bridge still needs it.
        assert (states(ledger)["-35.00"], unexplained(ledger)) == ("not-in-books", 0)
        assert states(ledger, "2026-04")["-35.00"] == "matched"
        assert not ledger.verify().differences


def test_what_was_on_its_way_clears_next_month(closed, tmp_path):
    closed.import_statement(BANK / "march.csv")
    closed.accept([row["id"] for row in items(closed)], **SIGNED)
    march = states(closed)
    assert (march["5600.00"], march["-640.00"]) == ("in-transit", "outstanding")
    closed.import_statement(written(tmp_path, APRIL))
    assert (states(closed), items(closed)) == (march, [])
    assert states(closed, "2026-04") == {"5600.00": "matched", "-640.00": "matched"}
    assert unexplained(closed, "2026-04") == 0


def test_a_deposit_that_never_arrives_shows_however_long_ago_its_day_closed(closed, tmp_path):
    closed.import_statement(BANK / "march.csv")
    sign_off(closed, "2026-11-30")
    closed.import_statement(written(tmp_path, "date,amount\n2026-11-30,1\n"))
    assert [str(row["amount"]) for row in items(closed, day="2026-12-01")] == ["-640.00", "5600.00"]


def test_status_reads_no_line_once_the_statements_are_behind_it(closed, monkeypatch):
    closed.import_statement(BANK / "march.csv")
    sign_off(closed, "2026-04-08")
    monkeypatch.setattr(bank, "bank_facts", None)
    assert items(closed) == []


def test_a_skipped_statement_shows(closed, tmp_path):
    closed.import_statement(BANK / "march.csv")
    closed.import_statement(written(tmp_path, "date,amount,balance\n2026-05-04,1,72476\n"))
    [row] = items(closed, month="2026-05")
    assert (row["amount"], unexplained(closed, "2026-05")) == (4960, 4960)
    closed.import_statement(written(tmp_path, APRIL))
    assert (items(closed, month="2026-05"), unexplained(closed, "2026-05")) == ([], 0)


def test_a_line_or_a_whole_statement_is_reversed_and_can_be_brought_back(closed):
    closed.import_statement(BANK / "march.csv")
    whole = states(closed)
    closed.reverse(FEE, **SIGNED)
    assert "had been reversed" in closed.import_statement(BANK / "march.csv").notices[-1]
    assert ("-35.00" in states(closed), items(closed), unexplained(closed)) == (False, [], -35)

    outcome = closed.reverse("bank-statement/2026-03-01/2026-03-31/1", **SIGNED)
    assert "and its 3 lines" in outcome.summary
    assert "matched" not in states(closed).values()
    with refused(closed, "approved_by is missing"):
        closed.import_statement(BANK / "march.csv", rebook=True)
    assert closed.import_statement(BANK / "march.csv", rebook=True, **SIGNED).lines == 4
    assert (states(closed), unexplained(closed)) == (whole, 0)
    assert not closed.verify().differences


def test_a_statement_is_not_taken_for_a_play_log_or_written_over(closed, tmp_path):
    path = written(tmp_path, APRIL)
    for command, told in (
        (["import"], "pitledger import-statement"),
        (["report", "bank", "--output"], "this is a bank statement, and writing here"),
    ):
        ran = run_cli("--db", tmp_path / "pitledger.db", *command, path)
        assert (ran.code, told in ran.err, path.read_text()) == (2, True, APRIL)


def test_a_statement_renews_its_months_pack_and_no_closed_day(closed, tmp_path):
    inbox, reports = tmp_path / "inbox", tmp_path / "reports"
    inbox.mkdir()
    closed.nightly(inbox=inbox, reports=reports)
    closed.import_statement(BANK / "march.csv")
    night = closed.nightly(inbox=inbox, reports=reports)
    assert (night.months, night.reported) == (["2026-03"], [])
    assert "Unexplained,0.00" in (reports / "2026-03" / "bank-bridge.csv").read_text("utf-8-sig")


@pytest.mark.parametrize("mended", [APRIL, APRIL.replace("DEPOSIT", "BRANCH DEPOSIT")])
def test_a_statement_in_the_inbox_is_answered_by_importing_it(tmp_path, mended):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        ledger.setup(BANK / "house.toml")
        night = partial(ledger.nightly, inbox=inbox, reports=tmp_path / "reports", settle=0)
        written(inbox, APRIL)
        assert [row["kind"] for row in night().status].count("unbooked-file") == 1
        ledger.import_statement(written(inbox, mended))
        again = night()
    assert "unbooked-file" not in [row["kind"] for row in again.status]
    assert [(file.status, file.booked.notices) for file in again.files] == [("imported", [])]


def test_a_month_with_no_statement_holds_the_first_open_day(closed, tmp_path):
    sign_off(closed, "2026-05-10")
    assert items(closed) == []  # this house may not import statements at all
    closed.import_statement(BANK / "march.csv")
    [_fee, april] = items(closed, day="2026-05-11")
    assert "no bank statement has been imported for 2026-04" in april["detail"]
    closed.accept(items(closed, day="2026-05-31")[0]["id"], **SIGNED)
    closed.import_statement(written(tmp_path, APRIL))
    assert [row["day"] for row in items(closed, last="2026-06-30")] == ["2026-03-16", "2026-06-30"]
