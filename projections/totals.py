"""Queries over the totals: what flowed in a period, and so what stands at its end."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from domain.accounts import WIN_FLOWS, places
from domain.calendar import BEGINNING, FOREVER, Period, shift_day
from projections.database import Database

ALL_PLAYERS = "players"
PLAYER_COLUMNS = ("hands", "wagered", "fees", "won", "buy_ins", "cash_outs", "tips", "adjustments")


def totals_in(table: str, period: Period, where: str = "1 = 1") -> str:
    """A subquery for a totals table's rows that cover a period once: whole months, then days.

    Days are written into the text, which is safe because a Period holds only parsed dates.
    `where` is repeated for each range, so it can hold no parameter.
    """
    selects = (
        f"SELECT * FROM {table}"
        f" WHERE grain = '{grain}' AND span BETWEEN '{first}' AND '{last}' AND {where}"
        for grain, first, last in spans(period)
    )
    return f"({' UNION ALL '.join(selects)}) AS totals"


def spans(period: Period) -> list[tuple[str, str, str]]:
    """(grain, first span, last span) ranges that cover a period once."""
    first, last = period.first, period.last
    starts_month = first.endswith("-01")
    ends_month = last == FOREVER or shift_day(last, 1).endswith("-01")
    first_whole = first if starts_month else shift_day(first[:8] + "01", 31)
    last_whole = last if ends_month else shift_day(last[:8] + "01", -1)
    if first_whole[:7] > last_whole[:7]:
        return [("day", first, last)]
    ranges = [("month", first_whole[:7], last_whole[:7])]
    if not starts_month:
        ranges.append(("day", first, first[:8] + "31"))
    if not ends_month:
        ranges.append(("day", last[:8] + "01", last))
    return ranges


def up_to(day: str) -> Period:
    return Period(BEGINNING, day)


class TableTakings(NamedTuple):
    win: int
    fees: int
    drop: int


class Flows:
    """What each flow added to each account in a period."""

    def __init__(self, db: Database, period: Period) -> None:
        self.by_account: Mapping[str, dict[str, int]] = defaultdict(dict)
        for account, flow, cents in db.rows(
            f"SELECT account, flow, SUM(cents) FROM {totals_in('account_totals', period)}"
            " GROUP BY account, flow"
        ):
            self.by_account[account][flow] = cents

    def into(self, account: str, *flows: str) -> int:
        """What these flows, or all of them, added to an account. Negative if they took from it."""
        known = self.by_account.get(account, {})
        return sum(known.get(flow, 0) for flow in flows) if flows else sum(known.values())

    def takings(self, table: str) -> TableTakings:
        at = places(table)
        return TableTakings(
            self.into(at.tray, *WIN_FLOWS),
            self.into(at.fee_box, "fee"),
            self.into(at.drop_box, "buy-in"),
        )


def account_change(
    db: Database, account: str, period: Period, *, without: Iterable[str] = ()
) -> int:
    """What a period added to one account, other than a player's, leaving some flows out."""
    left_out = set(without)
    return sum(
        cents
        for span in spans(period)
        for flow, cents in db.rows(
            "SELECT flow, SUM(cents) FROM account_totals"
            " WHERE account = ? AND grain = ? AND span BETWEEN ? AND ? GROUP BY flow",
            account,
            *span,
        )
        if flow not in left_out
    )


def hands_by_table(db: Database, period: Period) -> dict[str, int]:
    statement = f"SELECT table_name, SUM(hands) FROM {totals_in('hand_totals', period)} GROUP BY 1"
    return dict(db.rows(statement))
