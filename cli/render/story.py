"""An entry's story as text for people."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from cli.render.screen import Screen
from ledger import HandStory
from ledger.frontend import (
    ACTIONS,
    BEGINNING,
    DEALER,
    Chapter,
    SeatVerdict,
    StoryStep,
    approval_words,
    entry_kinds,
    person_words,
    width_of,
    wrap,
)

_HEADINGS = {
    "booked": "Booked",
    "rebooked": "Booked again",
    "reversed": "Reversed",
    "restatement": "Jackpot restated",
    "pooling": "Moved to its table's fund",
    "joining": "Jackpot brought to the fund",
    "hand-gap": "Hand numbers checked",
    "resolution": "Finding resolved",
}
_STATES = {"live": "", "booked": "", "void": " (void)", "reversed": " (reversed)"}
_INDENT = "  "
_Cell = str | Decimal | None


def story_text(story: HandStory, screen: Screen) -> str:
    page = _Page(screen)
    words = story.kind.capitalize(), story.hand, story.table and f"at {story.table}"
    day = "" if story.day == BEGINNING else f", gaming day {story.day}"
    page.heading(f"{' '.join(filter(None, words))}{day}{_STATES[story.status]}")
    page.prose(f"{story.entry}, as known at position {story.position}", indent="")
    for chapter in story.chapters:
        _record(page, chapter, story.day if story.kind in entry_kinds() else None)
        if chapter.steps:
            _play(page, chapter, "play" if story.kind == "hand" else "slip")
        _consequences(page, chapter)
    return "\n".join(page.lines) + "\n"


class _Page:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.lines: list[str] = []

    def heading(self, text: str) -> None:
        self.gap()
        self.lines += map(self._screen.bold, wrap(self._screen.showable(text), self._screen.width))

    def gap(self) -> None:
        if self.lines:
            self.lines.append("")

    def prose(self, text: str, indent: str = _INDENT) -> None:
        lines = wrap(self._screen.showable(text), self._screen.width - len(indent))
        self.lines += [indent + line for line in lines]

    def aligned(self, rows: Sequence[Sequence[_Cell]], right: Collection[int]) -> list[str]:
        """Rows as lines, with the columns numbered in `right` set to the right."""
        cells = [[self._shown(cell) for cell in row] for row in rows]
        widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]

        def padded(row: Sequence[str]) -> Iterator[str]:
            for at, (cell, width) in enumerate(zip(row, widths, strict=True)):
                if width:
                    room = " " * (width - width_of(cell))
                    yield room + cell if at in right else cell + room

        return [(_INDENT + "  ".join(padded(row))).rstrip() for row in cells]

    def _shown(self, cell: _Cell) -> str:
        return f"{cell:z,f}" if isinstance(cell, Decimal) else self._screen.showable(cell or "")


def _record(page: _Page, chapter: Chapter, day: str | None) -> None:
    act = _HEADINGS.get(chapter.act, f"Amended ({chapter.act})")
    page.heading(f"{act} at position {chapter.position}")
    when = f"{chapter.recorded_at[:10]} {chapter.recorded_at[11:19]} UTC"
    approval = approval_words(chapter.approved_by, chapter.approval)
    recorded = f"Recorded by {person_words(chapter.by, chapter.login)} at {when}"
    page.prose(f"{recorded}, {approval}" if approval else recorded)
    if chapter.reason:
        page.prose(f"Reason: {chapter.reason}")
    if chapter.file:
        page.prose(f"From {chapter.file}" + (f", line {chapter.line}" if chapter.line else ""))
    if chapter.file_sha256:
        page.prose(f"SHA-256 {chapter.file_sha256}")
    if day and chapter.posting_day != day:
        page.prose(f"Posted on {chapter.posting_day}, because {day} had closed")


def _play(page: _Page, chapter: Chapter, what: str) -> None:
    began = chapter.steps[0].time
    dealer = f", dealt by {chapter.dealer}" if chapter.dealer else ""
    page.heading(f"The {what}, from {began[:10]} {began[11:19]} (UTC{_offset(began)}){dealer}")
    lines = page.aligned([_step(step) for step in chapter.steps], right={3})
    for step, line in zip(chapter.steps, lines, strict=True):
        page.lines.append(line)
        if step.note:
            page.prose(f"Note: {step.note}", indent=" " * len("  00:00:00  "))
    if chapter.why or chapter.verdicts:
        page.heading("The ruling")
        if chapter.why:
            page.prose(chapter.why)
            page.gap()
        header = ("player", "cards", "worth", "outcome", "due", "paid")
        page.lines += page.aligned([header, *map(_verdict, chapter.verdicts)], right={4, 5})


def _offset(time: str) -> str:
    return time[19:].lstrip(".0123456789")


def _step(step: StoryStep) -> Sequence[_Cell]:
    what = " ".join(filter(None, (ACTIONS[step.action].wording, step.cards)))
    if step.derived:
        return None, step.player, what, step.amount, "worked out, not logged"
    return step.time[11:19], step.player, what, step.amount, None


def _verdict(verdict: SeatVerdict) -> Sequence[_Cell]:
    hand = (verdict.player, verdict.cards or "-", verdict.worth or "-", verdict.outcome)
    if verdict.player == DEALER:
        return *hand, None, None
    return *hand, "?" if verdict.due is None else verdict.due, verdict.paid


def _consequences(page: _Page, chapter: Chapter) -> None:
    """A later booking is short, so it has no headings of its own."""

    def section(heading: str) -> None:
        if chapter.steps:
            page.heading(heading)
        else:
            page.gap()

    if chapter.remarks:
        page.gap()
    for remark in chapter.remarks:
        page.prose(remark)
    if chapter.findings:
        section("Findings")
    for finding in chapter.findings:
        player = f", {finding.player}" if finding.player else ""
        page.prose(f"{finding.id} {finding.status}: {finding.kind}{player}")
        page.prose(finding.detail, indent=_INDENT * 2)
    if chapter.postings:
        section("The postings")
        rows = [
            (posting.flow, posting.source, "->", posting.target, posting.amount)
            for posting in chapter.postings
        ]
        page.lines += page.aligned(rows, right={4})
    net = [(account, f"{gain:+,f}") for account, gain in sorted(chapter.net) if gain]
    if net and chapter.steps:
        page.heading("In all")
        page.lines += page.aligned(net, right={1})
