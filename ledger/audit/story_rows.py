"""A hand's story as flat rows, for a spreadsheet or a script. `part` says what each row is."""

from collections.abc import Iterator
from dataclasses import asdict

from ledger.audit.results import Chapter, HandStory
from projections.report import Column, Report, Value, money

_COLUMNS = (
    *(Column("position", "count"), Column("part"), Column("time", "time"), Column("player")),
    *(Column("action"), money("amount", totalled=False), Column("cards")),
    *(Column("derived", "flag"), Column("worth"), Column("outcome")),
    *(money("due", totalled=False), money("paid", totalled=False)),
    *map(Column, ("flow", "source", "target", "id", "kind", "expected", "actual", "status")),
    *(Column("note"), Column("posting_day", "day"), Column("recorded_at", "time")),
    *map(Column, ("by", "approved_by", "reason", "dealer", "file")),
    *(Column("line", "count"), Column("file_sha256")),
)
_OF_A_BOOKING = (
    *("posting_day", "recorded_at", "by", "approved_by", "reason"),
    *("dealer", "file", "line", "file_sha256"),
)


def story_report(story: HandStory) -> Report:
    rows = [
        {column.name: None for column in _COLUMNS} | {"position": chapter.position} | row
        for chapter in story.chapters
        for row in _rows(chapter)
    ]
    notes = [f"{story.entry} is {story.status}, as known at position {story.position}."]
    return Report(f"Hand, {story.table} {story.hand}, {story.day}", _COLUMNS, rows, notes)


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
