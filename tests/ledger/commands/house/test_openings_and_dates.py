"""Openings that are mended or met by a late slip, and dates that `setup` cannot use."""

import pytest

from ledger import Ledger
from tests.support import ON_BOTH, SIGNED, refused, sign_off

CASINO = '[casino]\ntimezone = "UTC"\n'
BLACKJACK = '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\nopening_tray = 1000\n'
CAGE = "[cage]\nopening_cash = 5000\nopening_chips = 9000\nopens_on = 2026-03-02\n"
LATER = "2090-01-01"


@pytest.fixture
def set_up(target, tmp_path):
    with Ledger(target, by="Ana") as ledger:

        def apply(text, **dates):
            (tmp_path / "house.toml").write_text(text)
            ledger.setup(tmp_path / "house.toml", **SIGNED, **dates)
            return ledger

        yield apply


def debits(ledger):
    report = ledger.report("trial-balance")
    return {row["account"]: (row["debit"] or 0) - (row["credit"] or 0) for row in report}


@pytest.mark.parametrize("is_opening_closed", [False, True])
@pytest.mark.parametrize(
    ("slip", "changes"),
    [
        ({"action": "fill", "table": "BJ1"}, {"Revenue:Win:BJ1": 100, "Liabilities:Players": -100}),
        (
            {"action": "cash-out", "player": "Bo"},
            {"Equity:Opening": -100, "Liabilities:Players": 100},
        ),
    ],
)
def test_late_chips_from_before_the_cage_opened_are_neither_lost_nor_found(
    set_up, slip, changes, is_opening_closed
):
    ledger = set_up(CASINO + BLACKJACK)
    ledger.book([{"day": "2026-03-01", "table": "BJ1", "opener": 1000, "closer": 1000, "drop": 0}])
    sign_off(ledger, "2026-03-01")
    set_up(CASINO + BLACKJACK + CAGE)
    if is_opening_closed:
        ledger.book([{"day": "2026-03-02", "cash": 5000, "chips": 9000}])
        sign_off(ledger, "2026-03-02")
    before = debits(ledger)
    ledger.book([{"time": "2026-03-01 20:00", "amount": 100, "ref": "1", **slip}])
    after = debits(ledger)
    moved = {name: after.get(name, 0) - before.get(name, 0) for name in {*before, *after}}
    assert {name: amount for name, amount in moved.items() if amount} == changes
    ledger.verify()


def dynamite(opening, *, in_fund, fund_opening=1000):
    table = f'[tables.DY1]\ngame = "dynamite"\nante = 5\nopening_jackpot = {opening}\n'
    return CASINO + table + f'fund = "Big"\n[funds.Big]\nopening = {fund_opening}\n' * in_fund


@pytest.mark.parametrize("joins", ["at first", "with the correction", "on a later day"])
@ON_BOTH
def test_the_openings_of_a_fund_and_its_table_can_be_corrected(set_up, joins):
    set_up(dynamite(300, in_fund=joins == "at first"))
    if joins == "on a later day":
        set_up(dynamite(300, in_fund=True), applies_from="2026-03-02")
    ledger = set_up(dynamite(30, in_fund=True, fund_opening=100))
    owed = {name: amount for name, amount in debits(ledger).items() if "Jackpot" in name and amount}
    assert owed == {"Liabilities:Jackpot:Big": -130}
    position = ledger.position
    assert set_up(dynamite(30, in_fund=True, fund_opening=100)).position == position
    ledger.verify()


def test_new_chip_values_wait_for_their_day(set_up):
    set_up(CASINO + "[chips]\nblack = 100\n")
    ledger = set_up(CASINO + "[chips]\nblack = 500\n", applies_from=LATER)
    with ledger._session.books() as books:
        values = [books.house.casino_on(day).chips for day in ("2089-12-31", LATER)]
    assert values == [{"black": 100_00}, {"black": 500_00}]


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        (BLACKJACK, "nothing that has changed can start from"),
        (CAGE, "nothing that has changed can start from"),
        ("[funds.Big]\nopening = 5\n", "nothing that has changed can start from"),
        ('date_order = "dmy"\n[controls]\ncash_log = 1\n', "casino.date_order changes at once"),
    ],
)
def test_a_date_that_would_be_ignored_is_refused(set_up, added, cause):
    with refused(set_up(CASINO), cause):
        set_up(CASINO + added, applies_from=LATER)
