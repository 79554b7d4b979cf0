"""The group's reports equal each ledger's own, however the ledger came to be and was exported."""

from decimal import Decimal

import pytest

from ledger import Group, Ledger
from tests.ledger.histories import histories
from tests.ledger.warehouse.agreeing import assert_holds_the_log, assert_reports_agree, periods_of
from tests.ledger.warehouse.casinos import PERIODS, two_casinos_in
from tests.releases.frozen import RELEASES
from tests.support import ON_BOTH, SIGNED, sign_off, slip


@pytest.mark.parametrize(("kind", "seed"), histories(40))
def test_after_late_entries_reopenings_and_merges(tmp_path, kind, seed):
    history = kind(str(tmp_path / "pitledger.db"), tmp_path, seed)
    with history.ledger as ledger, Group(tmp_path / "group") as group:
        for number, _ in enumerate(history.steps()):
            if number % 7 == 1:
                ledger.warehouse(tmp_path / "group", "North")
        ledger.warehouse(tmp_path / "group", "North")
        assert_reports_agree(group, {"North": ledger}, periods_of(history.days))
        assert_holds_the_log(group, ledger)


@ON_BOTH
def test_a_change_to_an_earlier_month_is_carried_over(example, tmp_path):
    periods = [{"month": "2026-03"}, {"first": "2026-04-01", "last": "2026-05-09"}]

    def export_and_compare():
        example.warehouse(tmp_path, "North")
        assert_reports_agree(group, {"North": example}, periods)

    with Group(tmp_path) as group:
        example.book([slip("2026-04-02 20:00", "fill", "500", "CD1", ref="801")])
        example.warehouse(tmp_path, "North")
        sign_off(example, "2026-04-02")
        example.book([slip("2026-03-01 21:00", "fill", "100", "CD1", ref="802")])
        export_and_compare()
        example.reopen_day("2026-03-01", **SIGNED)
        export_and_compare()
        assert_holds_the_log(group, example)


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_a_ledger_of_an_earlier_format_is_exported_and_left_as_it_was(release, tmp_path):
    (path := tmp_path / "old.db").write_bytes(stored := release.unpacked("ledger.db"))
    with Ledger(path) as ledger:
        ledger.warehouse(tmp_path, "Old")
    assert path.read_bytes() == stored
    with Ledger(path) as ledger, Group(tmp_path) as group:
        ledger.rebuild()
        assert ledger.warehouse(tmp_path, "Old").events == 0
        assert_reports_agree(group, {"Old": ledger}, [{}, {"day": ledger.days().rows[-2]["day"]}])
        assert_holds_the_log(group, ledger)


@pytest.fixture(scope="module")
def two_casinos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    with two_casinos_in(folder) as ledgers, Group(folder) as group:
        yield group, ledgers


def test_each_casino_keeps_its_own_rows_funds_and_account_codes(two_casinos):
    group, ledgers = two_casinos
    assert_reports_agree(group, ledgers, PERIODS)
    assert {row["code"] for row in group.report("trial-balance")} == {None, "4010"}


@pytest.mark.parametrize("name", ["revenue", "jackpots"])
def test_totals_add_the_casinos_up(two_casinos, name):
    group, ledgers = two_casinos
    whole = group.report(name, day="2026-03-01")
    by_property = group.report(name, total="property", day="2026-03-01")
    [total] = group.report(name, total="group", day="2026-03-01")
    assert [row["property"] for row in by_property] == [*ledgers]
    assert by_property.totals == whole.totals
    assert {field: total[field] for field in whole.totals} == whole.totals


def test_the_groups_trial_balance_balances(two_casinos):
    group, ledgers = two_casinos
    total = group.report("trial-balance", total="group")
    fees = sum(ledger.balances("tables").totals["fees"] for ledger in ledgers.values())
    assert total.totals["debit"] == total.totals["credit"] > Decimal(0)
    assert {row["account"]: row["credit"] for row in total}["Revenue:Fees"] == fees > 0
