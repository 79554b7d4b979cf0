"""What openings and slips mean in the general ledger."""

from collections import Counter

import pytest

from domain import events as ev
from domain.accounting.general_ledger import debits
from domain.accounting.holdings import into_holdings
from domain.entries.actions import ACTIONS, slip_kinds
from domain.events.action import tenders_of


def general_ledger(*events, table=None):
    net = Counter()
    for move in ev.transfers_of(events, table):
        for account, moved in ((move.source, -move.cents), (move.target, move.cents)):
            kept = into_holdings("players" if "player:" in account else account, move.flow, moved)
            for holding, cents in kept:
                for name, _, debit in debits(holding, move.flow, cents):
                    net[name] += debit
    return {name: cents for name, cents in net.items() if cents}


def total(books, root):
    return sum(cents for name, cents in books.items() if name.startswith(root))


def test_the_houses_chips_are_no_asset_and_a_jackpot_is_owed():
    boxes = {"has_fee_box": False, "has_jackpot": True}
    table = ev.TableOpened(game="g", **boxes, opening_tray=10, opening_jackpot=43, rules={})
    books = general_ledger(ev.CageOpened(cash=200, chips=500), table, table="T")
    assert [total(books, root) for root in ("Assets", "Liab", "Equity")] == [200, -43, -157]


def test_chips_that_were_out_when_the_ledger_began_are_owed():
    books = general_ledger(ev.NamedCageOpened(cash=0, chips=0, cage="cage", outstanding=9))
    assert books == {"Liabilities:OtherChips": -9, "Equity:Opening": 9}


def test_chips_that_go_missing_are_an_expense_and_may_yet_be_cashed():
    books = general_ledger(ev.OverShortPosted(account="tray:T", amount=-20))
    assert total(books, "Assets") == 0
    assert (books["Expenses:OverShort"], books["Liabilities:OtherChips"]) == (20, -20)


def slip(event, tender):
    cells = {"at": "", "player": "Ana", "amount": 7, "tender": tender, "cage": "vault"}
    cells |= {"to": "cage", "account": "Food", "tournament": "Spring"}
    return event(**{name: cells[name] for name in event.__struct_fields__ if name in cells})


CASH, BANK, OUT = "Assets:CageCash", "Assets:Bank", "Liabilities:Players"


@pytest.mark.parametrize(
    ("event", "tender", "debit", "credit"),
    [
        (ev.FrontMoneyDeposited, "wire", BANK, "Liabilities:FrontMoney"),
        (ev.FrontMoneyDeposited, "chips", OUT, "Liabilities:FrontMoney"),
        (ev.FrontMoneyWithdrawn, "check", "Liabilities:FrontMoney", BANK),
        (ev.CheckCashed, "cash", "Assets:CageChecks", CASH),
        (ev.CheckReturned, "check", "Assets:ReturnedChecks", BANK),
        (ev.PromotionPaid, "chips", "Expenses:Promotions", OUT),
        (ev.ExpensePaid, "cash", "Expenses:PaidOut", CASH),
        (ev.TournamentEntered, "check", "Assets:CageChecks", "Liabilities:PrizePools"),
        (ev.TournamentFeePaid, "cash", CASH, "Revenue:TournamentFees"),
        (ev.PrizePaid, "check", "Liabilities:PrizePools", BANK),
        (ev.MarkerBroughtForward, "chips", "Assets:Receivables", "Equity:Opening"),
        (ev.FrontMoneyBroughtForward, "cash", "Equity:Opening", "Liabilities:FrontMoney"),
        (ev.MarkerIssuedAtNamedCage, "cash", "Assets:Receivables", CASH),
        (ev.JackpotPaidAtCage, "cash", "Liabilities:Jackpot", CASH),
        (ev.ChipsCashed, "cash", OUT, CASH),
    ],
)
def test_what_each_slip_debits_and_credits(event, tender, debit, credit):
    books = general_ledger(slip(event, tender))
    assert books.pop("Assets:CageChips", 0) + books.pop("Assets:HouseChips", 0) == 0
    assert books == {debit: 7, credit: -7}


def test_every_slip_balances_and_neither_makes_nor_loses_chips():
    for action in (ACTIONS[kind] for kind in slip_kinds()):
        for event in action.events:
            for tender in tenders_of(event):
                books = general_ledger(slip(event, tender))
                assert (sum(books.values()), books.get("Liabilities:OtherChips")) == (0, None)
