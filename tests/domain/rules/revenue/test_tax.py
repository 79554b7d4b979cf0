"""What a month is taxed on, by the [tax] settings."""

from domain.house.casino import Casino
from domain.house.dating import SettingChange
from domain.house.house import House
from domain.house.tax import Tax
from domain.rules.credit import Debt, DebtMove
from domain.rules.revenue.tax import months_taxed_with, tax_for_month, taxable_in


def house(*changes, **tax):
    dated = (SettingChange(("tax", "markers"), day, value) for day, value in changes)
    return House(Casino(timezone="UTC", tax=Tax(**tax)), {}, setting_changes=tuple(dated))


def debt(day, cents, paid=0, written_off=0, kind="marker"):
    return Debt(DebtMove(1, "e", kind, "Cy", "cy", "1", day, day, "", cents), paid, written_off)


START = [debt("2026-02-10", 500)]
END = [debt("2026-02-10", 500, paid=200), debt("2026-03-10", 900, paid=100, written_off=50)]


def march(given, start=START, end=END):
    taxable = taxable_in(given, "2026-03", 10_000, 30, start, end)
    return taxable.unpaid_markers, taxable.markers_collected, taxable.total


def test_by_default_markers_are_shown_and_taxed_as_issued():
    assert march(house()) == (800, 0, 10_030)


def test_collected_credit_is_taxed_once_it_is_paid():
    assert march(house(markers="collected")) == (800, 200, 10_030 - 800 + 200)


def test_a_change_of_setting_taxes_each_marker_once():
    adopted = house(("0001-01-01", "issued"), ("2026-03-01", "collected"))
    dropped = house(("0001-01-01", "collected"), ("2026-03-01", "issued"))
    assert (march(adopted), march(dropped)) == ((800, 0, 9_230), (800, 200, 10_230))


def test_older_debts_and_returned_checks_put_no_tax_off():
    end = [
        debt("2026-03-01", 700, paid=40, kind="opening-marker"),
        debt("2026-03-02", 60, kind="returned-check"),
    ]
    assert march(house(markers="collected"), [], end) == (0, 40, 10_070)


def test_by_the_year_the_brackets_run_on_from_january():
    assert months_taxed_with(house(), "2026-03") == []
    assert months_taxed_with(house(basis="year"), "2026-03") == ["2026-01", "2026-02"]
    brackets = [[0, 10_000], [1000_00, 100_000]]  # 1%, and 10% above 1,000.00
    assert tax_for_month(300_00, 900_00, brackets) == 1_00 + 20_00
