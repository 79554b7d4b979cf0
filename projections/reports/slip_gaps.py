"""Numbers that are missing from the casino's series of fill and credit slips."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from domain.calendar import Period
from domain.ids import id_key
from projections.database import Database

_LAST_NUMBER = re.compile(r"(.*?)([0-9]+)([^0-9]*)", re.DOTALL)
_FURTHEST_IN_ONE_PAD = 100
# A reversed slip still accounts for its number. Leaving out what was posted after the period
# keeps a closed period's gaps as they were.
_SLIPS = """
    SELECT entries.kind, entries.label, MIN(posting_day)
    FROM entries JOIN bookings ON bookings.entry = entries.entry
    WHERE entries.table_name IN (SELECT table_name FROM house_tables)
    AND entries.kind IN ('fill', 'credit') AND entries.label IS NOT NULL
    GROUP BY entries.entry, entries.kind, entries.label HAVING MIN(posting_day) <= ?
"""


class _Slip(NamedTuple):
    number: int
    kind: str
    ref: str
    posting_day: str


class Gap(NamedTuple):
    day: str  # the posting day on which it first showed
    detail: str


def slip_gaps(db: Database, period: Period) -> Iterator[Gap]:
    pads: dict[tuple[str, str], list[_Slip]] = defaultdict(list)
    for kind, ref, posting_day in db.rows(_SLIPS, period.last):
        if parts := _LAST_NUMBER.fullmatch(ref):
            slip = _Slip(int(parts[2]), kind, ref, posting_day)
            pads[id_key(parts[1]), id_key(parts[3])].append(slip)
    for slips in pads.values():
        for series in _series(sorted(slips)):
            for below, above in pairwise(series):
                day = max(below.posting_day, above.posting_day)
                if above.number > below.number + 1 and day >= period.first:
                    yield Gap(day, _missing(below, above))


def _series(slips: Sequence[_Slip]) -> list[Sequence[_Slip]]:
    """Fills and credits with like refs share a pad, unless their numbers clash or lie far apart."""
    fills, credit_slips = ([it for it in slips if it.kind == kind] for kind in ("fill", "credit"))
    if fills and credit_slips:
        clash = {it.number for it in fills} & {it.number for it in credit_slips}
        apart = max(
            fills[0].number - credit_slips[-1].number, credit_slips[0].number - fills[-1].number
        )
        if clash or apart > _FURTHEST_IN_ONE_PAD:
            return [fills, credit_slips]
    return [slips]


def _missing(below: _Slip, above: _Slip) -> str:
    def spelled(number: int) -> str:
        return _LAST_NUMBER.sub(lambda it: f"{it[1]}{number:0{len(it[2])}}{it[3]}", below.ref)

    first, last = below.number + 1, above.number - 1
    missing = spelled(first) if first == last else f"{spelled(first)} to {spelled(last)}"
    return f"no slip {missing}, after {below.kind} {below.ref}"
