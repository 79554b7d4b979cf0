"""Following a row's advice clears the row, and leaves the books right."""

import pytest

from tests.projections.reports.casino import columns, count
from tests.projections.status import month as plant
from tests.projections.status.month import DAYS, Month, at, house, ids_of, listed
from tests.support import SIGNED, figures, slip

DAY = DAYS[2]


def recount(ledger):
    ledger.reverse(f"count/CD1/{DAY}", **SIGNED)
    ledger.book([count(DAY, "CD1", 2000, 2000, 0, 1)])


def accept(ledger):
    ledger.accept(ids_of(ledger, "late-variance"), **SIGNED)


def unretire(ledger):
    ledger.reverse("retirement/CD1", **SIGNED)


def booking(*rows):
    return lambda ledger: ledger.book(rows)


def reversing(kind):
    def reverse(ledger):
        ledger.reverse(ledger.entries(kind=kind, last=DAY).rows[-1]["entry"], **SIGNED)

    return reverse


@pytest.mark.parametrize(
    ("kind", "advice", "follow", "over_short"),
    [
        ("variance", "mend it", recount, "0.00"),
        ("not-counted", "import it", booking(count(DAY, "CD1", fees=1)), "0.00"),
        (
            "silent-table",
            "opened = no",
            booking({"day": DAY, "table": "CD1", "opened": "no"}),
            "0.00",
        ),
        ("slip-gap", "void-slip", booking(slip(at(DAY), "void-slip", "", ref="F3")), "0.00"),
        ("late-variance", "do not adjust for it", accept, "-0.60"),
        ("late-entry", "reverse what is wrong", reversing("fill"), "0.00"),
        ("stray-date", "reverse what is wrongly dated", reversing("cash-out"), "0.00"),
        ("impossible-balance", "reverse its retirement", unretire, "0.00"),
    ],
)
def test_the_advice_works(set_up, kind, advice, follow, over_short):
    month = Month()
    plant.PLANTS[kind](month, DAY)
    ledger = month.book(set_up(house()))
    [row] = ledger.status()
    assert advice in row["detail"]
    follow(ledger)
    assert listed(ledger) == []
    ledger.close_day(DAYS[-1], through=True, approved_by="Lee")
    assert figures(ledger.balances("tables"), "over_short") == {"BJ1": "0.00", "CD1": over_short}
    assert columns(ledger.report("revenue", table="BJ1"), "gross_revenue") == [("2400.00",)]


def test_the_missing_fill_mends_a_tray_below_zero(set_up):
    month = Month()
    month.play[DAYS[-1]].append(slip(at(DAYS[-1], 9), "credit", "2500", "CD1", ref="C"))
    ledger = month.book(set_up(house()))
    [row] = (row for row in ledger.status() if row["kind"] == "impossible-balance")
    assert "look for a missing fill" in row["detail"]
    ledger.book([slip(at(DAYS[-1], 8), "fill", "2500", "CD1", ref="found")])
    assert listed(ledger) == []


def test_the_advice_of_a_refused_close_works(set_up, cli):
    month = Month()
    plant.variance(month, DAYS[1])
    month.book(set_up(house()))
    closing = ["close-day", DAYS[1], "--approved-by", "Lee"]
    for advised, added in (
        ("add --through", ["--through"]),
        ("--accept-variances --reason REASON", ["--accept-variances", "--reason", "recounted"]),
    ):
        assert advised in " ".join(cli(*closing).err.split())
        closing += added
    assert cli(*closing).out.endswith("Posted -0.75 to over/short.\n")
