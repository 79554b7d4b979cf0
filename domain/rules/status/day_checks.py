"""Checks on one open day. Each takes an `OpenDay`, and gives a row for each thing that is wrong.

To add a check, write such a function here and give it a line in kinds.py. Its rows then show in
`status`, and hold the day open until they are mended or accepted. The tests in
tests/domain/rules/status/test_day_checks.py show how to try one with no database. One of them adds
a whole new check, on a table's fills: start from that.

Then give the new kind a row in the last table of docs/clerk.md. The check also runs on every other
test's casino, so a test whose data it flags will need new figures. To let a house choose its
threshold, add a field with a default to `Controls`, and read it from `facts.controls`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.house.casino import Controls
from domain.ids import id_key
from domain.money import dollars
from domain.rules.counts import Check
from domain.rules.status.balances import below_zero
from domain.rules.status.rows import StatusRow, row_id
from domain.rules.takings import TableDay
from domain.steps import step


class OpenDay(NamedTuple):
    day: str
    checks: Sequence[Check]  # every count of the day, each beside what the books expect
    controls: Controls  # the house's thresholds on that day
    tables: Sequence[TableDay] = ()  # each table's fills, drop and win, by shift where so counted


def variances(facts: OpenDay) -> Iterator[StatusRow]:
    """Counts that are over or short by more than the house's threshold."""
    for check in facts.checks:
        if check.counted is not None and check.needs_review(facts.controls.variance_threshold):
            yield StatusRow(
                check_id(facts.day, check),
                facts.day,
                check.table,
                check.variance,
                _out_in_words(check, check.counted),
                advice="mend it, or accept it",
                next=step("investigate", day=facts.day, table=check.table),
            )


def missing_counts(facts: OpenDay) -> Iterator[StatusRow]:
    """Places that were in use, and that nobody counted."""
    for check in facts.checks:
        if check.counted is None:
            yield StatusRow(
                check_id(facts.day, check),
                facts.day,
                check.table,
                check.expected,
                f"the {check.name} count{_in_shift(check)} is missing",
                advice="import it, if there is one",
            )


def places_below_zero(facts: OpenDay) -> Iterator[StatusRow]:
    """Trays and jackpots that the day's entries would leave with less than nothing."""
    for check in facts.checks:
        if check.name in ("tray", "jackpot") and check.expected < 0:
            name = row_id("B", facts.day, id_key(check.account), check.shift, check.expected)
            place = f"{check.name}{_in_shift(check)}"
            yield below_zero(name, facts.day, check.table, place, check.expected)


def check_id(day: str, check: Check) -> str:
    """The id of the row that a missing count, or a variance, has."""
    place = id_key(check.table), check.shift, check.name
    if check.variance is None:
        return row_id("N", day, *place, check.expected)
    return row_id("V", day, *place, check.variance)


def _out_in_words(check: Check, counted: int) -> str:
    found, expected = f"{dollars(counted):,}", f"{dollars(check.expected):,}"
    if check.is_of_place:
        what = f"the {check.name} count{_in_shift(check)}"
        return f"{what} is {check.status}: counted {found}, expected {expected}"
    what = f"the {check.name} figure{_in_shift(check)}"
    return f"{what} is {found} on the count sheet, and {expected} by the slips"


def _in_shift(check: Check) -> str:
    return f" of the {check.shift} shift" if check.shift else ""
