"""Numbers that are missing from the casino's series of fills, credits and markers.

Only the period's own slips and their neighbours are read.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from domain.calendar import Period
from projections.models.serials import LAST_NUMBER, NUMBERED_KINDS, SERIALS, Serial
from projections.store.database import Database, marks

_FURTHEST_IN_ONE_PAD = 100
_VOID = "void-slip"
_OF_A_KIND = "pad = ? AND kind = ? AND posting_day <= ?"
_Range = tuple[int, int]


class Gap(NamedTuple):
    day: str  # the posting day on which it first showed
    detail: str
    pad: str
    first: int
    last: int


def slip_gaps(db: Database, period: Period, posted_by: str) -> Iterator[Gap]:
    """Leaving out the slips posted after a period keeps a closed period's gaps as they were."""
    pads: dict[str, list[_Range]] = defaultdict(list)
    for pad, lowest, highest in db.rows(
        "SELECT pad, MIN(number), MAX(number) FROM serials WHERE posting_day BETWEEN ? AND ?"
        " GROUP BY pad, kind",
        period.first,
        period.last,
    ):
        pads[pad].append((lowest, highest))
    for pad, ranges in sorted(pads.items()):
        for series in _series(_slips_around(db, pad, ranges, posted_by)):
            for below, above in pairwise(series):
                day = max(below.posting_day, above.posting_day)
                if above.number > below.number + 1 and period.first <= day <= period.last:
                    yield Gap(day, _missing(below, above), pad, below.number + 1, above.number - 1)


def _slips_around(
    db: Database, pad: str, ranges: Sequence[_Range], posted_by: str
) -> Mapping[str, Sequence[Serial]]:
    """By kind: those in or near these ranges, and the next one beyond each end."""
    found: list[Serial] = []
    for lowest, highest in ranges:
        low, high = lowest - _FURTHEST_IN_ONE_PAD, highest + _FURTHEST_IN_ONE_PAD
        near = f"pad = ? AND kind IN ({marks(NUMBERED_KINDS)}) AND number BETWEEN ? AND ?"
        found += SERIALS.select(
            db, f"{near} AND posting_day <= ?", pad, *NUMBERED_KINDS, low, high, posted_by
        )
        for kind in NUMBERED_KINDS:
            for beyond, end in (("< ? ORDER BY number DESC", low), ("> ? ORDER BY number", high)):
                condition = f"{_OF_A_KIND} AND number {beyond} LIMIT 1"
                found += SERIALS.select(db, condition, pad, kind, posted_by, end)
    slips: dict[str, dict[int, Serial]] = defaultdict(dict)
    for slip in sorted(found, key=lambda slip: (slip.number, slip.posting_day, slip.position)):
        slips[slip.kind].setdefault(slip.number, slip)
    return {kind: list(slips[kind].values()) for kind in NUMBERED_KINDS if kind in slips}


def _series(by_kind: Mapping[str, Sequence[Serial]]) -> list[list[Serial]]:
    """Kinds with like refs share a pad, unless their numbers clash or lie far apart."""
    series: list[list[Serial]] = []
    for slips in (slips for kind, slips in by_kind.items() if kind != _VOID):
        if shared := next((other for other in series if _share_a_pad(other, slips)), None):
            shared += slips
        else:
            series.append(list(slips))
    # A spoiled slip does not say what kind it was to be, so it goes to the nearest series.
    for void in by_kind.get(_VOID, ()):
        if not series:
            series.append([])
        min(series, key=lambda slips: _distance(void.number, slips)).append(void)
    return [sorted(slips, key=lambda slip: (slip.number, slip.kind)) for slips in series]


def _share_a_pad(some: Sequence[Serial], others: Sequence[Serial]) -> bool:
    ours, theirs = ({slip.number for slip in slips} for slips in (some, others))
    apart = max(min(ours) - max(theirs), min(theirs) - max(ours))
    return ours.isdisjoint(theirs) and apart <= _FURTHEST_IN_ONE_PAD


def _distance(number: int, slips: Sequence[Serial]) -> tuple[bool, int]:
    """A series that has the number already comes last."""
    nearest = min((abs(slip.number - number) for slip in slips), default=0)
    return nearest == 0, nearest


def _missing(below: Serial, above: Serial) -> str:
    def spelled(number: int) -> str:
        parts = LAST_NUMBER.fullmatch(below.ref)
        assert parts
        return f"{parts[1]}{number:0{len(parts[2])}}{parts[3]}"

    first, last = below.number + 1, above.number - 1
    missing = spelled(first) if first == last else f"{spelled(first)} to {spelled(last)}"
    return f"no slip {missing}, after {below.kind} {below.ref}"
