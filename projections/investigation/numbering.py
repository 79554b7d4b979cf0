"""When the slips whose numbers are missing would have been written.

The gaps are found by the rule that `status` uses, but among slips of every kind.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from domain.house.shifts import Shift
from domain.rules.status.slip_gaps import FURTHEST_IN_ONE_PAD, Serial, gaps_in_pad, serial_of
from projections.investigation.scene import BookedSlip

_WIDEST_GAP = 5  # a longer jump is probably a new pad, and no clue to a missing slip
_SLACK_SECONDS = 3600  # slips are not always written in the order of their numbers


class TimedGap(NamedTuple):
    """Missing numbers, between two slips whose times are known."""

    kinds: frozenset[str]
    numbers: range
    below: BookedSlip
    above: BookedSlip

    def overlaps(self, part: Shift, slack: int = _SLACK_SECONDS) -> bool:
        first, last = sorted((self.below.says.second, self.above.says.second))
        return first - slack < part.ends.timestamp() and last + slack >= part.starts.timestamp()

    def would_take(self, paper: BookedSlip) -> bool:
        """Whether a slip of another kind bears one of these numbers."""
        return any(int(digits) in self.numbers for digits in re.findall(r"[0-9]{1,18}", paper.ref))

    def __str__(self) -> str:
        kinds = " and ".join(f"{kind}s" for kind in sorted(self.kinds))
        return f"the {kinds} skip from {self.below.ref} to {self.above.ref}"


class Numbering:
    """A reversed or spoiled slip still accounts for its number."""

    def __init__(self, papers: Sequence[BookedSlip]) -> None:
        pads: dict[str, list[Serial]] = defaultdict(list)
        self._spans: dict[str, tuple[int, int]] = {}  # each kind's first and last numbered slip
        for index, paper in enumerate(papers):
            if serial := serial_of(paper.entry, paper.says.kind, paper.ref, index, paper.day):
                pads[serial.pad].append(serial)
                first, _ = self._spans.get(serial.kind, (paper.says.second, 0))
                self._spans[serial.kind] = first, paper.says.second
        self.gaps = [
            TimedGap(
                gap.kinds,
                range(gap.first, gap.last + 1),
                papers[gap.below.position],
                papers[gap.above.position],
            )
            for pad in pads.values()
            for gap in gaps_in_pad(_without_strays(pad))
            if gap.last - gap.first < _WIDEST_GAP
        ]

    def runs_through(self, kind: str, part: Shift) -> bool:
        """Whether a slip of this kind, left out during `part`, would have left a gap."""
        first, last = self._spans.get(kind, (0, 0))
        return first < part.starts.timestamp() and last >= part.ends.timestamp()


def _without_strays(pad: Sequence[Serial]) -> Iterator[Serial]:
    """Where most slips of a kind run on unbroken, leave out those that are far from that run.

    They may have been booked as the wrong kind, and would hide the gaps in the right one.
    """
    for _, group in groupby(sorted(pad), lambda slip: slip.kind):
        slips = list(group)
        runs = groupby(enumerate(slips), lambda placed: placed[1].number - placed[0])
        run = max(([slip.number for _, slip in each] for _, each in runs), key=len)
        if len(run) > max(1, len(slips) / 2):
            lowest, highest = run[0] - FURTHEST_IN_ONE_PAD, run[-1] + FURTHEST_IN_ONE_PAD
            slips = [slip for slip in slips if lowest <= slip.number <= highest]
        yield from slips
