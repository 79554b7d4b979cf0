"""Appointing staff, and replacing or revoking their keys."""

from collections.abc import Iterator

from domain import events as ev
from domain.booking import Draft, Subject
from domain.house.staff import STAFF, Staff, staff_changes
from domain.rules.house_changes.setup import Change


def staff_change(in_force: Staff, staff: Staff, day: str) -> Iterator[Change]:
    lines = [f"Staff: {change}." for change in staff_changes(in_force, staff)]
    if not lines:
        return
    loosens = []
    if not staff:
        lines.append("No staff are left, so corrections will no longer be signed.")
        loosens.append("all staff were removed, so approvals are typed and no longer signed")
    draft = Draft(Subject(STAFF, STAFF, day), [ev.StaffAppointed(staff=dict(staff))])
    yield Change("\n".join(lines), draft, loosens)
