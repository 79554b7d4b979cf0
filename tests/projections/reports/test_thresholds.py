"""Each threshold just under, at and just over its figure."""

from tests.projections.reports.casino import HOUSE, columns, count, dynamite, paid, walkover
from tests.support import ON_BOTH, SIGNED, hand, sign_off, slip

NOON = "2026-03-01 12:00"


def cash(player, amount, action="buy-in", time=NOON, ref=""):
    return slip(time, action, amount, "CD1" if action == "buy-in" else "", player, ref)


def test_cash_adds_up_for_one_person_direction_and_gaming_day(room):
    room.book(
        [
            *(cash("Both", "2000"), cash("Both", "2000", "cash-out")),
            *(cash("Night", "6000"), cash("night", "4000.01", time="2026-03-02 05:59:59")),
            *(cash("Split", "2000"), cash("Split", "2000", time="2026-03-02 06:00:00")),
            *(cash("anon:1", "2500"), cash("anon:1", "2500"), cash("anon:2", "9000")),
            *(cash("anon:2", "10000.01"), cash("Undone", "20000", ref="U1")),
        ]
    )
    room.reverse("buy-in/u1", **SIGNED)
    assert sorted(columns(room.report("cash"), "player amount slips needs")) == [
        ("Night", "10000.01", 2, "currency-report"),
        ("anon:2", "10000.01", 1, "currency-report"),
        ("anon:2", "9000.00", 1, "log"),
    ]


@ON_BOTH
def test_late_cash_joins_its_own_gaming_day(room):
    room.book([cash("P1", "6000")])
    sign_off(room, "2026-03-01")
    room.book([cash("P1", "5000", time="2026-03-01 23:00")])
    assert columns(room.report("cash", day="2026-03-01"), "amount needs") == [
        ("11000.00", "currency-report")
    ]
    assert not room.report("cash", day="2026-03-02").rows


def book_payouts(room, day, amounts, bet=1):
    for n, amount in enumerate(amounts):
        room.book(paid(n + 1, f"{day} 12:{n:02}", amount, bet=bet))


def test_jackpot_record_threshold(room):
    book_payouts(room, "2026-03-01", ("599.99", "600.00", "600.01"))
    assert columns(room.report("jackpot-payouts"), "amount") == [("600.00",), ("600.01",)]


def test_w2g_goes_by_the_calendar_year_of_the_payment(room):
    room.book(paid(1, "2025-12-31 23:00:00", "700"))
    room.book(paid(2, "2025-12-31 23:59:58", "800"))  # paid three seconds later
    room.book(paid(3, "2026-01-01 01:00:00", "900"))  # still gaming day 2025-12-31
    assert columns(room.report("w2g", day="2025-12-31"), "amount") == [("700.00",)]


def test_the_dealer_and_void_hands_are_on_no_worklist(room):
    script = "jackpot-bet P1 1; ante P1 5; payout P1 0; jackpot-payout {} 5000; {}"
    room.book(hand("DY1", 1, NOON, script.format("dealer", "end")))
    room.book(hand("DY1", 2, "2026-03-01 13:00", script.format("P1", "void")))
    assert not room.report("w2g").rows
    assert not room.report("jackpot-payouts").rows


def test_the_house_sets_its_own_thresholds(set_up):
    controls = "currency_report = 50\ncash_log = 20\njackpot_record = 702\nw2g_minimum = 701"
    room = set_up(f"{HOUSE}\n[controls]\n{controls}")
    room.book([cash("P1", "20"), cash("P2", "50.01"), *dynamite(1, NOON, "anon:1")])
    assert columns(room.report("cash"), "needs") == [("log",), ("currency-report",)]
    assert columns(room.report("w2g"), "player amount wager") == [("anon:1", "701.00", "1.00")]
    assert not room.report("jackpot-payouts").rows


def month_of(room, month, fees, drop="10000"):
    """A month in which CD1 takes these fees."""
    script = f"ante P3 5; fee P3 {fees}; ante P4 5; payout P3 10; end"
    room.book(
        [cash("P3", drop, time=f"{month}-05 12:00"), *hand("CD1", 1, f"{month}-05 13:00", script)]
    )


def alert(room, day, per="table"):
    return columns(room.report("revenue", day=day, per=per), "base_hold alert")[0]


def test_hold_alert_against_a_set_base(set_up):
    room = set_up(f"{HOUSE}\n[controls.base_hold]\ncd1 = 10\nchina-dragon = 50")
    fees = ("699.99", "700.00", "700.01", "1299.99", "1300.00", "1300.01")
    for number, fee in enumerate(fees, 1):
        month_of(room, f"2026-{number:02}", fee)
    alerts = [alert(room, f"2026-{number:02}-20") for number in range(1, 7)]
    assert alerts == [("10.00", each) for each in (True, False, False, False, False, True)]
    assert alert(room, "2026-02-20", "game") == ("50.00", True)
    notes = room.report("revenue", day="2026-06-20").notes
    assert "Hold alert: CD1 holds 13.00% this month, against a base of 10.00%." in notes


def test_hold_alert_against_the_year_before(room):
    for month, fees in {"2025-02": 9000, "2025-03": 500, "2026-02": 1500, "2026-03": 1301}.items():
        month_of(room, month, fees)
    assert alert(room, "2025-02-28") == (None, None)
    assert alert(room, "2026-03-31") == ("47.50", True)  # 9,500 of 20,000 in 2025
    alerts = [note for note in room.report("revenue", day="2026-03-31").notes if "alert" in note]
    assert alerts == ["Hold alert: CD1 holds 13.01% this month, against a base of 47.50%."]
    names = "revenue month_revenue month_hold year_revenue year_hold"
    assert columns(room.report("revenue", day="2026-03-06"), names)[0] == (
        *("0.00", "1301.00", "13.01", "2801.00", "14.00"),
    )


def test_a_closed_day_keeps_the_base_that_it_was_signed_under(set_up):
    room = set_up(f"{HOUSE}\n[controls.base_hold]\nchina-dragon = 1")
    room.book([cash("P3", "100"), *walkover(1, NOON)])
    room.book([count("2026-03-01", "CD1", 2000, 1900, 100, 1)])
    sign_off(room, "2026-03-01")
    set_up(f"{HOUSE}\n[controls.base_hold]\nchina-dragon = 9")
    assert alert(room, "2026-03-01") == ("1.00", False)
    assert alert(room, "2026-03-02") == ("9.00", True)
