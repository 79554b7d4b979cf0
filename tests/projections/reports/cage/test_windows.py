"""Several cages, and the slips whose postings depend on what else has been booked."""

from random import Random

import pytest

from domain.steps import steps_in
from tests.cli.test_export import by_beancount, by_hledger
from tests.projections.reports.cage.helpers import (
    CAGE,
    HOUSE,
    NO_CAGE,
    cage_count,
    close,
    day,
    problems,
    slip,
    trial,
)
from tests.support import ON_BOTH, SIGNED, as_json, refused

OTHERS = (
    "[cages.vault]\nopening_cash = 9000\n[cages.w2]\nopening_cash = 20000\nopening_chips = 3000\n"
)
COUNTED_TABLE = """
[casino]
timezone = "UTC"
[tables.BJ1]
game = "blackjack"
log = "none"
jackpot = true
opening_jackpot = 8000
"""
TRAY = "opening_tray = 1000\n"
ROOM = f"{COUNTED_TABLE}{TRAY}{CAGE}{OTHERS}"
OLD_MARKER = slip(1, "opening-marker", 250, "Old", ref="O1") | {"time": "2025-11-10 13:00:00"}
SPRING = {"tournament": "Spring"}
SLIPS = [
    OLD_MARKER,
    slip(1, "opening-front-money", 100, "Fay", ref="O2"),
    slip(1, "transfer", 5000, cage="vault", to="w2"),
    slip(1, "front-money", 4000, "Fay", tender="check", cage="w2"),
    slip(1, "front-money-out", 1500, "Fay", "13:00:00", tender="chips", cage="w2"),
    slip(1, "returned-check", 800, "Cy", ref="K1"),
    slip(1, "marker-payment", 300, "Cy", "13:00:00", cage="w2"),
    slip(1, "promotion", 25, "New", table="BJ1", account="match play"),
    slip(1, "paid-out", 75, account="Repairs"),
    slip(1, "tournament-entry", 100, "Al", **SPRING),
    slip(1, "tournament-fee", 10, "Al", **SPRING),
    slip(1, "tournament-prize", 250, "Al", "18:00:00", tournament="SPRING"),
    slip(1, "cash-out", 9900, "Bo", cage="w2"),
    slip(1, "jackpot-payout", 6000, "Bo", table="BJ1", tender="cash"),
    slip(1, "tip", 20, "Bo", table="BJ1", dealer="Dee"),
    slip(1, "tips-paid", 120, at="20:00:00", dealer="Dee"),
    slip(1, "fill", 500, table="BJ1", cage="w2"),
]
TABLE = {"day": day(1), "table": "BJ1", "opener": 1000, "closer": 1475, "drop": 0, "jackpot": 2000}
COUNTS = [
    cage_count(1, 20000 - 75 + 110 - 250 - 6000 - 120, 56120, markers=250, cage="cage"),
    cage_count(1, 4000, 0, cage="vault"),
    cage_count(1, 20000 + 5000 + 300 - 9900 - 20, 3000 - 1500 + 9900 - 500, 4000, cage="w2"),
]
OWED_AND_SPENT = {
    "Assets:Bank": -800,
    "Assets:Receivables": 250,
    "Assets:ReturnedChecks": 500,
    "Liabilities:FrontMoney": -2600,
    "Liabilities:PrizePools": 0,
    "Liabilities:Tips": 0,
    "Revenue:TournamentFees": -10,
    "Expenses:PaidOut:Repairs": 75,
    "Expenses:Promotions": 150,
    "Expenses:Promotions:Match-Play": 25,
}


def owed_and_spent(ledger):
    books = trial(ledger)
    return {name: books.get(name, 0) for name in OWED_AND_SPENT}


def figures(ledger, report, names, **scope):
    return [tuple(row[name] for name in names.split()) for row in ledger.report(report, **scope)]


@ON_BOTH
def test_a_day_at_three_cages(set_up, cli):
    ledger = set_up(ROOM)
    for rows in (SLIPS, [TABLE], COUNTS):
        ledger.book(rows)
    assert problems(ledger, day(1)) == [(day(1), None, "w2", "cash", "-20.00")]
    assert [row["day"] for row in ledger.days()] == [day(1)]
    assert owed_and_spent(ledger) == OWED_AND_SPENT
    assert figures(ledger, "master", "gross_revenue") == [(0,)]
    assert figures(ledger, "cash", "player amount due") == [("Bo", 15900, day(16))]
    assert figures(ledger, "w2g", "amount withhold") == [(6000, 1440)]
    assert figures(ledger, "instruments", "player direction cage") == [("Fay", "in", "w2")]
    assert figures(ledger, "markers", "ref outstanding days") == [("K1", 500, 0), ("O1", 250, 111)]
    assert figures(ledger, "front-money", "player balance") == [("Fay", 2600)]
    assert figures(ledger, "tournaments", "entries fees prizes balance") == [(100, 10, 250, 0)]
    assert figures(ledger, "tips", "dealer tips unrated paid") == [
        ("Dee", 20, 0, 120),
        (None, 0, 100, 0),
    ]
    assert figures(ledger, "chips", "outstanding") == [(1500 + 25 - 9900 - 120,)]
    assert ("tournament-fees", 10) in figures(ledger, "tax", "line amount", month="2026-03")

    [form] = (row for row in ledger.status() if "currency report" in row["detail"])
    assert steps_in(form["next"])[0].arguments == (form["id"],)
    assert [ledger.mark_filed(form["id"], ref="CTR-1").events > 0 for _ in "12"] == [True, False]
    assert figures(ledger, "cash", "id filed") == [(form["id"], True)]

    close(ledger, day(1))
    books = trial(ledger)
    assert (books["Expenses:OverShort:W2"], books["Assets:CageCash:W2"]) == (20, 15380)
    short = ledger.trace("Expenses:OverShort:", day=day(1))
    assert [(row["table"], row["amount"]) for row in short] == [("w2", 20)]
    assert not any(row["unposted"] for row in ledger.report("cage"))
    for row in ledger.report("trial-balance", day=day(1)):
        assert ledger.trace(row["account"], day=day(1)).totals["amount"] == row["change"], row
    for name, read in (("a.journal", by_hledger), ("a.beancount", by_beancount)):
        assert (cli("export", "--output", name).code, read(name)) == (0, books)
    assert ledger.book(SLIPS).events == 0
    assert not ledger.verify(rerule=True).differences


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_slips_and_a_close_between_them_change_no_balance(set_up, seed):
    ledger, slips = set_up(ROOM), Random(seed).sample(SLIPS, len(SLIPS))
    for number, row in enumerate(slips):
        ledger.book([row])
        if number == 8:
            close(ledger, day(1))
    assert owed_and_spent(ledger) == OWED_AND_SPENT
    ledger.reopen_day(day(1), **SIGNED)
    assert owed_and_spent(ledger) == OWED_AND_SPENT


def test_what_should_not_have_happened_is_booked_and_flagged(set_up):
    ledger = set_up(HOUSE)
    rows = [
        slip(1, "front-money-out", 30, "Fay"),
        slip(1, "returned-check", 800, "Cy", ref="K1"),
        slip(1, "marker", 50, "Cy", "13:00:00", ref="M1"),
    ]
    assert len(ledger.book(rows).notices) == 2
    flagged = {(row["kind"], row["amount"]) for row in ledger.status()}
    assert flagged >= {("impossible-balance", 30), ("pattern", 50)}
    ledger.write_off("K1", **SIGNED)
    assert (trial(ledger)["Expenses:BadDebt"], trial(ledger)["Assets:Receivables"]) == (800, 50)


@ON_BOTH
def test_a_ledger_in_use_adopts_cages_and_old_debts_from_an_open_day(set_up):
    ledger = set_up(NO_CAGE)
    ledger.book([slip(1, "cash-out", 100, "Ana")])
    close(ledger, day(1))
    before = as_json(ledger.report("trial-balance", day=day(1)))
    opens = f"opens_on = {day(2)}\n"
    with refused(ledger, "cages.vault.opens_on must be an open day"):
        set_up(f"{HOUSE}{opens}[cages.vault]\nopening_cash = 700\n")
    set_up(f"{HOUSE}{opens}[cages.vault]\nopening_cash = 700\n{opens}")
    ledger.book([OLD_MARKER, slip(2, "transfer", 200, cage="vault", to="cage")])
    ledger.book(
        [cage_count(2, 20200, 50000, markers=250, cage="cage"), cage_count(2, 500, 0, cage="vault")]
    )
    assert problems(ledger, day(2)) == []
    assert trial(ledger)["Equity:Opening"] == -(20000 + 700 + 250 + 100)
    assert as_json(ledger.report("trial-balance", day=day(1))) == before
    with refused(ledger, f"it has a count or a slip on {day(2)}"):
        set_up(f"{HOUSE}{opens}")


def test_a_forgotten_opening_is_corrected_until_its_day_is_closed(set_up):
    ledger = set_up(COUNTED_TABLE.replace("8000", "80"))
    ledger.book([{"day": day(1), "table": "BJ1", "closer": 900, "drop": 300, "jackpot": 8005}])
    assert trial(ledger)["Revenue:Win:BJ1"] == -1200
    set_up(COUNTED_TABLE + TRAY)
    books = trial(ledger)
    assert (books["Revenue:Win:BJ1"], books["Assets:Tray:BJ1"]) == (-200, 900)
    assert (books["Liabilities:Jackpot:BJ1"], books["Equity:Opening"]) == (-8005, 8000)
    assert figures(ledger, "exceptions", "kind amount", day=day(1)) == [("opening-corrected", 8920)]
    close(ledger, day(1))
    with refused(ledger, "its first day is closed"):
        set_up(COUNTED_TABLE)


def test_an_adjustment_reaches_any_cage_and_a_first_time_visitor(set_up):
    ledger = set_up(ROOM)
    paid = ledger.adjust("chips:W2", "player:Newcomer", 25, ref="A1", day=day(1), **SIGNED)
    assert "Newcomer is new to the ledger" in paid.warnings[0]
    assert trial(ledger)["Assets:CageChips:W2"] == 2975
    with refused(ledger, "the ledger has no player Nobody"):
        ledger.adjust("player:Nobody", "cage", 25, ref="A2", **SIGNED)


def test_a_kind_of_expense_can_have_its_own_account(set_up):
    ledger = set_up(f'{HOUSE}[accounts]\n"Expenses:PaidOut:Repairs" = "Expenses:6200-Upkeep"\n')
    ledger.book([slip(1, "paid-out", 5, account=name) for name in ("repairs", "Food")])
    assert trial(ledger).keys() >= {"Expenses:6200-Upkeep", "Expenses:PaidOut:Food"}
    assert ledger.trace("Expenses:6200-Upkeep").totals["amount"] == 5


def test_each_window_may_have_its_own_series_of_refs(set_up):
    first, second = (slip(1, "cash-out", 5, "Bo", ref="1", cage=name) for name in ("vault", "w2"))
    with refused(ledger := set_up(ROOM), 'set refs_unique_by = "table"'):
        ledger.book([first, second])
    set_up(ROOM.replace("[tables", 'refs_unique_by = "table"\n[tables'))
    assert [ledger.book([first, second]).slips for _ in range(2)] == [2, 0]


def test_tax_on_the_year_to_date_and_on_credit_once_it_is_paid(set_up):
    tax = '[tax]\nbrackets = [[0, 1], [1000, 10]]\nbasis = "year"\nmarkers = "collected"\n'
    ledger = set_up(HOUSE + tax)
    fees = [slip(1, "tournament-fee", 900, "Al", **SPRING), slip(1, "marker", 300, "Cy", ref="1")]
    april = {"time": "2026-04-02 12:00:00"}
    ledger.book([*fees, fees[0] | april, slip(1, "marker-payment", 100, "Cy") | april])
    lines = [dict(figures(ledger, "tax", "line amount", month=f"2026-0{n}")) for n in (3, 4)]
    assert [(one["taxable"], one["tax"]) for one in lines] == [(600, 6), (1000, 4 + 60)]


def test_front_money_follows_a_merge_and_the_past(set_up):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "front-money", 90, "Fay"), slip(2, "front-money-out", 30, "F2")])
    apart = ledger.position
    ledger.merge_players("F2", "Fay", **SIGNED)
    assert figures(ledger, "front-money", "player balance") == [("Fay", 60)]
    assert not [row for row in ledger.status() if row["kind"] == "impossible-balance"]
    assert figures(ledger, "front-money", "balance", as_of=apart) == [(-30,), (90,)]
