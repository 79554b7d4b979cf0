"""What intake can answer. A refusal is raised."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.entries.entries import Entry
from domain.house.house import House
from domain.ids import id_key
from domain.problems import Problem, Refused, refusal
from domain.signoff import Signoff
from domain.steps import parameter, step, words


class Duplicate(NamedTuple):
    """The entry has been booked before, and is skipped."""

    stands: bool = True  # if not, it was reversed, and stays reversed
    remark: str = ""  # completes "3 of the duplicates …", where they are not exact


class ToBook(NamedTuple):
    """The entry is booked."""

    undoes_reversal: bool = False  # whether it brings back what had been reversed


Answer = Duplicate | ToBook


def met_again(*, stands: bool, rebook: bool, remark: str = "") -> Answer:
    """An entry that was booked before comes back only if it was reversed and is asked for."""
    return ToBook(undoes_reversal=True) if rebook and not stands else Duplicate(stands, remark)


def require_second_person(signoff: Signoff) -> None:
    """Two people made a reversal, so it takes two people to undo it."""
    if not signoff.approved_by:
        raise refusal(
            words(parameter("rebook"), " undoes a reversal, which takes a second person"),
            words("Give ", parameter("approved_by"), " the name of a second person."),
        )


def heading_of(booking: Booking) -> ev.EntryBooked:
    assert isinstance(booking.heading, ev.EntryBooked)
    return booking.heading


def refuse_if_retired(entry: Entry, house: House) -> None:
    table = house.tables.get(id_key(entry.table))
    if table and table.retired_on and entry.day > table.retired_on:
        raise refusal(
            f"table {entry.table} was retired on {table.retired_on}",
            "Correct the table, or reverse its retirement.",
        )


def conflict(booked: Booking, difference: str, began_at: int, line: int | None = None) -> Refused:
    """The id is taken by other content. `began_at` is the log's length before this import."""
    heading, entry = heading_of(booked), booked.entry
    detail = f"{difference} at {heading.file}, line {heading.line}"
    if booked.position > began_at:
        cause = f"{entry} comes twice in this import, with other content: {detail}"
        way = "name each one's shift" if heading.kind == "count" else "give it an id of its own"
        return Refused(Problem(cause, f"Remove one, or {way}.", line=line))
    remedy = words(
        "Correct this row or its id. Or, if the books are wrong, import it again after: ",
        step("reverse", entry=entry),
    )
    cause = f"{entry} is already booked with other content: {detail}"
    return Refused(Problem(cause, remedy, line=line))
