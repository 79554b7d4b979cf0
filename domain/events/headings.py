"""Headings. A booking is a heading and the events that follow it in one entry's stream."""

from domain.events.base import MovesNothing


class Heading(MovesNothing):
    kind: str  # of entry: hand, buy-in, count, adjustment, close…
    size: int  # events in the booking, this one included
    table: str | None = None
    label: str | None = None  # the hand id, or the ref
    at: str | None = None  # when it began
    day: str  # the gaming day
    posting_day: str  # later than the gaming day for a prior-period item
    recorded_at: str
    by: str
    approved_by: str | None = None
    reason: str | None = None


class EntryBooked(Heading, topic="EntryBooked/1"):
    """An entry came into the books."""

    dealer: str | None = None
    fingerprint: str | None = None
    file: str | None = None
    file_sha256: str | None = None
    line: int | None = None
    rebooked: bool | None = None  # true if it brings back content that had been reversed


class EntryReversed(Heading, topic="EntryReversed/1"):
    """An entry was undone. The mirror of its postings follows."""


class EntryAmended(Heading, topic="EntryAmended/1"):
    """A later change to an entry, such as a restated jackpot or a resolved finding."""

    purpose: str  # such as restatement, hand-gap or resolution
