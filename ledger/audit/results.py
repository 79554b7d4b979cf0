"""What the auditing calls give back: plain values, with money as Decimals and times as ISO text."""

from dataclasses import dataclass
from typing import Literal

from projections.report import Report
from projections.reports.entries.hand_story import HandStory

Proved = Literal["stood", "reversed", "booked"]


@dataclass(frozen=True, slots=True)
class LogState:
    """A log, known by its length and its Merkle root."""

    position: int
    root: str  # in hex
    events: int  # how many the call hashed, wrote or restored


@dataclass(frozen=True, slots=True)
class Recovery:
    """The staff were replaced without the keys that were in force."""

    request: str
    position: int
    recorded_at: str
    by: str
    approved_by: str
    reason: str
    accepted: bool = False  # whether the caller of verify has looked into it

    def __str__(self) -> str:
        return (
            f"{self.by} and {self.approved_by} replaced the staff WITHOUT the keys in force, by"
            f" {self.request} at position {self.position} on {self.recorded_at[:10]}: {self.reason}"
        )


@dataclass(frozen=True, slots=True)
class Verification:
    """What verify checked, in a ledger where it found no damage."""

    position: int
    root: str  # in hex
    events: int  # how many were checked: all of them, or those since an earlier run
    checkpoints: tuple[int, ...]  # the signed positions that the log was shown to extend
    hands_reruled: int
    differences: Report  # where today's code would rule otherwise
    notices: tuple[str, ...]
    signatures: int = 0  # of staff, on requests and their approvals
    recoveries: tuple[Recovery, ...] = ()  # which no signature can vouch for
    every_figure_checked: bool = True  # not so if another release stored some in another shape

    @property
    def needs_person(self) -> bool:
        """Whether a ruling differs, or a recovery of staff keys has not been accepted."""
        return bool(self.differences) or not all(each.accepted for each in self.recoveries)


@dataclass(frozen=True, slots=True)
class Receipt:
    """An entry, and what a receipt proves about it."""

    story: HandStory
    origin: str  # the log's name in its checkpoints
    position: int
    root: str  # in hex
    events: int
    # "stood" and "reversed" say how the entry was at the checkpoint, and the key signed for that.
    # "booked" says only that these events are in the log: a reversal may have been left off.
    proved: Proved
    left_out: int  # how many of the entry's events are not shown, for other patrons' privacy
