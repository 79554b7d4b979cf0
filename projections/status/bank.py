"""Loads the part of the bank reconciliation that can still need a person.

No day closes while a bank item stands. So only what has changed since the last close can have
raised one, and a ledger with years of statements is no slower than a new one.
"""

from collections.abc import Iterator

from domain.accounting.holdings import BANK
from domain.calendar import FOREVER, Period, add_days
from domain.rules.bank.bridge import breaks
from domain.rules.bank.matching import DAYS_BY_AMOUNT, DAYS_BY_REF
from domain.rules.bank.records import Statement, days_covered
from domain.rules.status.bank_items import balance_breaks, bank_items, missing_statements
from domain.rules.status.rows import StatusRow
from projections.facts.bank import bank_facts, standing_statements
from projections.models.bank import all_statements, days_of_lines_after, last_close_position
from projections.models.queries.cages import legs_of
from projections.status.survey import Survey


def unmatched(survey: Survey) -> Iterator[StatusRow]:
    statements = standing_statements(survey.db)
    if covered := days_covered(statements):
        missing = missing_statements(statements, survey.today)
        for row in (*missing, *_disagreements(survey, statements, covered)):
            if survey.covers(row.day, max(row.day, survey.first_open_day)):
                yield row


def _disagreements(
    survey: Survey, statements: list[Statement], covered: Period
) -> Iterator[StatusRow]:
    changed_from = max(_first_day_changed(survey), covered.first)
    if changed_from > add_days(covered.last, DAYS_BY_AMOUNT):
        return
    # A new line can take an old slip by its ref, and that slip's old line is then unmatched.
    judged_from = add_days(changed_from, -DAYS_BY_REF - DAYS_BY_AMOUNT)
    loaded_from = add_days(judged_from, -DAYS_BY_REF)
    facts = bank_facts(survey.db, loaded_from)
    recent = [statement for statement in statements if statement.first >= loaded_from]
    for row in (*bank_items(facts.matching, covered), *balance_breaks(breaks(facts.lines, recent))):
        if row.day >= judged_from:
            yield row


def _first_day_changed(survey: Survey) -> str:
    """The earliest day that is open, or that has had a slip or a statement since the last close."""
    db, closed_at = survey.db, last_close_position(survey.db)
    rows = all_statements(db)
    days = {survey.first_open_day, *days_of_lines_after(db, closed_at)}
    days.update(leg.day for leg in legs_of(db, BANK, Period(survey.first_open_day)))
    if newer := [row.statement.covers_from for row in rows if row.position > closed_at]:
        # Whatever the older statements had left waiting may now be overdue.
        older = (row.last_day for row in rows if row.position < closed_at and row.status == "live")
        days.update(newer, [max(older, default=FOREVER)])
    return min(days)
