"""Clean days that end yesterday, and each kind of trouble that can be planted in them."""

import shlex
from datetime import UTC, datetime, timedelta

from tests.projections.reports.casino import count, walkover
from tests.support import SIGNED, as_json, hand, slip

HOUSE = """
[casino]
timezone = "UTC"
day_starts = "{starts}"

[controls]

[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 2000

[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 20000
"""
# The gaming day is half over, so that it cannot end during a test.
_BEGAN = (datetime.now(UTC) - timedelta(hours=12)).replace(minute=0, second=0, microsecond=0)
TODAY = str(_BEGAN.date())
DAYS = [str(_BEGAN.date() - timedelta(days=back)) for back in range(6, 0, -1)]


def house():
    return HOUSE.format(starts=f"{_BEGAN:%H:%M}")


def at(day, minutes=0):
    return str(datetime.fromisoformat(f"{day} {_BEGAN:%H:%M}") + timedelta(minutes=30 + minutes))


class Month:
    """Each day CD1 takes 1.00 in fees, and BJ1 has one fill of 100 and wins 400."""

    def __init__(self, days=DAYS):
        self.play = {
            day: [*walkover(1, at(day)), slip(at(day, 5), "fill", "100", "BJ1", ref=f"F{number}")]
            for number, day in enumerate(days, start=1)
        }
        self.counts = {
            day: [count(day, "CD1", 2000, 2000, 0, 1), count(day, "BJ1", 20000, 20000, 500)]
            for day in days
        }
        self.then = lambda ledger: None

    def book(self, ledger):
        ledger.book(row for rows in self.play.values() for row in rows)
        ledger.book(row for rows in self.counts.values() for row in rows)
        self.then(ledger)
        return ledger


def overpaid_hand(number, began, dealer="Dee"):
    """P3 is paid 25 from a pot of 15, and each player pays a fee of 0.50."""
    script = """ante P3 5; fee P3 0.50; ante P4 5; fee P4 0.50
        deal P3 [3 3 3]; deal P4 [A 2 2]; bet P3 5; fold P4; payout P3 25; end"""
    return [row | {"dealer": dealer} for row in hand("CD1", number, began, script)]


# Each plants one thing on a day, and gives the amount that its row must show.


def variance(month, day):
    month.counts[day][0]["fees"] = "0.25"
    return "-0.75"


def not_counted(month, day):
    month.counts[day][0]["fees"] = ""
    return "1.00"


def finding(month, day):
    month.play[day] = [*overpaid_hand(1, at(day)), month.play[day][-1]]
    month.play[day].append(slip(at(day, 9), "fill", "10", "CD1", ref="refill"))
    return "10.00"


def silent_table(month, day):
    del month.play[day][:-1], month.counts[day][0]


def slip_gap(month, day):
    for number, later in enumerate(month.play, start=1):
        month.play[later][-1]["ref"] = f"F{number + (later >= day)}"


def late_variance(month, day):
    def count_after_the_close(ledger):
        [missing] = ledger.status()
        ledger.accept(missing["id"], **SIGNED)
        ledger.close_day(day, approved_by="Lee", through=True)
        ledger.book([count(day, "CD1", fees="0.40")])
        ledger.accept(ids_of(ledger, "late-entry"), **SIGNED)

    not_counted(month, day)
    month.then = count_after_the_close
    return "-0.60"


def late_entry(month, day):
    def fill_after_the_close(ledger):
        ledger.close_day(day, approved_by="Lee", through=True)
        ledger.book([slip(at(day, 9), "fill", "400", "BJ1", ref="late")])

    month.then = fill_after_the_close
    return "400.00"


def impossible_balance(month, day):
    """CD1 is retired, and then a late fill turns up for it."""

    def retire(ledger):
        ledger.retire("CD1", **SIGNED)
        ledger.book([slip(at(DAYS[-1], 20), "fill", "30", "CD1", ref="late")])

    month.play[DAYS[-1]].append(slip(at(DAYS[-1], 9), "credit", "2000", "CD1", ref="all"))
    month.counts[DAYS[-1]][0]["closer"] = "30"
    month.then = retire
    return "30.00"


def worklist(month, day):
    month.play[day].append(slip(at(day, 9), "cash-out", "10500", player="P3"))
    return "10500.00"


def stray_date(month, day):
    month.then = lambda ledger: ledger.book(
        [slip("1970-01-02 12:00", "cash-out", "5", player="P3")]
    )
    return "5.00"


PLANTS = {
    plant.__name__.replace("_", "-"): plant
    for plant in (
        variance,
        not_counted,
        finding,
        silent_table,
        late_entry,
        late_variance,
        slip_gap,
        worklist,
        impossible_balance,
        stray_date,
    )
}


def listed(ledger, names="kind", **scope):
    rows = as_json(ledger.status(**scope))
    return [" ".join(str(row[name]) for name in names.split()) for row in rows]


def ids_of(ledger, kind):
    return [row["id"] for row in ledger.status() if row["kind"] == kind]


def typed(command):
    """A row's `next`, filled in as a clerk would."""
    words = {"REASON": "looked into", "NAME": "Lee", "REF": "CTR 7"}
    return [words.get(word, word) for word in shlex.split(command)[1:]]
