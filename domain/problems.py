"""What can go wrong, in the one shape that every message takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from domain.steps import words

MOST_PROBLEMS_LISTED = 100


@dataclass(frozen=True, slots=True)
class Problem:
    """Where something is wrong, what is wrong, and how to mend it."""

    cause: str
    remedy: str
    file: str | None = None
    line: int | None = None
    text: str | None = None  # the offending line, where there is one

    @property
    def where(self) -> str:
        line = f"line {self.line}" if self.line else None
        return ", ".join(part for part in (self.file, line) if part)

    @property
    def told(self) -> str:
        """Where the problem is, and its cause, on one line."""
        return words(self.where, ": ", self.cause) if self.where else self.cause

    def __str__(self) -> str:
        return str(self.told)


class LedgerError(Exception):
    """The base of every error that pitledger raises on purpose."""

    exit_code = 2

    def __init__(self, *problems: Problem, unlisted: int = 0) -> None:
        super().__init__(*problems)
        self.problems: Sequence[Problem] = problems
        self.unlisted = unlisted  # how many further problems were found, and not kept

    def __str__(self) -> str:
        return "\n".join(f"{problem}. {problem.remedy}" for problem in self.problems)


class Refused(LedgerError):
    """Bad usage or input. Nothing was stored."""


class Stale(Refused):
    """The figures changed after a person had looked at them. Nothing was stored."""


class Damaged(LedgerError):
    """The ledger, or an archive or receipt drawn from it, fails verification."""

    exit_code = 3


class Unavailable(LedgerError):
    """The database is unreachable, full or busy. Repeating the call is harmless."""

    exit_code = 4


def refusal(cause: str, remedy: str) -> Refused:
    return Refused(Problem(cause, remedy))


def not_text(what: str = "an argument") -> Refused:
    return refusal(words(what, " holds a character that is not text"), "Type it again.")


class ProblemList:
    """Keeps the first problems of a run and counts the rest."""

    def __init__(self) -> None:
        self.listed: list[Problem] = []
        self.unlisted = 0

    def extend(self, problems: Iterable[Problem], unlisted: int = 0) -> None:
        self.unlisted += unlisted
        for problem in problems:
            if len(self.listed) < MOST_PROBLEMS_LISTED:
                self.listed.append(problem)
            else:
                self.unlisted += 1

    def refuse_if_any(self) -> None:
        if self.listed:
            raise Refused(*self.listed, unlisted=self.unlisted)


def one_of(word: str, known: Sequence[str]) -> str:
    if word not in known:
        cause = f"'{word}' is not one of the choices{suggestion(word, known)}"
        raise refusal(cause, f"Use one of: {', '.join(known)}.")
    return word


def suggestion(word: str, known: Iterable[str]) -> str:
    """'; did you mean X?' for a near miss, else nothing."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), spellings, n=1)
    return f"; did you mean {spellings[close[0]]}?" if close else ""
