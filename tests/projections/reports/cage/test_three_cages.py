"""Half a month at three cages, against a room in which cash and chips really move, and a bank."""

from collections import Counter
from datetime import date
from decimal import Decimal

import pytest

from ledger import Ledger
from tests.cli.test_export import by_beancount, by_hledger
from tests.model.windows import (
    BANKED,
    CAGES,
    MAIN,
    OPENING_BANK,
    PLAYERS,
    POKER,
    TENDERS,
    VAULT,
    WINDOW,
    ThreeCages,
)
from tests.projections.reports.cage.helpers import problems, trial, write_csv
from tests.releases.frozen import RELEASES
from tests.support import ON_BOTH, run_cli, sign_off

CASINO = """
[casino]
timezone = "UTC"
shifts = { day = "06:00", swing = "14:00", grave = "22:00" }
"""
THEFTS = {(4, "swing"): ((WINDOW, "cash"), 700_00), (10, "grave"): ((VAULT, "chips"), 500_00)}
SHORTAGES = [
    ("2026-03-20", "swing", WINDOW, "cash", "-700.00"),
    ("2026-03-26", "grave", VAULT, "chips", "-500.00"),
]


def dollars(cents):
    return Decimal(cents) / 100


@pytest.fixture(scope="module")
def room():
    return ThreeCages(1, 16, THEFTS, first=date(2026, 3, 16))


def sheets_of(room, folder):
    sheets = {"cages": room.cage_counts, "tables": room.table_counts, "slips": room.slips}
    return [write_csv(folder / f"{name}.csv", rows) for name, rows in sheets.items()]


def statement_of(room, folder, first, last):
    path = folder / f"bank-{first}.csv"
    path.write_bytes(room.statement(first, last).encode())
    return path


def in_cages(room):
    """What the cages hold, under the names of the accounts."""
    return {
        f"Assets:Cage{holding.title()}{'' if cage == MAIN else ':' + cage.title()}": dollars(cents)
        for cage in CAGES
        for holding in ("cash", "chips", "checks")
        if (cents := room.purses[cage, holding])
    }


def require_the_bank_to_tie(ledger, room, month, last):
    on_its_way = {True: "in-transit", False: "outstanding"}
    due = [
        (day, dollars(cents), "matched" if cleared <= last else on_its_way[cents > 0])
        for day, cleared, cents, _, _ in room.banked
    ]
    listed = ledger.report("bank", month=month)
    assert sorted((row["day"], row["amount"], row["state"]) for row in listed) == sorted(due)
    assert {state for _, _, state in due} > {"matched"}
    *_, expected, at_bank, unexplained = ledger.report("bank", month=month, bridge=True)
    assert expected["amount"] == at_bank["amount"] == dollars(room.at_bank(last))
    assert unexplained["amount"] == 0


def test_the_month_has_every_slip_and_tender(room):
    written = {(slip["action"], slip["tender"]) for slip in room.slips}
    assert written >= {(action, one) for action in TENDERS for one in TENDERS[action]} - {
        ("jackpot-payout", "chips")  # which is written with no tender
    }


@ON_BOTH
def test_the_month_reconciles_and_ties_to_the_bank(room, set_up, target, tmp_path):
    ledger, last = set_up(CASINO + room.sections()), room.days[-1]
    # The statements overlap, and one of them comes before any slip does.
    first = ledger.import_statement(statement_of(room, tmp_path, "2026-03-22", last))
    ledger.import_files(sheets_of(room, tmp_path))
    second = ledger.import_statement(statement_of(room, tmp_path, room.days[0], "2026-03-26"))
    assert first.lines + second.lines == sum(line[1] <= last for line in room.banked)

    # The rows of status, counted below, show that no other day is out.
    assert problems(ledger, *(day for day, *_ in SHORTAGES)) == SHORTAGES
    checks = Counter(row["table"] for row in ledger.reconcile(last).report if row["status"] == "ok")
    assert [checks[cage] for cage in CAGES] == [3 * 4, 3 * 3, 3 * 3]
    status = Counter(row["kind"] for row in ledger.status(last=last))
    assert (status["variance"], status["not-counted"], status["bank-item"]) == (2, 0, 0)
    leads = ledger.investigate(day="2026-03-26", table=VAULT)
    assert {row["table"] for row in leads} == {VAULT}
    assert sign_off(ledger, last).over_short == -1200
    require_the_bank_to_tie(ledger, room, "2026-03", last)

    books = trial(ledger)

    def under(*accounts):
        return sum(amount for name, amount in books.items() if name.startswith(accounts))

    of_cages = ("Assets:CageCash", "Assets:CageChips", "Assets:CageChecks")
    assert {name: books[name] for name in books if name.startswith(of_cages)} == in_cages(room)
    in_pockets = sum(room.purses[name] for name in (*PLAYERS, "anon", "tips"))
    due = {
        "Assets:Bank": sum(line[2] for line in room.banked),
        "Assets:Receivables": room.owed(markers=True),
        "Assets:ReturnedChecks": room.owed(markers=False),
        "Liabilities:FrontMoney": -room.front_money.total(),
        "Liabilities:PrizePools": -room.pools.total(),
        "Liabilities:Jackpot": -room.purses["jackpot"],
        ("Liabilities:Players", "Liabilities:Tips"): -in_pockets,
        "Liabilities:OtherChips": -500_00,  # the thief may yet cash them
        "Expenses:Promotions": room.totals["promotions"],
        "Expenses:PaidOut": room.totals["paid out"],
        "Expenses:OverShort:Window2": 700_00,
        "Expenses:OverShort:Vault": 500_00,
        "Expenses:OverShort": 1_200_00,
        f"Revenue:Win:{BANKED}": -room.totals[BANKED],
        f"Revenue:Fees:{POKER}": -room.totals[POKER],
        "Revenue:TournamentFees": -room.totals["tournament fees"],
    }
    names = {key: (key,) if isinstance(key, str) else key for key in due}
    assert {key: under(*names[key]) for key in due} == {key: dollars(due[key]) for key in due}
    owed = {row["ref"]: row["outstanding"] for row in ledger.report("markers", day=last)}
    debts = (debt for debts in room.debts.values() for debt in debts)
    assert owed == {ref: dollars(unpaid) for ref, _, unpaid in debts if unpaid}

    if not target.startswith("postgresql"):  # the journal and the replay are the same on both
        for name, read in (("a.journal", by_hledger), ("a.beancount", by_beancount)):
            assert run_cli("--db", target, "export", "--output", name).code == 0
            assert read(name) == books
        assert not ledger.verify(rerule=True).differences


def test_a_ledger_of_release_2_adopts_it_all_from_an_open_day(tmp_path, monkeypatch):
    [release] = (release for release in RELEASES if release.version == 2)
    release.lay_out(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pitledger.db").write_bytes(release.unpacked("ledger.db"))
    in_the_old_cage = {(MAIN, "cash"): 23_394_50, (MAIN, "chips"): 47_402_50}
    room = ThreeCages(
        *(2, 8, {(3, "late"): ((WINDOW, "chips"), 25_00)}),
        first=date(2026, 4, 2),
        shifts={"early": 0, "late": 12},
        floats=in_the_old_cage,
    )
    first, last = room.days[0], room.days[-1]

    def run(*arguments):
        ran = run_cli("--db", "pitledger.db", *arguments)
        assert ran.code in (0, 1), ran.err
        return ran

    def together(*arguments):
        asked = run(
            *arguments, "--reason", "new cages", "--sign-with", "ana.key", "--format", "json"
        )
        run("approve", asked.json["request"], "--sign-with", "lee.key")

    with Ledger("pitledger.db") as ledger:
        closed = [ledger.report(name, last="2026-03-08").rows for name in ("trial-balance", "cage")]
    for name in ("ana", "lee"):  # their first keys were not kept with the ledger
        run("keygen", name)
    together("recover-staff", "staffed.toml")
    house = tmp_path / "staffed.toml"
    house.write_text(house.read_text("utf-8") + room.sections(CAGES[1:], first), "utf-8")
    together("setup", house, "--from", first)
    run("import", *sheets_of(room, tmp_path))
    run("import-statement", statement_of(room, tmp_path, first, last))

    with Ledger("pitledger.db") as ledger:
        out = [row for row in problems(ledger, *room.days) if row[2] in (*CAGES, BANKED, POKER)]
        assert out == [("2026-04-05", "late", WINDOW, "chips", "-25.00")]
        assert "bank-item" not in {row["kind"] for row in ledger.status(first=first, last=last)}
        require_the_bank_to_tie(ledger, room, "2026-04", last)
        bridge = {row["line"]: row["amount"] for row in ledger.report("bank", bridge=True)}
        assert bridge[f"In the bank before {first}"] == dollars(OPENING_BANK)
        now = [ledger.report(name, last="2026-03-08").rows for name in ("trial-balance", "cage")]
        assert now == closed
        assert not ledger.verify(rerule=True).differences
