"""When the slips whose numbers are missing would have been written.

Unlike the list of slip gaps, this takes in every kind of slip that happens to be numbered.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from domain.house.shifts import Shift
from projections.investigation.scene import Paper
from projections.models.serials import LAST_NUMBER

_WIDEST_GAP = 5  # a longer jump is a new pad
_SLACK_SECONDS = 3600  # slips are not always written in the order of their numbers
_VOID = "void-slip"
_Series = dict[int, Paper]


class Gap(NamedTuple):
    kinds: frozenset[str]
    numbers: range
    below: Paper
    above: Paper

    def overlaps(self, part: Shift, slack: int = _SLACK_SECONDS) -> bool:
        first, last = sorted((self.below.says.second, self.above.says.second))
        return first - slack < part.ends.timestamp() and last + slack >= part.starts.timestamp()

    def would_take(self, paper: Paper) -> bool:
        """Whether a slip of another kind bears one of these numbers."""
        return any(int(digits) in self.numbers for digits in re.findall(r"[0-9]{1,18}", paper.ref))

    def __str__(self) -> str:
        kinds = " and ".join(f"{kind}s" for kind in sorted(self.kinds))
        return f"the {kinds} skip from {self.below.ref} to {self.above.ref}"


class Numbering:
    """A reversed or spoiled slip still accounts for its number."""

    def __init__(self, papers: Iterable[Paper]) -> None:
        pads: dict[tuple[str, ...], dict[str, _Series]] = defaultdict(lambda: defaultdict(dict))
        self._spans: dict[str, tuple[int, int]] = {}
        for paper in papers:
            if parts := LAST_NUMBER.fullmatch(paper.ref):
                _, *scope, _ = paper.entry.split("/")
                pads[*scope, parts[1], parts[3]][paper.says.kind][int(parts[2])] = paper
                first, _ = self._spans.get(paper.says.kind, (paper.says.second, 0))
                self._spans[paper.says.kind] = first, paper.says.second
        self.gaps = [gap for by_kind in pads.values() for gap in _gaps(by_kind)]

    def runs_through(self, kind: str, part: Shift) -> bool:
        """Whether a slip of this kind that was left out then should have left a gap."""
        first, last = self._spans.get(kind, (0, 0))
        return first < part.starts.timestamp() and last >= part.ends.timestamp()


def _gaps(by_kind: dict[str, _Series]) -> Iterator[Gap]:
    spoiled = by_kind.pop(_VOID, {})
    pads: list[_Series] = []
    for series in by_kind.values():
        if shared := next((pad for pad in pads if _share_a_pad(pad, series)), None):
            shared.update(series)
        else:
            pads.append(series)
    for pad in pads:
        kinds = frozenset(paper.says.kind for paper in pad.values())
        for below, above in pairwise(sorted(pad)):
            numbers = range(below + 1, above)
            if 0 < above - below - 1 <= _WIDEST_GAP and not spoiled.keys() >= set(numbers):
                yield Gap(kinds, numbers, pad[below], pad[above])


def _share_a_pad(some: _Series, others: _Series) -> bool:
    """They do if their numbers never clash, and run on about as well together as apart."""
    is_as_whole = _holes(some | others) <= _holes(some) + _holes(others) + 1
    # Going by the middle one, since a slip of the wrong kind bears a number from the other's pad.
    few, many = sorted((some, others), key=len)
    is_among = min(many) - _WIDEST_GAP <= median_low(few) <= max(many) + _WIDEST_GAP
    return some.keys().isdisjoint(others) and is_as_whole and is_among


def _holes(series: _Series) -> int:
    steps = (above - below for below, above in pairwise(sorted(series)))
    return sum(min(step - 1, _WIDEST_GAP) for step in steps)
