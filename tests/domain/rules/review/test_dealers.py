"""What counts as a dealer's mistake, and what it cost."""

from domain.rules.counts import Check
from domain.rules.review.dealers import HandsDealt, Mistake, dealer_records, shift_variances


def test_costs_are_kept_apart_and_a_gap_is_nobodys_mistake():
    dealt = [HandsDealt("Kim", "live", 5), HandsDealt(" KIM ", "void", 1)]
    found = [
        ("wrong-payout", "P1", 1300),
        ("wrong-payout", "P2", -1000),
        ("wrong-fee", "P2", -30),
        ("wrong-jackpot-payout", "dealer", 500),
        ("hand-gap", None, 0),
    ]
    records, overpaid = dealer_records(
        dealt, [Mistake("kim", "hand/1", "dynamite", *each) for each in found]
    )
    [kim] = records.values()
    assert (kim.name, kim.hands, kim.voids, kim.mistakes) == ("Kim", 5, 1, 4)
    assert (kim.overpaid, kim.underpaid, kim.uncollected) == (1300, 1000, 30)
    assert [(each.player, each.cents) for each in overpaid] == [("P1", 1300)]


def test_dealers_answer_for_their_shifts_net_variance_but_not_for_its_opener():
    checks = [
        Check("DY1", "opener", 100, 90, "day"),
        Check("DY1", "tray", 100, 70, "day"),
        Check("DY1", "drop", 100, 110, "day"),
        Check("DY1", "fills", 0, 500, "day"),  # a figure on the sheet, and no chips
        Check("DY1", "tray", 100, None, "night"),
    ]
    assert shift_variances(checks) == {("DY1", "day"): -20}
