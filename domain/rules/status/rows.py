"""One row of `status`: a thing that needs a person, with its id and what to do next."""

import re
from base64 import b32encode
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from domain.calendar import Period, parse_day
from domain.events import Event
from domain.problems import Refused
from domain.steps import Blank, NextStep, step

_ID = re.compile(r"([0-9]{8})-(?:([0-9]{8})|[A-Z][A-Z2-7]{7})")
_ONLY_READ = ("entries", "investigate", "show")
_DONE_ALONE = ("mark-filed",)  # it records a form's number, and changes no figure
REASON = Blank("REASON")


class StatusRow(NamedTuple):
    id: str  # from `row_id`, unless the thing has an id of its own, as a finding does
    day: str  # the gaming day that the row is about
    table: str | None  # None if the row is about no one table
    cents: int | None  # the amount in question, if there is one
    detail: str  # what is the matter, in words
    advice: str = ""  # how to put it right, where that takes more than one command
    next: NextStep | None = None  # what to run next; None means "accept this row"
    last_day: str | None = None  # where the row covers a run of days
    kind: str = ""  # filled in from the list of kinds
    is_close_request: bool = False
    on_record: tuple[Event, ...] = ()  # what else accepting the row puts in the log

    @property
    def told(self) -> str:
        """Such as "2026-03-01 at CD1: the fees count is missing"."""
        return f"{' at '.join(filter(None, (self.day, self.table)))}: {self.detail}"

    def concerns(self, table: str | None) -> bool:
        return table is None or self.table in (None, table)


def row_id(letter: str, day: str, *figures: object) -> str:
    """An id such as 20260301-VK7QX2MA. `letter` is any capital but W (forms) or P (patrons).

    Kinds may share a letter, but each should have its own, so that no two rows get one id.
    Give every figure that a person would be accepting. If one changes, so does the id, and the
    row has to be accepted afresh.
    """
    code = b32encode(sha256("\0".join(map(str, (day, *figures))).encode()).digest())
    return f"{day.replace('-', '')}-{letter}{code[:7].decode()}"


def run_id(run: Period) -> str:
    """The id of a run of silent days, such as 20260301-20260304."""
    return "-".join(day.replace("-", "") for day in (run.first, run.last))


def days_of_id(name: str) -> Period | None:
    """The period whose status would list this id. None if it is not one of the two forms above."""
    with suppress(Refused):
        if parts := _ID.fullmatch(name):
            if "-W" in name:  # a late win is on the worklist of the day that it was posted on
                return Period(parse_day(parts[1]))
            return Period.of(first=parse_day(parts[1]), last=parse_day(parts[2] or parts[1]))
    return None


def next_step(row: StatusRow, *, has_staff: bool) -> NextStep:
    """The row's next step, with the key or second person that the ledger will ask for."""
    todo = row.next or step("accept", row.id, reason=REASON)
    if todo.command in _ONLY_READ or todo.command.startswith("report"):
        return todo
    if has_staff:
        return todo.given(sign_with=Blank("KEY"))
    return todo if todo.command in _DONE_ALONE else todo.given(approved_by=Blank("NAME"))
