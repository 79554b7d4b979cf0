"""Every kind of row that `status` can list, in the order in which a day's rows are shown.

A check on a day needs only its function in day_checks.py and a line here. A kind that needs other
facts has a rule in this folder, a line here, and a loader listed in projections/status/__init__.py.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from datetime import date
from typing import NamedTuple

from domain.registry import Registry
from domain.rules.status import day_checks
from domain.rules.status.day_checks import OpenDay
from domain.rules.status.rows import StatusRow


class RowKind(NamedTuple):
    name: str  # as the `kind` column shows it
    one: str  # what a summary calls one such row
    many: str  # and several
    day_check: Callable[[OpenDay], Iterable[StatusRow]] | None = None


SILENT_DAY = "silent-day"  # only in summaries: the row for a run of them is a silent-table row
STATUS_KINDS = Registry(
    RowKind("variance", "variance", "variances", day_checks.variances),
    RowKind("not-counted", "missing count", "missing counts", day_checks.missing_counts),
    RowKind("finding", "open finding", "open findings"),
    RowKind("silent-table", "silent table", "silent tables"),
    RowKind(SILENT_DAY, "silent day", "silent days"),
    RowKind("unbooked-file", "file not booked", "files not booked"),
    RowKind("late-entry", "late file", "late files"),
    RowKind("late-variance", "late variance", "late variances"),
    RowKind("slip-gap", "slip gap", "slip gaps"),
    RowKind("worklist", "form to file", "forms to file"),
    RowKind("bank-item", "bank item", "bank items"),
    RowKind(
        "impossible-balance",
        "impossible balance",
        "impossible balances",
        day_checks.places_below_zero,
    ),
    RowKind("pattern", "pattern", "patterns"),
    RowKind("stray-date", "stray date", "stray dates"),
    RowKind("control-change", "loosened control", "loosened controls"),
    RowKind("request", "waiting request", "waiting requests"),
    RowKind("key-recovery", "recovery of keys", "recoveries of keys"),
)


def rows_of_day(facts: OpenDay) -> Iterator[StatusRow]:
    """What every check on a day finds."""
    for kind in STATUS_KINDS.values():
        if kind.day_check:
            yield from (row._replace(kind=kind.name) for row in kind.day_check(facts))


def unanswered(rows: Iterable[StatusRow], accepted_ids: Set[str]) -> list[StatusRow]:
    """The rows that still need a person, by day and then by kind.

    A day may have been closed over a finding, but only resolving the finding answers it.
    """
    order = list(STATUS_KINDS)
    left = {row.id: row for row in rows if row.id not in accepted_ids or row.kind == "finding"}
    return sorted(left.values(), key=lambda row: (row.day, order.index(row.kind)))


def counted_kinds(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The kinds to sum up, given each row's kind and id. A run of silent days counts each day."""
    for kind, name in rows:
        if kind == "silent-table" and name.replace("-", "").isdigit():
            first, last = map(date.fromisoformat, name.split("-"))
            yield from [SILENT_DAY] * ((last - first).days + 1)
        else:
            yield kind


def tally_of(kinds: Iterable[str]) -> list[tuple[str, int, str]]:
    """Each kind that occurs, how often, and what that many are called."""
    tally = Counter(kinds)
    return [
        (kind.name, tally[kind.name], kind.one if tally[kind.name] == 1 else kind.many)
        for kind in STATUS_KINDS.values()
        if tally[kind.name]
    ]


def summary_of(kinds: Iterable[str]) -> str:
    """Such as "1 variance, 2 open findings"; empty if there are none."""
    return ", ".join(f"{count:,} {called}" for _, count, called in tally_of(kinds))
