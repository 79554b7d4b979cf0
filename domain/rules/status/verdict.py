"""The one verdict on the books: whether a person is needed. It comes from `status` alone.

`status`, `reconcile`, `nightly` and the audit page all take their headline from here, and their
exit code too. That the books balance is no verdict, since transfers cannot fail to balance.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from domain.rules.counts import Check
from domain.rules.status.kinds import summary_of


class BooksVerdict(NamedTuple):
    summary: str  # the rows that need a person now, such as "1 variance"; empty if none does
    not_yet_due: str = ""  # the same, for the counts of a day that is still being played
    scope: str = ""  # the part of the books that was looked at, such as "at CD1"
    has_confidential: bool = False  # a row that outsiders may not see needs a person too

    @property
    def needs_person(self) -> bool:
        return bool(self.summary) or self.has_confidential

    @property
    def headline(self) -> str:
        if self.summary:
            return f"Needs a person: {self.summary}."
        if self.has_confidential:
            return "Needs a person: something that is not shown here."
        if self.not_yet_due:
            return f"Still to come, on a day that has not ended: {self.not_yet_due}."
        return f"Nothing {self.scope}{' ' * bool(self.scope)}needs a person."


def verdict_on(kinds: Iterable[str], scope: str = "") -> BooksVerdict:
    """The verdict on some rows of `status`, given the kind of each."""
    return BooksVerdict(summary_of(kinds), scope=scope)


def is_due(kind: str, day: str, today: str) -> bool:
    """A night's job runs while the tables are in play, and today's counts cannot have come."""
    return kind != "not-counted" or day < today


def counts_in_words(checks: Sequence[Check], threshold: int) -> str:
    """What the counts showed. They are "balanced" only if every one was compared, and agreed."""
    if not checks:
        return "no play and no counts"
    found = Counter(_outcome(check, threshold) for check in checks)
    if found.keys() == {"ok"}:
        return "balanced"
    wording = {
        "ok": "count agrees" if found["ok"] == 1 else "counts agree",
        "out": "over or short",
        "small": "within the variance threshold",
        "not-counted": "not counted",
        "unchecked": "unchecked",
    }
    return ", ".join(f"{found[name]:,} {said}" for name, said in wording.items() if found[name])


def _outcome(check: Check, threshold: int) -> str:
    if check.variance:
        return "out" if check.needs_review(threshold) else "small"
    return check.status
