"""Naming rows of `status` by their ids."""

import pytest

from domain.problems import Refused
from domain.rules.accepting import findings_and_others, rows_named
from domain.rules.status.kinds import unanswered
from domain.rules.status.rows import StatusRow

SHORT = StatusRow("20260301-VDHPI3KH", "2026-03-01", "CD1", -50, "short", kind="variance")
FINDING = StatusRow("F22MUACCU7PSYU", "2026-03-01", "DY1", 10_00, "overpaid", kind="finding")


def test_ids_may_be_typed_in_any_case_and_twice():
    typed = [f" {SHORT.id.lower()}", FINDING.id.lower(), SHORT.id]
    assert findings_and_others(typed) == ([FINDING.id], [SHORT.id])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "there is no row"),
        ("NONSENSE", "there is no row"),
        ("20261399-VAAAAAAA", "there is no row"),
        ("20260305-20260301", "there is no row"),
        ("20260301-VAAAAAAA", "the row has gone, or its figures have changed"),
        ("R4", "only an approver's key"),
    ],
)
def test_one_unknown_id_refuses_them_all(name, cause):
    with pytest.raises(Refused, match=cause):
        rows_named([SHORT.id, name], {SHORT.id: SHORT})


def test_a_finding_stays_listed_though_a_day_was_closed_over_it():
    assert unanswered([FINDING, SHORT], set()) == [SHORT, FINDING]
    assert unanswered([FINDING, SHORT], {SHORT.id, FINDING.id}) == [FINDING]
