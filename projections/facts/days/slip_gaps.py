"""Loads a period's numbered slips and their neighbours, to find the numbers that are missing."""

from collections.abc import Iterator

from domain.calendar import Period
from domain.rules.status.slip_gaps import SlipGap, gaps_in_pad
from projections.models.serials import numbers_posted_in, slips_around
from projections.store.database import Database


def slip_gaps(db: Database, period: Period, posted_by: str) -> Iterator[SlipGap]:
    """Slips posted after `posted_by` are left out, so a closed period's gaps stay as they were."""
    for pad, ranges in sorted(numbers_posted_in(db, period).items()):
        slips = (slip for ends in ranges for slip in slips_around(db, pad, *ends, posted_by))
        yield from (gap for gap in gaps_in_pad(slips) if period.holds(gap.day))
