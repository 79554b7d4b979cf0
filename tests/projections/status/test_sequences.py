"""Whatever order files, closes and reopenings come in, two things hold.

A closed day's rows never move, and no output says that all is well while `status` has a row.
"""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from ledger import Refused, page_bytes
from tests.projections.reports.casino import count, dynamite, lost, walkover
from tests.projections.status.month import DAYS, at, house, overpaid_hand
from tests.support import SIGNED, as_json, sign_off, slip

PLAYED = DAYS[-4:]
MORE_HOUSE = """
[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = 5000
opening_jackpot = 70

[cage]
opening_cash = 50000
opening_chips = 90000
"""
ALL_IS_WELL = re.compile(r"Nothing needs a person|Nothing to do|Every count agrees|: balanced")
STEPS = 26


def files_of(day, number, chance):
    """The files of one day. Some counts are right, some are out and some have a blank cell."""

    def about(amount):
        return chance.choice([amount, amount, amount, amount + 20, max(amount - 5, 0), ""])

    cage = {"day": day, "cash": about(50000), "chips": about(90000), "checks": 0, "markers": 0}
    return [
        chance.choice([walkover, overpaid_hand])(1, at(day)),
        lost(1, at(day)),
        chance.choice([lost, dynamite])(2, at(day, 20)),
        [slip(at(day, 5), "fill", "100", "BJ1", ref=f"F{number}")],
        [slip(at(day, 6), "buy-in", "40", "CD1", "P3"), slip(at(day, 7), "tip", "5", "DY1", "P2")],
        [slip(at(day, 8), "cash-out", "30", player="P3")],
        [count(day, "CD1", 2000, about(1960), about(40), 1)],
        [count(day, "DY1", about(5000), 5010, 0, jackpot=about(72))],
        [count(day, "BJ1", about(20000), 20000, about(500))],
        [{name: str(cell) for name, cell in cage.items()}],
    ]


def signed_rows(ledger, day):
    """Without the columns that tell, beside the signed ones, what came later."""
    reports = {
        name: ledger.report(name, day=day) for name in ("master", "revenue", "cage", "jackpots")
    }
    reports |= {"reconcile": ledger.reconcile(day).report, "days": ledger.days(day=day)}
    return {
        name: [
            {key: value for key, value in row.items() if not key.startswith(("later_", "open_now"))}
            for row in as_json(report)
        ]
        for name, report in reports.items()
    }


def assert_no_false_comfort(ledger, day):
    rows, state = ledger.status(day=day).rows, ledger.reconcile(day)
    assert state.needs_person == bool(rows)
    assert ("Nothing needs a person." in state.report.notes) == (not rows)
    if rows:
        page = page_bytes(ledger.audit_page(day=day)).decode()
        for text in (*state.report.notes, state.summary, *ledger.days(day=day).notes, page):
            assert not ALL_IS_WELL.search(text)


@pytest.mark.parametrize("seed", range(2))
def test_signed_rows_never_move_and_nothing_says_all_is_well_falsely(set_up, seed, no_pages):
    ledger, chance = set_up(house() + MORE_HOUSE), Random(seed)
    files = [file for number, day in enumerate(PLAYED) for file in files_of(day, number, chance)]
    chance.shuffle(files)
    for _ in range(18):
        ledger.book(files.pop())
    signed, late_entries = {}, 0

    for turn in range(STEPS):
        act = chance.choice([*["import"] * 5, "close", "close", "reverse", "answer", "reopen"])
        day, reason = chance.choice(PLAYED), {"reason": f"turn {turn}"}
        if act == "import" and files:
            late_entries += ledger.book(files.pop()).late
        elif act == "close" and (still_open := [day for day in PLAYED if day not in signed]):
            sign_off(ledger, still_open[0])
            signed[still_open[0]] = signed_rows(ledger, still_open[0])
        elif act == "reverse" and (entries := ledger.entries(day=day).rows):
            with suppress(Refused):  # a signed count cannot be reversed
                ledger.reverse(chance.choice(entries)["entry"], **SIGNED | reason)
        elif act == "answer":
            ledger.accept([row["id"] for row in ledger.status()], **SIGNED | reason)
        elif act == "reopen":
            ledger.reopen_day(day, **SIGNED | reason)
            signed = {closed: rows for closed, rows in signed.items() if closed < day}
        for closed, rows in signed.items():
            assert signed_rows(ledger, closed) == rows, f"turn {turn}: {act} moved {closed}"
        if turn % 3 == 0:
            assert_no_false_comfort(ledger, day)

    assert late_entries, "this seed tries nothing late"
    night = ledger.nightly(reports=Path("reports"))
    assert night.exit_code == bool(ledger.status().rows)
    assert (night.verdict == "Nothing needs a person.") == (not ledger.status().rows)
    assert not ledger.verify(rerule=True).differences.rows
