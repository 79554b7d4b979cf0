"""Whether a count is booked, skipped as a duplicate, or refused.

A count is known by its place, gaming day and shift. Its cells may come on several sheets, such as
the tray from the pit and the drop from the count room, but no cell may come with two values.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from domain import events as ev
from domain.booking import Booking
from domain.counts import cells_of, count_id, count_versions, counted_event
from domain.entries.columns import FURTHER_TABLE_CELLS
from domain.entries.entries import Count
from domain.entries.identity import changed
from domain.house.house import House
from domain.problems import Refused, refusal
from domain.rules.intake.answers import (
    Answer,
    Duplicate,
    ToBook,
    conflict,
    met_again,
    refuse_if_retired,
)
from domain.rules.intake.likeness import is_same_content
from domain.steps import step, words


class CountFacts(NamedTuple):
    history: Sequence[Booking] = ()  # every booking under the count's own id
    # The histories of the standing counts of that place and day that go the other way: by shift
    # where this one is of the whole day, or of the whole day where this one is by shift.
    other_way: Sequence[Sequence[Booking]] = ()
    is_day_closed: bool = False
    shifts_adopted_at: int = 0  # the position at which shifts were added to a ledger in use
    began_at: int = 0  # the length of the log before this import


def ids_the_other_way(count: Count, house: House) -> list[str]:
    shifts = [None] if count.shift else house.shift_times_on(count.day)
    return [count_id(count.table, count.day, shift) for shift in shifts]


def count_events(count: Count, history: Sequence[Booking]) -> list[ev.Event]:
    """The cells that are not yet booked, each with its denominations."""
    standing = count_versions(history)[-1]
    cells = {cell: cents for cell, cents in count.cells.items() if cell not in standing}
    piles = (pile for pile in count.piles if pile.cell in cells)
    return [counted_event(cells), *(ev.PileCounted(**asdict(pile)) for pile in piles)]


def decide_count(
    count: Count, content: str, facts: CountFacts, house: House, *, rebook: bool = False
) -> Answer:
    """`content` is the count's fingerprint."""
    *reversed_versions, standing = count_versions(facts.history)
    # A sheet that an earlier release booked had its fills, credits and win left unread.
    as_once_read = _without_further_figures(count.cells) or count.cells
    is_settled = facts.is_day_closed and standing == _without_further_figures(standing)
    if (as_once_read if is_settled else count.cells).items() <= standing.items():
        return Duplicate()
    sheets = (getattr(booking.heading, "fingerprint", None) for booking in facts.history)
    was_reversed = not as_once_read.items() <= standing.items() and (
        count.cells in reversed_versions
        or as_once_read in reversed_versions
        or any(is_same_content(sheet, content) for sheet in sheets)
    )
    answer = met_again(stands=False, rebook=rebook) if was_reversed else ToBook()
    if isinstance(answer, Duplicate):
        return answer
    for cell, cents in count.cells.items():
        if standing.get(cell, cents) != cents:
            raise _conflict(count, cell, standing[cell], facts)
    for other in facts.other_way:
        is_from_before_shifts = count.shift and other[0].position < facts.shifts_adopted_at
        if is_from_before_shifts and as_once_read.items() <= count_versions(other)[-1].items():
            return Duplicate()
        raise refusal(
            f"{count.table} is counted both whole and by shift on {count.day}",
            words(
                "Keep to one way. If the other is booked and wrong: ",
                step("reverse", entry=other[0].entry),
            ),
        )
    refuse_if_retired(count, house)
    return answer


def _conflict(count: Count, cell: str, booked_cents: int, facts: CountFacts) -> Refused:
    booked = (each for each in facts.history if isinstance(each.heading, ev.EntryBooked))
    *_, source = (booking for booking in booked if cell in cells_of(booking))
    error = conflict(source, changed(cell, booked_cents, count.cells[cell]), facts.began_at)
    if facts.is_day_closed and source.position <= facts.began_at:
        remedy = f"{count.day} is closed, so its count stands. Leave this row out."
        return refusal(error.problems[0].cause, remedy)
    return error


def _without_further_figures(cells: Mapping[str, int]) -> dict[str, int]:
    """The cells that releases 1 and 2 would have read from the same row."""
    further = {column.name for column in FURTHER_TABLE_CELLS}
    return {cell: cents for cell, cents in cells.items() if cell not in further}
