"""Counts that are out or missing."""

from collections import defaultdict
from collections.abc import Iterator

from domain.ids import id_key
from domain.money import dollars
from projections.facts.checks import Check, checks_of
from projections.facts.day_book import restated
from projections.facts.late_counts import described, is_judged_late
from projections.models.days import ABSORBED, LATE_COUNTS
from projections.status.item import Item, Survey, item_id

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


def check_id(day: str, check: Check) -> str:
    if check.variance is None:
        return item_id("N", day, *_place(check), check.expected)
    return item_id("V", day, *_place(check), check.variance)


def in_shift(check: Check) -> str:
    return f" of the {check.shift} shift" if check.shift else ""


def _variance(name: str, day: str, check: Check, detail: str, advice: str = _MEND) -> Item:
    words = "investigate", "--day", day, "--table", check.table
    return Item(name, day, check.table, check.variance, detail, advice, words)


def variances(survey: Survey) -> Iterator[Item]:
    """Those of a closed day were signed for."""
    threshold = survey.books.house.casino.controls.variance_threshold
    for day in survey.open_days:
        for check in survey.checks(day):
            if check.counted is not None and check.needs_review(threshold):
                detail = (
                    f"the {check.name} count{in_shift(check)} is {check.status}:"
                    f" counted {dollars(check.counted):,}, expected {dollars(check.expected):,}"
                )
                yield _variance(check_id(day, check), day, check, detail)


def not_counted(survey: Survey) -> Iterator[Item]:
    for day in survey.open_days:
        for check in survey.checks(day):
            if check.counted is None:
                detail = f"the {check.name} count{in_shift(check)} is missing"
                advice = "import it, if there is one"
                yield Item(check_id(day, check), day, check.table, check.expected, detail, advice)


def late_variances(survey: Survey) -> Iterator[Item]:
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
            name = item_id("L", day, *_place(check), check.variance)
            yield _variance(name, day, check, f"{described(check, day)}, {why}", advice)
