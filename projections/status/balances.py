"""Loads the balances that cannot be right: of trays, of jackpots, and of what players owe."""

from collections.abc import Iterator

from domain.accounting.accounts import FUND_PLACES
from domain.calendar import BEGINNING, FOREVER, Period
from domain.rules.credit import AFTER_RETURNED_CHECK
from domain.rules.status.balances import PlaceBalance, impossible_balance
from domain.rules.status.rows import StatusRow, row_id
from projections.facts.credit import BREACH_LETTER, breaches
from projections.models.days import last_day_moved
from projections.models.totals import account_change
from projections.status.survey import Survey


def impossible_balances(survey: Survey) -> Iterator[StatusRow]:
    yield from _left_standing(survey)
    yield from credit_rows(survey, known_by=FOREVER)


def credit_rows(survey: Survey, known_by: str) -> Iterator[StatusRow]:
    for part in survey.searched:
        for breach in breaches(survey.books, part, known_by):
            if breach.kind == AFTER_RETURNED_CHECK:  # listed as the pattern credit-after-loss
                continue
            day, about = breach.posting_day, (breach.excess, breach.detail, breach.advice)
            yield StatusRow(row_id(BREACH_LETTER, day, *breach.seen), day, None, *about)


def _left_standing(survey: Survey) -> Iterator[StatusRow]:
    """The trays and jackpots that no open day's checks will show."""
    house = survey.books.house
    places = [
        (table.name, place, table.retired_on)
        for table in house.tables.values()
        for place in ("tray", "jackpot")
    ]
    places += ((fund.name, place, None) for fund in house.funds.values() for place in FUND_PLACES)
    for owner, place, retired_on in places:
        account = f"{place}:{owner}"
        balance = PlaceBalance(
            owner, place, account_change(survey.db, account, Period()), retired_on
        )
        if not balance.is_impossible:
            continue
        day = last_day_moved(survey.db, account)
        if day == BEGINNING:  # an opening balance has no day, and its table retired with it
            day = retired_on or day
        if survey.covers(day) and not _is_checked(survey, balance, day):
            yield impossible_balance(balance, day)


def _is_checked(survey: Survey, balance: PlaceBalance, day: str) -> bool:
    return not balance.retired_on and any(
        (check.table, check.name) == (balance.owner, balance.place)
        and (day >= survey.first_open_day or check.counted is not None)
        for check in survey.checks(day)
    )
