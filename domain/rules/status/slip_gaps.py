"""Numbers that are missing from the casino's series of fills, credits and markers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from domain.ids import id_key
from domain.rules.status.rows import StatusRow, row_id

_VOID = "void-slip"
NUMBERED_KINDS = ("fill", "credit", "marker", _VOID)
LAST_NUMBER = re.compile(r"(.*?)([0-9]{1,18})([^0-9]*)", re.DOTALL)  # 18 digits fit a column
FURTHEST_IN_ONE_PAD = 100  # kinds whose numbers lie further apart come from different pads


class Serial(NamedTuple):
    """A numbered slip. One that was reversed still accounts for its number."""

    pad: str  # all of the ref but its number, and the day or table if refs start again with those
    kind: str
    number: int
    position: int  # in the log
    ref: str
    posting_day: str


class SlipGap(NamedTuple):
    day: str  # the posting day on which the gap first showed
    detail: str
    pad: str
    first: int  # the lowest missing number
    last: int
    kinds: frozenset[str]  # of the slips in its series
    below: Serial  # the slips on either side of the gap
    above: Serial

    @property
    def row(self) -> StatusRow:
        name = row_id("G", self.day, self.pad, self.first, self.last)
        advice = "import it, or a void-slip row if it was spoiled"
        return StatusRow(name, self.day, None, None, self.detail, advice)


def serial_of(entry: str, kind: str, ref: str, position: int, posting_day: str) -> Serial | None:
    """None for a slip whose ref has no number in it."""
    if not (parts := LAST_NUMBER.fullmatch(ref)):
        return None
    _, *scope, _ = entry.split("/")
    pad = "#".join((*scope, id_key(parts[1]), id_key(parts[3])))
    return Serial(pad, kind, int(parts[2]), position, ref, posting_day)


def gaps_in_pad(slips: Iterable[Serial]) -> Iterator[SlipGap]:
    """The numbers that are missing between these slips, whose refs differ only in number."""
    numbered: dict[str, dict[int, Serial]] = defaultdict(dict)
    for slip in sorted(slips, key=lambda slip: (slip.number, slip.posting_day, slip.position)):
        numbered[slip.kind].setdefault(slip.number, slip)
    in_order = dict.fromkeys([*NUMBERED_KINDS, *numbered])
    by_kind = {kind: [*numbered[kind].values()] for kind in in_order if kind in numbered}
    for series in _series(by_kind):
        kinds = frozenset(slip.kind for slip in series) - {_VOID}
        for below, above in pairwise(series):
            if above.number > below.number + 1:
                day, detail = max(below.posting_day, above.posting_day), _missing(below, above)
                missing = below.number + 1, above.number - 1
                yield SlipGap(day, detail, below.pad, *missing, kinds, below, above)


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
    return ours.isdisjoint(theirs) and apart <= FURTHEST_IN_ONE_PAD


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
