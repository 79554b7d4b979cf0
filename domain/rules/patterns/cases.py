"""From sightings to rows of `status`: which day a pattern holds open, and when it comes back.

A scheme that goes on is sighted day after day. One month's sightings of it make one *case*, which
belongs to the first open day on which it could be seen, and tells all that has been seen since.

An acceptance records the entries that the two people were shown. A sighting is answered when every
one of its entries has been accepted. So only an entry that is new, or whose figure has changed,
brings a pattern back. Reversing an entry does not, and nor does the passing of time.
"""

from collections.abc import Iterable, Iterator, Sequence, Set

from msgspec import Struct

from domain import events as ev
from domain.rules.patterns.kinds import PATTERNS
from domain.rules.patterns.sightings import Clue, Sighting, grouped
from domain.rules.status.rows import StatusRow, row_id
from domain.steps import step, words

Accepted = Set[tuple[str, str, int]]  # the (pattern, entry, cents) of each clue that was accepted


class Case(Struct, frozen=True):
    pattern: str
    days: Sequence[str]  # on which it was sighted, in order
    latest: Sighting
    clues: Sequence[Clue]  # of all its sightings, in order of day

    @property
    def id(self) -> str:
        seen = (f"{clue.entry} {clue.cents}" for clue in self.clues)
        return row_id(PATTERNS[self.pattern].letter, self.days[0], self.pattern, *seen)

    @property
    def record(self) -> ev.PatternAccepted:
        return ev.PatternAccepted(
            pattern=self.pattern,
            subject=self.latest.subject,
            first=self.clues[0].day,
            last=self.clues[-1].day,
            entries=tuple(clue.entry for clue in self.clues),
            amounts=tuple(clue.cents for clue in self.clues),
        )

    @property
    def row(self) -> StatusRow:
        day, latest = self.days[0], self.latest
        advice = f"this is only a reason to look, so {PATTERNS[self.pattern].advice}"
        return StatusRow(
            *(self.id, day, latest.table, latest.cents, f"{self.pattern}: {latest.detail}"),
            advice=words(advice, ". The entries are in: ", step("report patterns", day=day)),
            last_day=self.days[-1],
            on_record=(self.record,),
        )


def cases_of(pattern: str, sightings: Iterable[Sighting], accepted: Accepted) -> Iterator[Case]:
    unanswered = (
        sighting
        for sighting in sorted(sightings, key=lambda sighting: sighting.day)
        if any((pattern, clue.entry, clue.cents) not in accepted for clue in sighting.clues)
    )
    for seen in grouped(unanswered, lambda one: (one.subject, one.topic, one.day[:7])).values():
        clues = {clue for sighting in seen for clue in sighting.clues}
        in_order = sorted(clues, key=lambda clue: (clue.day, clue.entry, clue.cents))
        yield Case(pattern, sorted({sighting.day for sighting in seen}), seen[-1], in_order)
