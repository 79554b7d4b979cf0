"""A row of a file that the ledger has met before.

Every booking records its file's SHA-256 and its line. So the same line of the same file is a
duplicate however it would be read today, and the ways of reading files are free to improve.
"""

from typing import NamedTuple

from domain.rules.intake.answers import Answer, Duplicate, ToBook, met_again
from domain.steps import parameter, words

_READ_OTHERWISE = words(
    "come from a file that was booked before and would now be read differently. They stay as"
    " booked. To take them as they are now read, reverse them and import with ",
    parameter("rebook"),
)


class BookedLine(NamedTuple):
    """What became of the latest booking that was made from a line."""

    stands: bool  # if not, it was reversed
    settings_changed: bool  # whether the house file has been changed since


def decide_line(booked: BookedLine, *, rebook: bool, has_options: bool) -> Answer | None:
    """For a row that reads differently now. None means that it is judged like any other row.

    To mend a file that was read in the wrong date order, people reverse its entries, and import
    it again with an option or a new setting. Those rows are mended, and must come in.
    """
    if booked.stands or rebook or not (has_options or booked.settings_changed):
        return met_again(stands=booked.stands, rebook=rebook, remark=_READ_OTHERWISE)
    return None


def decide_refused_line(booked: BookedLine, why: str, *, rebook: bool) -> Duplicate | None:
    """For a row that would now be refused. None means that it is refused."""
    remark = words("stay as booked, though they would now be refused. The first is ", why)
    answer = met_again(stands=booked.stands, rebook=rebook, remark=remark)
    return None if isinstance(answer, ToBook) else answer


def decide_refused_file(why: str, *, rebook: bool) -> Duplicate | None:
    """For a file that has been booked, and would now be refused as a whole."""
    return None if rebook else decide_refused_line(BookedLine(True, False), why, rebook=False)
