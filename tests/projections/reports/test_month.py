"""A clerk's month, with every amount worked out by hand."""

from decimal import Decimal

from tests.projections.reports.casino import columns, count, dynamite, lost, walkover
from tests.support import ON_BOTH, SIGNED, as_json, sign_off, slip

REPORTS = [
    *((name, {}) for name in ("master", "revenue", "jackpots", "trial-balance", "journal")),
    *((name, {}) for name in ("exceptions", "cash", "w2g", "jackpot-payouts")),
    ("revenue", {"per": "game"}),
    *(("statement", each) for each in ({"player": "P1"}, {"table": "DY1"}, {"jackpot": "DY1"})),
]
MARCH = {"first": "2026-03-01", "last": "2026-03-31"}


class Clerk:
    """Closes days, and remembers what every report said of them."""

    def __init__(self, ledger):
        self.ledger = ledger
        self.signed = {}

    def figures(self, day):
        """Without the later postings that the exception report lists beside a closed day."""
        return [
            [
                row
                for row in as_json(self.ledger.report(name, **options, **scope))
                if name != "exceptions" or row["day"] <= day
            ]
            for name, options in REPORTS
            for scope in ({"day": day}, {"last": day})
        ]

    def close(self, day, **details):
        sign_off(self.ledger, day, **details)
        self.signed[day] = self.figures(day)


def play_the_month(room):
    clerk = Clerk(room)
    first = [
        slip("2026-03-01 19:00", "buy-in", "200", "DY1", "P1", "B1"),
        slip("2026-03-01 19:01", "buy-in", "100", "DY1", "P2", "B2"),
        *(*lost(1, "2026-03-01 20:00"), *lost(2, "2026-03-01 20:05")),
        *(*dynamite(4, "2026-03-01 20:15"), *walkover(1, "2026-03-01 21:00")),
    ]
    room.book([*first, slip("2026-03-01 19:02", "buy-in", "1000", "CD1", "P3", "B3")])
    room.book(lost(3, "2026-03-01 20:10"))  # the late file: the award of 703 becomes 704
    room.reverse("buy-in/b3", reason="mistyped", approved_by="Lee")
    room.book([slip("2026-03-01 19:02", "buy-in", "100", "CD1", "P3", "B3")])
    room.book([count("2026-03-01", "DY1", 5000, 4660, 300, jackpot=0)])
    room.book([count("2026-03-01", "CD1", 2000, 1900, 100, fees=1)])
    clerk.close("2026-03-01")

    # A buy-in of 400 has no slip yet, and the tray is 20 short besides.
    room.book([slip("2026-03-10 18:00", "fill", "500", "DY1", ref="F-0011")])
    room.book(lost(1, "2026-03-10 20:00"))
    room.book([count("2026-03-10", "DY1", 4660, 4745, 400, jackpot=1)])
    clerk.close("2026-03-10", reason="recounted")

    room.reverse_hand("DY1", 2, "2026-03-01", **SIGNED)  # the award goes back to 703
    room.book([slip("2026-03-10 21:00", "buy-in", "400", "DY1", "P2", "B4")])
    room.book(first)  # the first export, sent again
    room.book(
        [
            slip("2026-03-11 18:00", "fill", "100", "DY1", ref="F-0013"),
            slip("2026-03-11 19:00", "buy-in", "50", "DY1", "P1", "B5"),
            *lost(1, "2026-03-11 20:00"),
        ]
    )
    room.book([count("2026-03-11", "DY1", 4745, 4800, 50, jackpot=2)])
    clerk.close("2026-03-11")

    room.book([slip("2026-03-31 20:00", "tip", "5", "CD1", "P3", "T1")])
    room.book([slip("2026-03-31 21:00", "cash-out", "900", "", "P1", "C1")])
    room.book([count("2026-03-31", "CD1", 1900, 1900, 0, fees=0)])
    clerk.close("2026-03-31")
    return clerk


@ON_BOTH
def test_the_month(room):
    """One test, because the month is played once; each check below names what it holds."""
    clerk = play_the_month(room)
    check_master(room)
    check_nothing_counts_twice(room)
    check_trial_balance(room)
    check_jackpot(room)
    check_exceptions(room)

    # April's corrections reach back into March, and move none of it.
    room.reverse_hand("DY1", 4, "2026-03-01", **SIGNED)
    room.book([slip("2026-03-11 07:00", "fill", "10", "DY1", ref="F-0012")])
    room.adjust("cage", "jackpot:DY1", 25, ref="A1", day="2026-03-10", **SIGNED)
    assert columns(room.report("jackpot-payouts", day="2026-04-01"), "amount was status") == [
        ("0.00", "703.00", "reversed")
    ]
    for day, signed in clerk.signed.items():
        for number, rows in enumerate(clerk.figures(day)):
            assert rows == signed[number], (day, REPORTS[number // 2])


def check_master(room):
    names = "day table opener fills closer drop counted_win win over_short fees approved_by"
    assert [" ".join(row) for row in columns(room.report("master", **MARCH), names)] == [
        "2026-03-01 CD1 2000.00 0.00 1900.00 100.00 0.00 0.00 0.00 1.00 Lee",
        "2026-03-01 DY1 5000.00 0.00 4660.00 300.00 -40.00 -40.00 0.00 0.00 Lee",
        "2026-03-10 DY1 4660.00 500.00 4745.00 400.00 -15.00 5.00 -20.00 0.00 Lee",
        "2026-03-11 DY1 4745.00 100.00 4800.00 50.00 5.00 5.00 0.00 0.00 Lee",
        "2026-03-31 CD1 1900.00 0.00 1900.00 0.00 0.00 0.00 0.00 0.00 Lee",
    ]
    prior = columns(room.report("master", day="2026-03-11"), "prior_revenue prior_over_short")
    assert prior == [("-5.00", "5.00")]


def check_nothing_counts_twice(room):
    assert columns(room.report("revenue", **MARCH), "table revenue buy_ins hold") == [
        ("CD1", "1.00", "100.00", "1.00"),
        ("DY1", "-35.00", "750.00", "-4.67"),
    ]
    for player, balance in {"P1": "107.00", "P2": "476.00", "P3": "99.50", "P4": "-5.50"}.items():
        assert as_json(room.report("statement", player=player))[-1]["balance"] == balance


def check_trial_balance(room):
    for number in range(1, 32):
        totals = room.report("trial-balance", day=f"2026-03-{number:02}").totals
        assert totals["debit"] == totals["credit"] > Decimal(7000)
    assert dict(columns(room.report("trial-balance", **MARCH), "account balance")) == {
        "Assets:Cage": "251.00",  # boxes of 851, less fills of 600
        "Assets:HouseChips": "-7001.00",  # 7,700 at the start, less 684 owed and 15 missing
        "Assets:Tray:CD1": "1900.00",
        "Assets:Tray:DY1": "4800.00",
        "Liabilities:Jackpot:DY1": "-2.00",
        "Liabilities:Players": "-677.00",
        "Liabilities:Tips": "-5.00",
        "Liabilities:OtherChips": "-15.00",
        "Equity:Opening": "700.00",  # no cash, and a jackpot that is owed
        "Revenue:Fees:CD1": "-1.00",
        "Revenue:Win:DY1": "35.00",
        "Expenses:OverShort:DY1": "15.00",  # 20 short, less the reversed hand's 5
    }


def check_jackpot(room):
    assert columns(room.report("jackpots", **MARCH), "day movement amount balance") == [
        ("2026-03-01", "opening", None, "700.00"),
        ("2026-03-01", "contributions", "4.00", "704.00"),
        ("2026-03-01", "award", "-704.00", "0.00"),
        ("2026-03-10", "contributions", "1.00", "1.00"),
        ("2026-03-11", "prior-period", "-1.00", "0.00"),
        ("2026-03-11", "award", "1.00", "1.00"),
        ("2026-03-11", "contributions", "1.00", "2.00"),
    ]
    names = "day player amount was status"
    assert columns(room.report("jackpot-payouts", day="2026-03-01"), names) == [
        ("2026-03-01", "P1", "704.00", None, "paid")
    ]
    assert columns(room.report("jackpot-payouts", day="2026-03-11"), names) == [
        ("2026-03-01", "P1", "703.00", "704.00", "restated")
    ]
    assert columns(room.report("jackpot-payouts", **MARCH), "amount") == [("703.00",)]


def check_exceptions(room):
    rows = columns(room.report("exceptions", **MARCH), "day kind detail amount")
    assert [row for row in rows if row[1] != "acceptance"] == [
        ("2026-03-01", "restatement", "award to P1 in hand 4", "1.00"),
        ("2026-03-01", "reversal", "buy-in B3: mistyped", "1000.00"),
        ("2026-03-10", "variance", "accepted at the close: recounted", "-20.00"),
        ("2026-03-11", "reversal", "hand 2 of 2026-03-01: checked on tape", "6.00"),
        ("2026-03-11", "restatement", "award to P1 in hand 4 of 2026-03-01", "-1.00"),
        ("2026-03-11", "late-entry", "buy-in B4 of 2026-03-10", "400.00"),
        ("2026-03-11", "slip-gap", "no slip F-0012, after fill F-0011", None),
    ]
