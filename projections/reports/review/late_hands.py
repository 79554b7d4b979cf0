"""The exceptions as a person reads them: a late file's hands are one row, however many they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from projections.report import Report, Value

_Row = Mapping[str, Value]
_NOTE = "Late hands are one row a file here. Use --format csv to see each."


def with_late_files(report: Report, files: Mapping[Value, str]) -> Report:
    """`files` names the source of each late hand, by its position."""
    groups: dict[object, list[_Row]] = {}
    for place, row in enumerate(report):
        file = files.get(row["position"]) if row["kind"] in ("late-entry", "reposting") else None
        groups.setdefault((row["day"], row["kind"], file) if file else place, []).append(row)
    if len(groups) == len(report):
        return report
    brief = replace(report, rows=[_as_one(rows, files) for rows in groups.values()], notes=[_NOTE])
    return replace(report, for_people=brief)


def _as_one(rows: Sequence[_Row], files: Mapping[Value, str]) -> _Row:
    first, *others = rows
    if not others:
        return first
    shared = {
        name: value if all(row[name] == value for row in others) else None
        for name, value in first.items()
    }
    days = sorted(str(row["gaming_day"]) for row in rows)
    span = " to ".join(dict.fromkeys((days[0], days[-1])))
    detail = f"{len(rows):,} hands of {span} in {files[first['position']]}"
    wagered = sum(row["amount"] for row in rows if isinstance(row["amount"], Decimal))
    return {**shared, "detail": detail, "amount": wagered}
