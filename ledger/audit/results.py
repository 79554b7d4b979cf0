"""What the auditing calls give back: plain values, with money as Decimals and times as ISO text."""

from dataclasses import dataclass

from projections.hand_story import HandStory
from projections.report import Report


@dataclass(frozen=True, slots=True)
class LogState:
    """A log, known by its length and its Merkle root."""

    position: int
    root: str  # in hex
    events: int  # how many the call hashed, wrote or restored


@dataclass(frozen=True, slots=True)
class Verification:
    """A ledger that passed."""

    position: int
    root: str  # in hex
    events: int  # how many were checked: all of them, or those since an earlier run
    checkpoints: tuple[int, ...]  # the signed positions that the log was shown to extend
    hands_reruled: int
    differences: Report  # where today's code would rule otherwise
    notices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Receipt:
    """A hand, and the signed log that it is proved to be in."""

    story: HandStory
    origin: str  # the log's name in its checkpoints
    position: int
    root: str  # in hex
    events: int
