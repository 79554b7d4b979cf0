"""Balances that cannot be."""

from collections.abc import Iterator

from domain.accounting.accounts import split_account
from domain.calendar import BEGINNING, FOREVER, Period, shift_day
from domain.ids import id_key
from domain.money import dollars
from projections.facts.credit import breaches
from projections.models.totals import account_change
from projections.status.counts import in_shift
from projections.status.item import Item, Survey, item_id

_PLACES = ("tray", "jackpot")
_LAST_MOVED = """
    SELECT account, day FROM (
        SELECT account, MAX(span) AS day FROM account_totals
        WHERE grain = 'day' AND span BETWEEN ? AND ? AND cents <> 0
        AND (SUBSTR(account, 1, 5) = 'tray:' OR SUBSTR(account, 1, 8) = 'jackpot:')
        GROUP BY account
    ) AS moved
    WHERE NOT EXISTS (
        SELECT 1 FROM account_totals
        WHERE account = moved.account AND grain = 'day' AND span > moved.day AND cents <> 0
    )
"""


def impossible_balances(survey: Survey) -> Iterator[Item]:
    yield from _on_open_days(survey)
    yield from _left_standing(survey)
    for breach in breaches(survey.books, survey.period, known_by=FOREVER):
        day = breach.move.posting_day
        name = item_id("B", day, breach.move.entry, breach.excess)
        yield Item(name, day, None, breach.excess, breach.detail, "look for a missing slip")


def _on_open_days(survey: Survey) -> Iterator[Item]:
    """Each runs from the last count, so one that has been counted since is not told again."""
    for day in survey.open_days:
        for check in survey.checks(day):
            if check.name in _PLACES and check.expected < 0:
                name = item_id("B", day, id_key(check.account), check.shift, check.expected)
                told = _below_zero(f"the {check.name}{in_shift(check)}", check.expected)
                yield Item(name, day, check.table, check.expected, *told)


def _left_standing(survey: Survey) -> Iterator[Item]:
    """What no open day's check will show, on the day that the place last changed."""
    for account, day in _last_moved(survey):
        place, owner = split_account(account)
        table, is_open = survey.books.house.table(owner), day >= survey.first_open_day
        if not table.retired_on and any(
            (check.table, check.name) == (table.name, place)
            and (is_open or check.counted is not None)
            for check in survey.checks(day)
        ):
            continue
        cents = account_change(survey.db, account, Period())
        name = item_id("B", day, id_key(account), None, cents)
        if cents < 0:
            yield Item(name, day, table.name, cents, *_below_zero(f"the {place}", cents))
        elif cents and table.retired_on:
            detail = f"the table is retired, and its {place} holds {dollars(cents):,}"
            yield Item(
                name,
                day,
                table.name,
                cents,
                detail,
                "reverse its retirement, and record where the chips went",
            )


def _last_moved(survey: Survey) -> Iterator[tuple[str, str]]:
    """An opening has no real day. It can only be amiss at a table that retired with it."""
    first = max(survey.period.first, shift_day(BEGINNING, 1))
    yield from survey.db.rows(_LAST_MOVED, first, survey.period.last)
    retired = {
        table.name: table.retired_on
        for table in survey.books.house.tables.values()
        if table.retired_on and survey.covers(table.retired_on)
    }
    for account, _ in survey.db.rows(_LAST_MOVED, BEGINNING, BEGINNING) if retired else ():
        if day := retired.get(split_account(account)[1]):
            yield account, day


def _below_zero(place: str, cents: int) -> tuple[str, str]:
    advice = "look for a missing fill or seed, or a mistyped amount"
    return f"the books leave {place} at {dollars(cents):,}", advice
