"""Counts of closed days that have since proved to be out."""

from collections import defaultdict
from collections.abc import Iterator

from domain.ids import id_key
from domain.rules.status.rows import StatusRow, row_id
from domain.steps import step
from projections.facts.checks import Check, checks_of
from projections.facts.day_book import restated
from projections.facts.late_counts import described, is_judged_late
from projections.models.days import ABSORBED, LATE_COUNTS
from projections.status.survey import Survey

_MEND = "mend it, or accept it"
_FOR_A_LATE_COUNT = "mend it; or, as no close will post it, adjust for it and then accept it"
# Without what a reopening has since taken off its posting day.
_STILL_ABSORBED = f"""
    SELECT DISTINCT day, account FROM {ABSORBED.name} AS leg WHERE NOT EXISTS (
        SELECT 1 FROM bookings AS own JOIN bookings AS undoing USING (entry, posting_day)
        WHERE own.position = leg.position
        AND undoing.position >= own.position AND undoing.act = 'unposting'
    )
"""


def _place(check: Check) -> tuple[str, str | None, str]:
    return id_key(check.table), check.shift, check.name


def late_variances(survey: Survey) -> Iterator[StatusRow]:
    """Closed counts that came late, or that late entries have put out since they were signed.

    Each is judged by all that is now known, so that one late item can answer another.
    """
    late_cells: dict[tuple[str, str, str | None], set[str]] = defaultdict(set)
    changed: set[tuple[str, str]] = set()
    for column in ("day", "posting_day"):
        within = f"{column} BETWEEN ? AND ?", survey.period.first, survey.period.last
        for row in LATE_COUNTS.select(survey.db, *within):
            late_cells[row.day, row.table_name, row.shift or None].add(row.cell)
        changed.update(survey.db.rows(f"{_STILL_ABSORBED} AND {within[0]}", *within[1:]))
    threshold = survey.books.house.casino.controls.variance_threshold
    days = {key[0] for key in late_cells} | {day for day, _ in changed}
    for day in sorted(day for day in days if day < survey.first_open_day):
        book = restated(survey.books, day)
        signed = {_place(check): check.variance for check in survey.checks(day)}
        for check in checks_of(book):
            if check.variance is None or not check.needs_review(threshold):
                continue
            counted = book.counted(check.table, book.books.house.shift(day, check.shift))
            was = signed.get(_place(check))
            if is_judged_late(check, counted.keys(), late_cells[day, check.table, check.shift]):
                why, advice = "and came after the close", _FOR_A_LATE_COUNT
            elif (day, check.account) in changed and was not in (None, check.variance):
                why, advice = "with the entries that came after the close", _MEND
            else:
                continue
            name = row_id("L", day, *_place(check), check.variance)
            detail = f"{described(check, day)}, {why}"
            investigate = step("investigate", day=day, table=check.table)
            yield StatusRow(name, day, check.table, check.variance, detail, advice, investigate)
