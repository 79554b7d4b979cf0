"""A statement's own arithmetic, which proves that no line is missing and no sign was misread."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from domain.money import dollars
from domain.problems import Problem, Refused

_GET_IT_WHOLE = (
    "Download the whole statement again, with no filter. Money that left the bank needs a minus"
    " sign, or a debit column."
)


class RunningBalance(NamedTuple):
    line: int  # in the file
    day: str
    cents: int
    balance: int | None  # after it, if the file says


class Stated(NamedTuple):
    """A balance on a line of its own."""

    line: int
    cents: int


def opening_balance(
    rows: Sequence[RunningBalance], opening: Stated | None, closing: Stated | None
) -> int | None:
    """The balance before the first line. Refuses a file whose balances and lines disagree."""
    total = sum(row.cents for row in rows)
    if opening and closing and opening.cents + total != closing.cents:
        cause = (
            f"the opening balance and the lines make {dollars(opening.cents + total):,},"
            f" but the closing balance is {dollars(closing.cents):,}"
        )
        raise Refused(Problem(cause, _GET_IT_WHOLE, line=closing.line))
    stated = opening.cents if opening else closing and closing.cents - total
    possible = _possible_openings(rows, None if stated is None else [stated])
    return possible[0] if possible else None


def _possible_openings(
    rows: Sequence[RunningBalance], possible: list[int] | None
) -> list[int] | None:
    """Banks order a day's lines as they please, but one balance is always the day's last."""
    by_day: dict[str, list[RunningBalance]] = defaultdict(list)
    for row in rows:
        by_day[row.day].append(row)
    so_far = 0
    for day in sorted(by_day):
        so_far += sum(row.cents for row in by_day[day])
        shown = [row.balance - so_far for row in by_day[day] if row.balance is not None]
        if not shown:
            continue
        if possible is None:
            possible = _best_first(shown, by_day[day], so_far)
        elif not (possible := [cents for cents in possible if cents in shown]):
            cause = f"the balance on {day} does not follow from the lines"
            raise Refused(Problem(cause, _GET_IT_WHOLE, line=by_day[day][0].line))
    return possible


def _best_first(openings: list[int], of_day: Sequence[RunningBalance], so_far: int) -> list[int]:
    """The true opening also leads to the balance after the day's first line."""
    before_day = so_far - sum(row.cents for row in of_day)
    starts = {row.balance - row.cents - before_day for row in of_day if row.balance is not None}
    return sorted(openings, key=lambda cents: cents not in starts)
