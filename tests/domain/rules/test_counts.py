"""Each count against the books."""

from domain.rules.counts import PlaceShift, TableFacts, TableShift, running_checks, table_checks
from tests.domain.rules.tables import LOGGED, POKER, line


def checks(*shifts, tray=10000):
    """Each shift is its line, and what the books moved."""
    nothing = {"tray": 0, "drop": 0, "fees": 0, "jackpot": 0}
    parts = [TableShift(day, nothing | moved) for day, moved in shifts]
    return table_checks(TableFacts(shifts[0][0].table, tray, None, parts))


def statuses(found):
    return {check.name: check.status for check in found}


def test_a_drop_keyed_with_a_zero_too_many_is_not_called_ok():
    found = checks((line(opener=10000, closer=8000, drop=30000), {"tray": -2000, "drop": 30000}))
    assert statuses(found) == {"opener": "ok", "tray": "unchecked", "drop": "unchecked"}
    assert not any(check.needs_review(0) for check in found)


def test_the_same_counts_agree_where_hands_are_logged():
    day = line(LOGGED, opener=10000, closer=8000, drop=3000)
    assert set(statuses(checks((day, {"tray": -2000, "drop": 3000}))).values()) == {"ok"}


def test_a_tray_that_only_sells_chips_is_checked_with_no_log():
    day = line(POKER, opener=10000, closer=9500, drop=450, fees=80)
    found = statuses(checks((day, {"tray": -450, "drop": 450, "fees": 80})))
    assert (found["tray"], found["fees"]) == ("short", "unchecked")


def test_a_counted_tables_drop_can_still_be_short_of_its_logged_buy_ins():
    day = line(opener=10000, closer=10000, drop=5300)
    assert statuses(checks((day, {"drop": 5400})))["drop"] == "short"


def test_a_closer_is_not_out_while_the_drop_is_awaited():
    found = statuses(checks((line(opener=10000, closer=7900), {})))
    assert (found["tray"], found["drop"]) == ("unchecked", "not-counted")


def test_a_shortage_shows_in_one_shift_only():
    day = line(LOGGED, "day", opener=10000, closer=9900, drop=0)
    swing = line(LOGGED, "swing", opener=9900, closer=9900, drop=0)
    found = checks((day, {}), (swing, {}))
    assert [(one.shift, one.name, one.variance) for one in found if one.variance] == [
        ("day", "tray", -100)
    ]


def test_a_place_runs_on_through_a_shift_with_no_count():
    shifts = [PlaceShift("a", 10, 105), PlaceShift("b", 20, None), PlaceShift("c", 1, 126)]
    found = running_checks("Big", "jackpot", 100, shifts)
    assert [(check.expected, check.variance) for check in found] == [
        (110, -5),
        (125, None),
        (126, 0),
    ]


def test_a_missing_fill_slip_puts_the_sheets_own_figures_out_and_no_chips():
    day = line(opener=10000, closer=9500, drop=3000, fills=2000, credits=0, win=500)
    found = checks((day, {"tray": -500, "drop": 3000}))
    out = {check.name: check.variance for check in found if check.needs_review(0)}
    assert out == {"fills": 2000, "win": -2000}
    assert {check.over_short for check in found} == {0}


def test_a_sheets_win_that_cannot_be_worked_out_is_unchecked():
    assert statuses(checks((line(opener=10000, closer=9500, win=500), {})))["win"] == "unchecked"


def test_a_poker_sheets_win_is_its_fees():
    def status(win):
        day = line(POKER, opener=10000, closer=10000, drop=0, fees=80, win=win)
        return statuses(checks((day, {"fees": 80})))["win"]

    assert (status(80), status(90)) == ("ok", "over")
