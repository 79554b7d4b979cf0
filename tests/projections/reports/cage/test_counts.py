"""Opening the cage, counting it, and closing its day."""

import pytest

from tests.projections.reports.cage.helpers import (
    CAGE,
    HOUSE,
    NO_CAGE,
    cage,
    cage_count,
    close,
    day,
    in_trial_balance,
    problems,
    slip,
    table_count,
    trial,
    write_csv,
)
from tests.support import SIGNED, as_json, refused

SHIFTS = HOUSE.replace("[tables", 'shifts = { day = "06:00", night = "18:00" }\n[tables')


def test_a_count_needs_an_open_cage(set_up):
    with refused(set_up(NO_CAGE), "no [cage]"):
        set_up(NO_CAGE).book([cage_count(1, 1, 1)])
    ledger = set_up(f"{HOUSE}opens_on = {day(2)}")
    with refused(ledger, f"does not open until {day(2)}"):
        ledger.book([cage_count(1, 1, 1)])
    with refused(ledger, "no shifts"):
        ledger.book([cage_count(2, 1, 1, shift="day")])


def test_an_opening_can_be_mended_until_its_day_is_closed(set_up):
    ledger = set_up(NO_CAGE)
    ledger.book([slip(number, "fill", 100, table="CD1") for number in (1, 2, 3)])
    close(ledger, day(1))
    for text, cause in [
        (HOUSE, "opens_on"),
        (f"{HOUSE}opens_on = {day(1)}", "is closed"),
        (f"{HOUSE}opens_on = 3", "cannot be '3'"),
        (f"{NO_CAGE}[cage]\nopening_cash = 1", "opening_chips is missing"),
    ]:
        with refused(ledger, cause):
            set_up(text)
    set_up(f"{HOUSE.replace('20000', '2')}opens_on = {day(2)}")
    set_up(f"{HOUSE}opens_on = '{day(3)}'")
    assert trial(ledger, day=day(2))["Assets:Cage"] == -200
    assert in_trial_balance(ledger) == {"cash": 20000, "chips": 49900, "checks": 0, "markers": 0}
    ledger.book([cage_count(3, 20000, 49900)])
    for text in (NO_CAGE, f"{HOUSE}opens_on = {day(4)}"):
        with refused(ledger, f"it has a count or a slip on {day(3)}"):
            set_up(text)
    set_up(f"{HOUSE.replace('20000', '20001')}opens_on = {day(3)}")
    assert cage(ledger, "over_short")["cash"] == -1
    close(ledger, day(3))
    with refused(ledger, "its first day is closed"):
        set_up(f"{HOUSE}opens_on = {day(3)}")


def test_a_table_called_cage_stays_a_table(set_up):
    ledger = set_up(NO_CAGE.replace("CD1", "cage"))
    ledger.book([slip(1, "fill", 100, table="cage")])
    with refused(ledger, "has a table called cage"):
        set_up(NO_CAGE + CAGE)
    assert trial(ledger)["Assets:Tray:Cage"] == 5100


def test_a_short_drop_reaches_the_cage_as_counted(set_up):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "buy-in", 300, "Ana", table="CD1")])
    assert ledger.reconcile(day(1)).not_counted == 8
    ledger.book([table_count(1, 5000, 4700, 280)])
    ledger.book([cage_count(1, 20280, 50000)])
    assert problems(ledger, day(1)) == [(day(1), None, "CD1", "drop", "-20.00")]
    assert (cage(ledger, "closing")["cash"], cage(ledger, "in_ledger")["cash"]) == (20280, 20000)
    assert cage(ledger, "unposted") == {"cash": 280, "chips": 0, "checks": 0, "markers": 0}
    close(ledger, day(1))
    assert cage(ledger, "closing") == cage(ledger, "in_ledger") == in_trial_balance(ledger)


def test_the_report_names_who_counted_and_why_markers_look_over(set_up):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "marker-payment", 50, "Ana")])
    ledger.book([cage_count(1, 20050, 50000, counted_by="Al", verified_by="Bea")])
    report = ledger.report("cage", per="day")
    assert {(row["counted_by"], row["verified_by"]) for row in report} == {("Al", "Bea")}
    assert report.totals["over_short"] == 50
    assert "Ana has paid 50.00 more than was owed" in report.notes[0]


def test_a_write_off_behind_a_count_warns(set_up):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "marker", 50, "Ana", ref=ref) for ref in ("M1", "M2")])
    ledger.book([cage_count(1, 20000, 49900, markers=100)])
    assert not ledger.write_off("M1", day=day(2), **SIGNED).warnings
    assert "already counted" in ledger.write_off("M2", day=day(1), **SIGNED).warnings[0]


def test_counts_are_duplicates_conflicts_and_reversible(set_up, tmp_path):
    ledger = set_up(SHIFTS)
    sheet = [cage_count(1, 19000, 50000, shift="Day", counted_by="Al", verified_by="Bea")]
    assert ledger.import_files(write_csv(tmp_path / "cage.csv", sheet)).counts == 1
    miscounted = ledger.position
    assert ledger.book([cage_count(1, 19000, 50000, shift="day")]).duplicates == 1
    with refused(ledger, "cash is 20000.00 here and was 19000.00"):
        ledger.book([cage_count(1, 20000, 50000, shift="day")])
    with refused(ledger, "by shift"):
        ledger.book([cage_count(1, 20000, 50000)])
    ledger.reverse(f"count/cage/{day(1)}/day", **SIGNED)
    ledger.book([cage_count(1, 20000, 50000, shift="day")])
    assert problems(ledger, day(1)) == []
    assert cage(ledger, "over_short", as_of=miscounted)["cash"] == -1000


def test_a_late_slip_goes_to_the_count_that_held_it(set_up):
    ledger = set_up(SHIFTS)
    ledger.book(
        [cage_count(1, 19900, 50000, shift="day"), cage_count(2, 19850, 50000, shift="night")]
    )
    close(ledger, day(1), day(2))
    closed = as_json(ledger.report("cage", last=day(2)))
    ledger.book([slip(1, "bank-deposit", 100), slip(1, "bank-deposit", 50, at="19:00:00")])
    ledger.book([cage_count(3, 19850, 50000)])
    assert problems(ledger, day(3)) == []
    assert "Expenses:OverShort:Cage" not in trial(ledger)
    assert as_json(ledger.report("cage", last=day(2))) == closed


def test_a_late_slip_after_the_last_count_is_still_expected(set_up):
    ledger = set_up(SHIFTS)
    ledger.book([cage_count(1, 20000, 50000, shift="day")])
    close(ledger, day(1))
    ledger.book([slip(1, "cash-out", 70, "Ana", at="18:00:00")])
    ledger.book([cage_count(2, 19930, 50070, shift="day")])
    assert problems(ledger, day(2)) == []
    close(ledger, day(2))
    assert in_trial_balance(ledger) == {"cash": 19930, "chips": 50070, "checks": 0, "markers": 0}


@pytest.mark.parametrize(("cash", "out"), [(19960, 0), (19900, 1)])
def test_a_late_count_is_held_to_all_that_is_now_known(set_up, cash, out):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "bank-deposit", 10)])
    close(ledger, day(1))
    ledger.book([slip(1, "bank-deposit", 30)])
    assert ledger.book([cage_count(1, cash, 50000)]).late_variances == out


@pytest.mark.parametrize("is_next_day_closed_first", [False, True])
def test_a_late_count_that_is_short_is_posted_once(set_up, is_next_day_closed_first):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "bank-deposit", 100)])
    ledger.book([cage_count(2, 19880, 50000)])
    close(ledger, *[day(1), day(2)][: 1 + is_next_day_closed_first])
    closed = [as_json(ledger.report("cage", day=day(1), per=per)) for per in (None, "day")]
    ledger.book([cage_count(1, 19880, 50000, counted_by="Al")])

    [row] = (row for row in ledger.status(last=day(2)) if row["amount"] == -20)
    assert (row["kind"], row["day"]) == ("late-variance", day(1))
    assert "accept it; it goes to over/short by itself" in row["detail"]
    close(ledger, day(2))  # which accepts the row, as it advises
    assert trial(ledger)["Expenses:OverShort:Cage"] == 20
    assert in_trial_balance(ledger)["cash"] == 19880

    ledger.book([slip(1, "bank-deposit", 20)])  # the slip that explains it
    assert "Expenses:OverShort:Cage" not in trial(ledger)
    assert [as_json(ledger.report("cage", day=day(1), per=per)) for per in (None, "day")] == closed
    ledger.reopen_day(day(1), **SIGNED)
    assert (problems(ledger, day(1), day(2)), in_trial_balance(ledger)["cash"]) == ([], 19880)


@pytest.mark.parametrize("days_closed", [1, 2])
def test_a_late_drop_that_is_short_is_the_tables_shortage_and_not_the_cages(set_up, days_closed):
    def shortages():
        return {name: cents for name, cents in trial(ledger).items() if "OverShort" in name}

    ledger = set_up(HOUSE)
    ledger.book([slip(1, "buy-in", 100, table="CD1", player="Al")])
    ledger.book([slip(1, "buy-in", 30, table="CD1", player="Bo", ref="B2")])
    ledger.book([cage_count(2, 20100, 50000)])
    close(ledger, *[day(1), day(2)][:days_closed])
    ledger.book([{"day": day(1), "table": "CD1", "drop": 100}])
    close(ledger, day(2))
    assert (shortages(), in_trial_balance(ledger)["cash"]) == (
        {"Expenses:OverShort:CD1": 30},
        20100,
    )

    ledger.reopen_day(day(2), **SIGNED)
    assert (shortages(), in_trial_balance(ledger)["cash"]) == (
        {"Expenses:OverShort:CD1": 30},
        20100,
    )
    ledger.reverse("buy-in/B2", **SIGNED)  # which explains it
    assert (shortages(), in_trial_balance(ledger)["cash"]) == ({}, 20100)
    ledger.book([slip(1, "buy-in", 5, table="CD1", player="Cy")])
    ledger.reopen_day(day(1), **SIGNED)
    assert shortages() == {}
    close(ledger, day(1), day(2))
    assert (shortages(), in_trial_balance(ledger)["cash"]) == ({"Expenses:OverShort:CD1": 5}, 20100)
    assert ledger.verify().notices == ()


def test_cash_that_turns_up_clears_the_shortage(set_up):
    ledger = set_up(HOUSE)
    ledger.book([cage_count(1, 19900, 50000), cage_count(2, 20000, 50000)])
    close(ledger, day(1))
    ledger.adjust("over-short:cage", "cash:cage", 100, ref="A1", day=day(2), **SIGNED)
    assert problems(ledger, day(2)) == []
    assert not [name for name in trial(ledger) if name.startswith("Expenses")]


@pytest.mark.parametrize("caged", [True, False])
def test_nightly_files_the_cage_only_where_there_is_one(set_up, cli, tmp_path, caged):
    set_up(HOUSE if caged else NO_CAGE)
    (tmp_path / "in").mkdir()
    write_csv(tmp_path / "in" / "slips.csv", [slip(1, "marker", 5, "Ana", ref="1")])
    ran = cli("nightly", "--inbox", "in", "--reports", "out", "--settle", "0")
    assert ("missing counts" in ran.out) == caged, ran
    filed = {path.stem for path in (tmp_path / "out" / day(1)).iterdir()}
    assert ("cage" in filed, "markers" in filed) == (caged, True)
