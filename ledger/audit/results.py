"""What the auditing calls give back: plain values, with money as Decimals and times as ISO text."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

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
class Step:
    position: int
    time: str
    player: str | None
    action: str  # as a play log spells it
    amount: Decimal | None
    cards: str | None
    note: str | None
    derived: bool  # worked out from the cards, not logged


@dataclass(frozen=True, slots=True)
class SeatVerdict:
    player: str
    cards: str | None
    worth: str | None
    outcome: str
    due: Decimal | None  # None if the logged cards do not say
    paid: Decimal  # the jackpot apart


@dataclass(frozen=True, slots=True)
class Posting:
    """Money that moved. One that undoes another runs the other way."""

    position: int
    flow: str
    source: str
    target: str
    amount: Decimal


@dataclass(frozen=True, slots=True)
class FindingChange:
    """A finding as one booking left it."""

    position: int
    id: str
    kind: str
    player: str | None
    expected: Decimal | str
    actual: Decimal | str
    detail: str
    status: str  # open, resolved or withdrawn


@dataclass(frozen=True, slots=True)
class Chapter:
    """One booking of a hand: the play itself, or something that happened to it later."""

    position: int
    act: str  # booked, rebooked, reversed, restatement, hand-gap or resolution
    posting_day: str
    recorded_at: str
    by: str
    approved_by: str | None
    reason: str | None
    dealer: str | None
    file: str | None
    file_sha256: str | None
    line: int | None
    steps: tuple[Step, ...]
    why: str | None  # of the ruling
    verdicts: tuple[SeatVerdict, ...]
    remarks: tuple[str, ...]  # on the jackpot, a misdeal or a closed day
    postings: tuple[Posting, ...]
    net: tuple[tuple[str, Decimal], ...]  # what each account gained
    findings: tuple[FindingChange, ...]


@dataclass(frozen=True, slots=True)
class HandStory:
    entry: str
    table: str
    hand: str
    day: str
    status: Literal["live", "void", "reversed"]
    position: int  # the story is as the ledger knew it here
    chapters: tuple[Chapter, ...]

    @property
    def play(self) -> Chapter:
        """The latest chapter that holds the hand's rows."""
        return next(chapter for chapter in reversed(self.chapters) if chapter.steps)

    @property
    def findings(self) -> tuple[FindingChange, ...]:
        """Each finding as it stands at the end."""
        return tuple({it.id: it for chapter in self.chapters for it in chapter.findings}.values())

    @property
    def report(self) -> Report:
        """The whole story as flat rows."""
        from ledger.audit.story_rows import story_report

        return story_report(self)


@dataclass(frozen=True, slots=True)
class Receipt:
    """A hand, and the signed log that it is proved to be in."""

    story: HandStory
    origin: str  # the log's name in its checkpoints
    position: int
    root: str  # in hex
    events: int
