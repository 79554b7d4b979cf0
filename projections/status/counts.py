"""Counts that are out or missing."""

from collections.abc import Iterator

from domain.ids import id_key
from domain.money import dollars
from projections.checks import Check, checks_of
from projections.day_book import restated
from projections.late_counts import described, is_judged_late
from projections.models.days import LATE_COUNTS
from projections.status.item import Item, Survey, item_id


def check_id(day: str, check: Check) -> str:
    place = id_key(check.table), check.shift, check.name
    if check.variance is None:
        return item_id("N", day, *place, check.expected)
    return item_id("V", day, *place, check.variance)


def in_shift(check: Check) -> str:
    return f" of the {check.shift} shift" if check.shift else ""


def _variance(name: str, day: str, check: Check, detail: str) -> Item:
    words = "investigate", "--day", day, "--table", check.table
    return Item(name, day, check.table, check.variance, detail, "mend it, or accept it", words)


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
    """Judged by all that is now known, so that a late slip can answer a late count."""
    days = survey.period.first, survey.period.last
    cells: dict[str, dict[tuple[str, str | None], set[str]]] = {}
    for column in ("day", "posting_day"):
        for row in LATE_COUNTS.select(survey.db, f"{column} BETWEEN ? AND ?", *days):
            counts = cells.setdefault(row.day, {})
            counts.setdefault((row.table_name, row.shift or None), set()).add(row.cell)
    threshold = survey.books.house.casino.controls.variance_threshold
    for day, counts in cells.items():
        book = restated(survey.books, day)
        for check in checks_of(book):
            late = counts.get((check.table, check.shift), set())
            counted = book.counted(check.table, book.books.house.shift(day, check.shift))
            if is_judged_late(check, counted.keys(), late) and check.needs_review(threshold):
                name = item_id(
                    "L", day, id_key(check.table), check.shift, check.name, check.variance
                )
                detail = f"{described(check, day)}, and came after the close"
                yield _variance(name, day, check, detail)
