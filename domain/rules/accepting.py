"""Accepting rows of `status`: two people have looked, and say why nothing more is to be done.

An acceptance names the row's id, and the id covers the row's figures. So if a figure changes, the
row comes back. A finding is resolved instead, and a request is approved or declined.
"""

from collections.abc import Iterable, Mapping, Sequence

from domain import events as ev
from domain.problems import Problem, ProblemList
from domain.rules.status.rows import StatusRow, days_of_id
from domain.steps import Blank, step, words


def findings_and_others(typed_ids: Iterable[str]) -> tuple[list[str], list[str]]:
    names = list(dict.fromkeys(name.strip().upper() for name in typed_ids))
    findings = [name for name in names if name.startswith("F")]
    return findings, [name for name in names if name not in findings]


def rows_named(names: Sequence[str], listed: Mapping[str, StatusRow]) -> list[StatusRow]:
    """All of the named rows, or else a refusal that explains each id which is not listed."""
    problems = ProblemList()
    problems.extend(_not_listed(name) for name in names if name not in listed)
    problems.refuse_if_any()
    return [listed[name] for name in names]


def acceptance_of(row: StatusRow) -> ev.ItemAccepted:
    return ev.ItemAccepted(
        id=row.id,
        kind=row.kind,
        last_day=row.last_day or row.day,
        amount=row.cents,
        detail=str(row.detail),
    )


def acceptance_told(row: StatusRow) -> str:
    if row.kind == "finding":
        return f"Closed over {row.id}, of {row.told}. It stays in status until it is resolved."
    return f"Accepted {row.id}, of {row.told}."


def _not_listed(name: str) -> Problem:
    if period := days_of_id(name):
        return Problem(
            f"{name} is not listed: the row has gone, or its figures have changed",
            words("See what stands now: ", step("status", first=period.first)),
        )
    if name.startswith("R") and name[1:].isdigit():
        approve = step("approve", name, sign_with=Blank("KEY"))
        cause = f"{name} is a request, which only an approver's key can accept"
        return Problem(cause, words("Decline it, or: ", approve))
    return Problem(f"there is no row {name}", words("Copy its id from: ", step("status")))
