"""An entry's story as plain values, and as flat rows in which `part` says what each one is."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Literal

from domain.rules.review.authorship import Approval
from projections.facts.review.authors import Authors
from projections.report import Column, Report, Value, money


@dataclass(frozen=True, slots=True)
class StoryStep:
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
class StoryPosting:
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
    """One booking of an entry: the entry itself, or something that happened to it later."""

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
    steps: tuple[StoryStep, ...]
    why: str | None  # of the ruling
    verdicts: tuple[SeatVerdict, ...]
    remarks: tuple[str, ...]  # on the jackpot, a misdeal or a closed day
    postings: tuple[StoryPosting, ...]
    net: tuple[tuple[str, Decimal], ...]  # what each account gained
    findings: tuple[FindingChange, ...]
    # A receipt holds only the entry itself, and so knows neither of these.
    login: str | None = field(default=None, compare=False)  # where it differs from `by`
    approval: Approval | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class HandStory:
    """The story of a hand or of any other entry. For a slip, `hand` holds the slip's ref."""

    entry: str
    table: str
    hand: str
    day: str
    status: Literal["live", "void", "reversed", "booked"]  # booked: a receipt proves no more
    position: int  # the story is as the ledger knew it here
    chapters: tuple[Chapter, ...]

    @property
    def kind(self) -> str:
        return self.entry.partition("/")[0]

    @property
    def play(self) -> Chapter:
        """The latest chapter that holds the hand's rows."""
        return next(chapter for chapter in reversed(self.chapters) if chapter.steps)

    @property
    def findings(self) -> tuple[FindingChange, ...]:
        """Each finding as it stands at the end."""
        return tuple(
            {
                finding.id: finding for chapter in self.chapters for finding in chapter.findings
            }.values()
        )

    @property
    def report(self) -> Report:
        """The whole story as flat rows."""
        return _flattened(self)


def with_authors(story: HandStory, authors: Authors) -> HandStory:
    def told(chapter: Chapter) -> Chapter:
        made = authors.at(chapter.position, chapter.by, chapter.approved_by)
        return replace(chapter, login=made.login, approval=made.approval)

    return replace(story, chapters=tuple(map(told, story.chapters)))


_COLUMNS = (
    Column("position", "count"),
    Column("part"),
    Column("time", "time"),
    Column("player"),
    Column("action"),
    money("amount", totalled=False),
    Column("cards"),
    Column("derived", "flag"),
    Column("worth"),
    Column("outcome"),
    money("due", totalled=False),
    money("paid", totalled=False),
    *map(Column, ("flow", "source", "target", "id", "kind", "expected", "actual", "status")),
    Column("note"),
    Column("posting_day", "day"),
    Column("recorded_at", "time"),
    *map(Column, ("by", "login", "approved_by", "approval", "reason", "dealer", "file")),
    Column("line", "count"),
    Column("file_sha256"),
)
_OF_A_BOOKING = (
    "posting_day",
    "recorded_at",
    "by",
    "login",
    "approved_by",
    "approval",
    "reason",
    "dealer",
    "file",
    "line",
    "file_sha256",
)


def _flattened(story: HandStory) -> Report:
    rows = [
        {column.name: None for column in _COLUMNS} | {"position": chapter.position} | row
        for chapter in story.chapters
        for row in _rows(chapter)
    ]
    notes = [f"{story.entry} is {story.status}, as known at position {story.position}."]
    subject = f"{story.table} {story.hand}".strip()
    title = ", ".join(filter(None, (story.kind.capitalize(), subject, story.day)))
    return Report(title, _COLUMNS, rows, notes)


def _rows(chapter: Chapter) -> Iterator[dict[str, Value]]:
    record = {name: getattr(chapter, name) for name in _OF_A_BOOKING}
    yield {"part": "booking", "action": chapter.act, **record}
    yield from ({"part": "step", **asdict(step)} for step in chapter.steps)
    if chapter.why:
        yield {"part": "ruling", "note": chapter.why}
    yield from ({"part": "verdict", **asdict(verdict)} for verdict in chapter.verdicts)
    for remark in chapter.remarks:
        yield {"part": "remark", "note": remark}
    yield from ({"part": "posting", **asdict(posting)} for posting in chapter.postings)
    for finding in map(asdict, chapter.findings):
        yield {"part": "finding", "note": finding.pop("detail"), **finding}
