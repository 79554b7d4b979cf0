"""What a close did not sign for."""

from domain.accounting.accounts import net_by_account
from domain.events import transfers_of
from domain.rules.counts import Check
from domain.rules.late_counts import ReachedDay, late_boxes, late_over_short, late_variances_of
from tests.domain.rules.tables import DAY, shift


def found(signed, restated, late=(), changed=(), threshold=0):
    closed = ReachedDay(DAY, signed, restated, {("A", None): set(late)}, set(changed), threshold)
    return [
        (one.check.name, one.check.variance, one.is_late_count, one.needs_adjustment)
        for one in late_variances_of(closed)
    ]


def test_every_cell_of_a_late_sheet_is_judged():
    now = [Check("A", name, 100, 90) for name in ("opener", "tray", "jackpot", "drop")]
    assert found([], now, late=["opener", "closer", "jackpot", "drop"]) == [
        ("opener", -10, True, False),
        ("tray", -10, True, False),
        ("jackpot", -10, True, False),
        ("drop", -10, True, False),
    ]
    assert found([], now, late=["opener", "closer", "jackpot", "drop"], threshold=10) == []


def test_what_the_close_signed_for_is_not_listed_again():
    short = [Check("A", "tray", 100, 90)]
    assert found(short, short, late=["opener"], changed=["tray:A"]) == []


def test_a_late_fill_puts_a_signed_tray_and_the_sheets_fills_out():
    signed = [Check("A", "tray", 100, 100), Check("A", "fills", 0, 0)]
    now = [Check("A", "tray", 150, 100), Check("A", "fills", 50, 0)]
    assert found(signed, now, changed=["tray:A"]) == [
        ("tray", -50, False, False),
        ("fills", -50, False, False),
    ]


def test_a_late_fill_that_explains_an_overage_leaves_nothing():
    signed, now = [Check("A", "tray", 100, 150)], [Check("A", "tray", 150, 150)]
    assert found(signed, now, changed=["tray:A"]) == []


def test_a_late_shortage_leaves_the_tray_for_over_short():
    event = late_over_short("tray:A", shift("swing"), by_count=8500, by_books=9000)
    assert net_by_account(transfers_of([event], "A")) == {"tray:A": -500, "over-short:A": 500}
    assert late_over_short("tray:A", shift(), by_count=9000, by_books=9000) is None


def test_a_late_box_that_is_short_comes_out_of_the_cage_once():
    boxes = [Check("A", "drop", 100, 90), Check("A", "fees", 5, 4)]  # the fees were signed for
    closed = ReachedDay(DAY, boxes[1:], boxes, {("A", None): {"drop"}}, set(), 0)
    events = late_boxes(closed, "A", [])
    net = net_by_account(transfers_of(events, "A"))
    assert net == {"drop-box:A": 0, "cage": -10, "over-short:A": 10}
    assert late_boxes(closed, "A", events) == []

    old = closed._replace(is_from_earlier_release=True)
    assert late_boxes(old, "A", []) == []
    assert [one.needs_adjustment for one in late_variances_of(old)] == [True]
