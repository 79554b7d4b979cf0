"""The journals, as hledger and beancount themselves read them."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from domain.problems import Refused
from tests.model.floor import deal_floor
from tests.projections.reports.casino import HOUSE, columns, count, dynamite, lost, paid, walkover
from tests.support import SIGNED, sign_off, slip

DAY = "2026-03-01"
ODD_TABLES = ("pit 1", "Pit-1", "Pit:1", "龍", "鳳", "é;  (x) = 5", '"\nAssets:Evil  1 USD', "b2")
PLACES = ("cage", "tips", "player:P1", "tray:DY1", "jackpot:DY1", "fee-box:CD1", "drop-box:CD1")


def run(program, *arguments):
    search = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    found = shutil.which(program, path=search) or pytest.skip(f"{program} is not installed")
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "BEANCOUNT_DISABLE_LOAD_CACHE": "1"}
    done = subprocess.run([found, *arguments], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def by_hledger(path):
    run("hledger", "-f", path, "check", "-s", "ordereddates")
    _, *rows = csv.reader(io.StringIO(run("hledger", "-f", path, "bal", "-N", "-O", "csv")))
    return {account: Decimal(amount.removesuffix(" USD")) for account, amount in rows}


def by_beancount(path):
    loader = pytest.importorskip("beancount.loader", reason="beancount is not installed")
    loader.initialize(use_cache=False)
    entries, errors, _ = loader.load_file(str(Path(path).resolve()))
    assert not errors
    postings = (line for entry in entries for line in getattr(entry, "postings", ()))
    return summed(
        (line.account.replace("Income:Revenue", "Revenue"), line.units.number) for line in postings
    )


def by_csv(path):
    rows = csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8")))
    return summed((row["account"], Decimal(row["debit"]) - Decimal(row["credit"])) for row in rows)


def summed(amounts):
    totals = Counter()
    for account, amount in amounts:
        totals[account] += amount
    return {account: total for account, total in totals.items() if total}


def exported(cli, *scope):
    """The trial balance with earlier earnings in equity, once all three journals have given it."""
    rows = cli("report", "trial-balance", *scope, "--format", "json").json
    amounts = [(row["account"], Decimal(row["balance"])) for row in rows]
    for row in rows:
        if row["account"].startswith(("Revenue", "Income", "Expenses")):
            earlier = Decimal(row["opening"])
            amounts += [(row["account"], -earlier), ("Equity:RetainedEarnings", earlier)]
    ours = summed(amounts)
    for name, read in {
        "a.csv": by_csv,
        "a.beancount": by_beancount,
        "a.journal": by_hledger,
    }.items():
        assert cli("export", *scope, "--output", name).code == 0
        assert read(name) == ours
    return ours


def check_against_balances(ledger, accounts, **scope):
    for row in ledger.balances("tables", **scope):
        name = row["table"]
        assert accounts.get(f"Assets:Tray:{name}", 0) == row["tray"]
        assert accounts.get(f"Revenue:Win:{name}", 0) == -row["win"]
        assert accounts.get(f"Revenue:Fees:{name}", 0) == -row["fees"]
        assert accounts.get(f"Expenses:OverShort:{name}", 0) == -row["over_short"]
    for row in ledger.balances("jackpots", **scope):
        assert accounts.get(f"Liabilities:Jackpot:{row['table']}", 0) == -row["balance"]
    rolled = {row["table"]: row["balance"] for row in ledger.report("jackpots", **scope)}
    assert rolled == {row["table"]: row["balance"] for row in ledger.balances("jackpots", **scope)}
    assert accounts["Liabilities:Players"] == -ledger.balances("players", **scope).totals["balance"]


def test_every_kind_of_correction(room, cli, set_up):
    room.book([slip(f"{DAY} 12:00", "buy-in", "300", "DY1", "P1", "B1"), *lost(1, f"{DAY} 13:00")])
    room.book([*dynamite(3, f"{DAY} 15:00"), *paid(4, f"{DAY} 16:00", "90")])
    room.book([slip(f"{DAY} 17:00", "tip", "4", "CD1", "P1"), *walkover(1, f"{DAY} 17:00")])
    places = (*PLACES, "over-short:DY1")
    room.adjust("cage", "jackpot:DY1", 900, ref="seed", at=f"{DAY} 18:00", **SIGNED)
    pairs = [(source, target) for source in places for target in places if source != target]
    for number, pair in enumerate(pairs, 1):
        room.adjust(*pair, number, ref=f"A{number}", day=DAY, **SIGNED)
    room.book([count(DAY, "DY1", 4990, 4000, 310, jackpot=700), count(DAY, "CD1", fees=3)])
    sign_off(room, DAY)
    room.book([*lost(2, f"{DAY} 14:00"), slip(f"{DAY} 12:30", "buy-in", "9", "CD1", "P1")])
    room.book([slip("2026-03-03 12:00", "cash-out", "70", "", "P1"), *lost(1, "2026-03-03 13:00")])
    for entry in ("buy-in/b1", "adjustment/a4", f"hand/dy1/{DAY}/4", f"hand/cd1/{DAY}/1"):
        room.reverse(entry, **SIGNED)
    set_up(f'{HOUSE}[tables.DY2]\ngame="dynamite"\nante=5\nopening_tray=80\nopening_jackpot=8')

    whole = exported(cli)
    run("bean-check", "a.beancount")
    check_against_balances(room, whole)
    check_against_balances(room, exported(cli, "--to", DAY), last=DAY)
    assert "Equity:RetainedEarnings" in exported(cli, "--from", "2026-03-03")
    assert "\n2026-03-03 * Opening balances\n" in Path("a.journal").read_text()


def test_a_random_floor(set_up, cli):
    floor = deal_floor(11, 90, style="mixed", mistakes=0.2)
    ledger = set_up(floor.house_toml)
    ledger.book(row for entry in floor.entries[::2] for row in entry.rows)
    sign_off(ledger, floor.entries[0].day)
    ledger.book(row for entry in floor.entries[1::2] for row in entry.rows)
    check_against_balances(ledger, exported(cli))


def test_a_short_jackpot_made_good_is_an_expense_once(room):
    room.book([count(DAY, "DY1", 5000, 5000, 0, jackpot=670)])
    sign_off(room, DAY)
    room.adjust("cage", "jackpot:DY1", 30, ref="S1", day="2026-03-02", **SIGNED)
    balances = dict(columns(room.report("trial-balance"), "account balance"))
    assert balances["Liabilities:Jackpot:DY1"] == "-700.00"
    assert (
        sum(Decimal(each) for name, each in balances.items() if name.startswith("Expenses")) == 30
    )


def test_odd_names_and_mapped_accounts(set_up, cli):
    tables = "".join(
        f'[tables.{json.dumps(name)}]\ngame = "china-dragon"\nante = 5\nopening_tray = {n}\n'
        for n, name in enumerate(ODD_TABLES, 1)
    )
    mapping = {
        "Revenue:Fees": "Income:4010-Collection",
        "Assets:DropBox": "Assets:Boxes",
        "Assets:FeeBox": "Assets:Boxes",
        "Assets:ChipsInPlay": "Assets:Tray",  # the parent of other accounts
    }
    accounts = "".join(f'"{ours}" = "{theirs}"\n' for ours, theirs in mapping.items())
    house = HOUSE.replace("Test Room", r"Room\n2026-01-01 * x\n  Assets:Evil  1 USD\u001b[2J")
    room = set_up(f"{house}{tables}[accounts]\n{accounts}")
    room.book([slip(f"{DAY} 12:00", "buy-in", "40", "CD1", "P3"), *walkover(1, f"{DAY} 13:00")])
    room.book(lost(1, f"{DAY} 13:00"))
    balances = exported(cli)
    assert balances["Assets:Boxes:CD1"] == 41
    assert balances["Income:4010-Collection:CD1"] == -1
    trays = sorted(each for name, each in balances.items() if name.startswith("Assets:Tray:"))
    assert trays == [*range(1, len(ODD_TABLES) + 1), 1960, 5005]
    assert "\x1b" not in Path("a.journal").read_text(encoding="utf-8")


CODES = {
    "Assets:Cage": "1000",
    "Assets:Tray": "1010",
    "Assets:DropBox": "1020",
    "Assets:FeeBox": "1020",
    "Revenue:Fees": "=Gaming; type: x\\ Fées",
    "Revenue:Win": "4010",
}
OPENING = {
    "Assets:Tray:CD1": 2000,
    "Assets:Tray:DY1": 5000,
    "Assets:HouseChips": -7000,
    "Equity:Opening": 700,
    "Liabilities:Jackpot:DY1": -700,
}
APRIL = "2026-04-02"


@pytest.fixture
def coded(set_up):
    """March has a buy-in of 40 and a fee of 1 at CD1. April has a fill of 500 at DY1 and a tip."""
    accounts = "".join(f'"{ours}" = {json.dumps(theirs)}\n' for ours, theirs in CODES.items())
    room = set_up(f"{HOUSE}[accounts]\n{accounts}")
    room.book([slip(f"{DAY} 12:00", "buy-in", "40", "CD1", "P3"), *walkover(1, f"{DAY} 13:00")])
    room.book([slip(f"{APRIL} 12:00", "fill", "500", "DY1", "", "F1")])
    room.book([slip(f"{APRIL} 13:00", "tip", "4", "CD1", "P3")])
    return room


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_any_code_leaves_the_plain_text_journals_valid_and_shows_in_the_trial_balance(coded, cli):
    assert exported(cli)["Revenue:Fees:CD1"] == -1
    codes = dict(columns(coded.report("trial-balance"), "account code"))
    assert (codes["Assets:Tray:DY1"], codes["Equity:Opening"]) == ("1010", None)
    assert "; Assets:Tray:DY1 is 1010\n" in Path("a.journal").read_text(encoding="utf-8")


@pytest.mark.parametrize("first_options", [[], ["--summary"], ["--no-opening"]])
def test_periods_load_together_and_each_alone(coded, cli, first_options):
    whole = exported(cli)
    if "--no-opening" in first_options:
        whole = summed([*whole.items(), *((name, -amount) for name, amount in OPENING.items())])
    for ending, read, include in (
        ("beancount", by_beancount, 'include "{}"\n'),
        ("journal", by_hledger, "include {}\n"),
    ):
        march, april, both = (Path(f"{name}.{ending}").resolve() for name in ("3", "4", "both"))
        cli("export", "--month", "2026-03", *first_options, "--output", march)
        cli("export", "--month", "2026-04", "--no-opening", "--output", april)
        assert read(april)["Assets:Tray:DY1"] == 500
        both.write_text(include.format(march) + include.format(april))
        assert read(both) == whole
        both.write_bytes(march.read_bytes() + april.read_bytes())
        assert read(both) == whole


def test_a_quickbooks_summary_is_one_journal_with_the_table_as_its_class(coded, cli):
    ran = cli("export", "--format", "quickbooks", "--month", "2026-04", "--summary")
    lead, words = "20260401-20260430,04/30/2026", '"Table games, 2026-04-01 to 2026-04-30"'
    assert ran.out.splitlines() == [
        "Journal No.,Journal Date,Account Name,Description,Debits,Credits,Class,Name",
        f"{lead},Assets:Cage,{words},,500.00,,",
        f"{lead},Assets:Tray,{words},500.00,,DY1,",
        f"{lead},Liabilities:Players,{words},4.00,,,",
        f"{lead},Liabilities:Tips,{words},,4.00,,",
    ]
    assert f"{APRIL} is not closed yet" in ran.err
    assert "Liabilities:Tips. QuickBooks takes names, not numbers" in ran.err


@pytest.mark.parametrize("package", ["quickbooks", "xero", "aicpa"])
def test_a_package_gets_the_opening_balances_in_the_first_period_only(coded, package):
    def has_opening(month, **options):
        return b"Opening balances" in coded.export(form=package, month=month, **options).contents[0]

    months = ("2026-02", "2026-03", "2026-04", "2026-05")
    assert [month for month in months if has_opening(month)] == ["2026-03"]
    assert has_opening("2026-04", opening=True)
    assert not has_opening("2026-03", no_opening=True)
    with pytest.raises(Refused, match="opposites"):
        has_opening("2026-03", opening=True, no_opening=True)


def test_earlier_revenue_opens_in_equity_and_the_next_period_loads_after_it(coded, cli):
    april = exported(cli, "--month", "2026-04")
    assert april["Equity:RetainedEarnings"] == -1
    assert "Revenue:Fees:CD1" not in april
    [lines] = coded.export(form="xero", month="2026-04", opening=True).contents
    assert b",01 Apr 2026,Opening balances,Equity:RetainedEarnings,Tax Exempt,-1.00,,,," in lines


def test_each_journal_balances_in_the_houses_codes(coded, cli):
    xero, aicpa = (rows_of(cli("export", "--format", name).out) for name in ("xero", "aicpa"))
    assert summed((row["*Narration"], Decimal(row["*Amount"])) for row in xero) == {}
    totals = summed(
        ((row["*AccountCode"], row["TrackingOption1"]), Decimal(row["*Amount"])) for row in xero
    )
    assert (totals["1020", "CD1"], totals["1010", "DY1"]) == (41, 5500)
    assert totals["'" + CODES["Revenue:Fees"], "CD1"] == -1
    signs = {"D": "", "C": "-"}
    assert [
        (row["GL_Account_Number"], signs[row["Amount_Credit_Debit_Indicator"]] + row["Amount"])
        for row in aicpa
    ] == [(row["*AccountCode"], row["*Amount"]) for row in xero]
    assert {row["Business_Unit_Code"] for row in aicpa} == {"Test Room"}


def test_xero_gets_files_of_300_lines_in_which_every_journal_balances(set_up, cli):
    table = '[tables.T{}]\ngame = "china-dragon"\nante = 5\nopening_tray = 10\n'
    set_up(HOUSE + "".join(map(table.format, range(320))))
    Path("x-3.csv").touch()
    ran = cli("export", "--format", "xero", "--output", "x.csv")
    assert "import all 2, x.csv to x-2.csv" in ran.err
    assert "x-3.csv is left from an earlier export" in ran.err
    files = [rows_of(Path(name).read_text()) for name in ("x.csv", "x-2.csv")]
    for rows in files:
        assert len(rows) < 300
        assert summed((row["*Narration"], Decimal(row["*Amount"])) for row in rows) == {}
    lines = [(row["*AccountCode"], Decimal(row["*Amount"])) for rows in files for row in rows]
    assert summed(lines)["Assets:Tray"] == -summed(lines)["Assets:HouseChips"] == 10_200


def test_openings_with_no_play_get_a_real_date(room, cli):
    assert exported(cli) == OPENING
    assert "0001-" not in Path("a.journal").read_text()
    assert exported(cli, "--as-of", "0") == {}
    assert "Add --format hledger, beancount or csv" in cli("export").err
    assert (
        '2026-02-01 * "Opening' in cli("export", "--format", "beancount", "--to", "2026-02-01").out
    )
