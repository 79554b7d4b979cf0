"""A file that the night's job could not book is a row of `status`, and so holds its day open.

Nobody is there to read a refusal at night, and the inbox may be cleared in the morning. So the log
keeps the fact. The row goes once the file is imported whole, either as it was or mended under the
same name. Otherwise two people must accept that the day does without the file.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING, add_days
from domain.rules.status.rows import StatusRow, row_id

_ADVICE = (
    "nightly says why. Mend the file and import it under the same name, or accept this row if the"
    " file is not wanted or its rows came in another"
)


class InputSeen(NamedTuple):
    name: str
    sha256: str  # empty if the file could not be opened
    begins: str | None  # its earliest gaming day, if that could be read


class LeftOutFile(NamedTuple):
    position: int
    day: str  # the first day that it holds open
    name: str
    sha256: str
    begins_by: str


def leave_out(
    file: InputSeen, needed_from: str, waiting: Sequence[LeftOutFile], first_open: str, today: str
) -> list[Draft]:
    """`needed_from` is the first gaming day that may have entries in what was not booked."""
    if any((each.name, each.sha256) == (file.name, file.sha256) for each in waiting):
        return []
    day = max(needed_from, first_open)
    day = today if day == BEGINNING else min(day, today)
    event = ev.FileLeftOut(begins_by=file.begins or add_days(today, -1))
    # The new row stands for any earlier version of the same file.
    return [*take_in(file, waiting, first_open), _draft(file, day, event)]


def take_in(file: InputSeen, waiting: Sequence[LeftOutFile], first_open: str) -> list[Draft]:
    """A sender may use one name every night, so a later day's file replaces no earlier one."""
    return [
        _draft(file, max(each.day, first_open), ev.FileTakenIn(left_out_at=each.position))
        for each in waiting
        if each.sha256 == file.sha256
        or (each.name == file.name and file.begins and file.begins <= each.begins_by)
    ]


def _draft(file: InputSeen, day: str, event: ev.Event) -> Draft:
    source = {"file": file.name, "file_sha256": file.sha256 or None}
    return Draft(Subject(ev.INBOX, ev.INBOX, day), [event], details=source)


def left_out_rows(files: Iterable[LeftOutFile]) -> Iterator[StatusRow]:
    for file in files:
        detail = f"{file.name} was in the inbox, and some or all of its rows could not be booked"
        yield StatusRow(row_id("U", file.day, file.position), file.day, None, None, detail, _ADVICE)
