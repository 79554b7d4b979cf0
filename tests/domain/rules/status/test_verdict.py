"""The one verdict, and what may be said of a day's counts."""

import pytest

from domain.rules.counts import Check
from domain.rules.status.verdict import BooksVerdict, counts_in_words, is_due, verdict_on

AGREES, MISSING = Check("CD1", "tray", 500, 500), Check("CD1", "drop", 500, None)
UNCHECKED = Check("BJ1", "drop", 500, 500, is_compared=False)


def test_any_row_needs_a_person():
    verdict = verdict_on(["finding", "variance", "finding"])
    assert verdict.needs_person
    assert verdict.headline == "Needs a person: 1 variance, 2 open findings."


def test_all_is_well_only_with_no_row_and_only_for_the_part_looked_at():
    assert verdict_on([]).headline == "Nothing needs a person."
    assert verdict_on([], "at CD1").headline == "Nothing at CD1 needs a person."


def test_todays_counts_are_not_due_and_are_not_passed_over_in_silence():
    today = "2026-03-02"
    assert not is_due("not-counted", today, today)
    assert is_due("not-counted", "2026-03-01", today)
    assert is_due("finding", today, today)
    verdict = BooksVerdict("", not_yet_due="4 missing counts")
    assert not verdict.needs_person
    assert verdict.headline == "Still to come, on a day that has not ended: 4 missing counts."


@pytest.mark.parametrize(
    ("checks", "said"),
    [
        ([], "no play and no counts"),
        ([AGREES, AGREES], "balanced"),
        ([AGREES, UNCHECKED, UNCHECKED], "1 count agrees, 2 unchecked"),
        ([AGREES, AGREES, MISSING], "2 counts agree, 1 not counted"),
        ([AGREES._replace(counted=400)], "1 within the variance threshold"),
        ([AGREES._replace(counted=399)], "1 over or short"),
    ],
)
def test_counts_are_balanced_only_if_each_was_compared_and_agreed(checks, said):
    assert counts_in_words(checks, threshold=100) == said
