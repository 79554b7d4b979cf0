"""Whether a hand or a slip is booked, skipped as a duplicate, or refused.

A hand is known by its table, gaming day and id, and a slip by its action and ref. A slip with no
ref is known by its content, and by how many rows with that content come before it in its file.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Calendar, add_days
from domain.entries.actions import ACTIONS
from domain.entries.entries import Hand, Slip, rows_in
from domain.entries.identity import changed, first_difference
from domain.entries.rows import tender_of
from domain.house.house import House
from domain.ids import DEALER, hand_entry_id, id_key
from domain.problems import Problem, Refused, refusal
from domain.rules.intake.answers import (
    Answer,
    Duplicate,
    ToBook,
    conflict,
    heading_of,
    met_again,
    refuse_if_retired,
)
from domain.rules.intake.likeness import (
    booked_rows,
    has_same_details,
    is_alike,
    is_rough_for,
    is_same_content,
    is_same_time,
)
from domain.spelling import name_key, plain_ref
from domain.steps import parameter, words

_SPELT_OTHERWISE = "were booked with an id or a UTC offset written otherwise, and stay as booked"
_LOST_SECONDS = "are booked rows with their seconds lost, as a spreadsheet saves them"


class Version(NamedTuple):
    """One time that an entry was booked."""

    booking: Booking
    stands: bool  # if not, it was reversed


class Lookalike(NamedTuple):
    """An entry booked before this import, under any id, that could be the one in hand."""

    version: Version  # its latest
    is_in_file: bool = False  # whether another row of the file is that entry


class PlayFacts(NamedTuple):
    versions: Sequence[Version] = ()  # under the entry's own id, the latest first
    # For a slip: those with its action, table, player and amount, at about its time.
    # For a hand: those with its table and hand id on the day before or after, at about its time.
    lookalikes: Sequence[Lookalike] = ()
    began_at: int = 0  # the length of the log before this import


def versions_in(history: Sequence[Booking]) -> list[Version]:
    """The latest first."""
    versions, stands = [], True
    for booking in reversed(history):
        stands &= not isinstance(booking.heading, ev.EntryReversed)
        if isinstance(booking.heading, ev.EntryBooked):
            versions.append(Version(booking, stands))
    return versions


def decide_play(
    entry: Hand | Slip, content: str, facts: PlayFacts, house: House, *, rebook: bool = False
) -> Answer:
    """`content` is the entry's fingerprint."""
    answer: Answer = ToBook()
    if facts.versions or facts.lookalikes:
        if found := _booked_before(entry, content, facts, house.casino.calendar):
            answer = met_again(stands=found.stands, rebook=rebook, remark=found.remark)
        if isinstance(answer, Duplicate):
            return answer
        if facts.versions and facts.versions[0].stands:
            raise _conflict(entry, facts.versions[0].booking, facts.began_at)
    refuse_if_retired(entry, house)
    _refuse_if_table_cannot_have(entry, house)
    return answer


def ids_on_days_beside(hand: Hand, calendar: Calendar) -> list[str]:
    """Where other time-zone data would have put a hand that began as the gaming day changed."""
    if (int(hand.rows[0].at[11:13]) - calendar.day_starts.hour + 1) % 24 > 2:
        return []
    return [hand_entry_id(hand.table, add_days(hand.day, by), hand.label) for by in (-1, 1)]


def _booked_before(
    entry: Hand | Slip, content: str, facts: PlayFacts, calendar: Calendar
) -> Duplicate | None:
    if isinstance(entry, Slip) and not entry.row.ref:
        _refuse_if_signed_by_another(entry, content, facts)
    if found := _among(facts.versions, entry, content, calendar):
        return found
    if isinstance(entry, Slip):
        is_unsettled = entry.row.ref or not facts.versions
        return _under_another_id(entry, content, facts, calendar) if is_unsettled else None
    beside = [] if facts.versions else [each.version for each in facts.lookalikes]
    return _among(beside, entry, content, calendar)


def _among(
    versions: Sequence[Version], entry: Hand | Slip, content: str, calendar: Calendar
) -> Duplicate | None:
    for booking, stands in versions:
        if _has_content(booking, content):
            return Duplicate(stands)
        if is_alike(booking, entry, calendar):
            return Duplicate(stands, _SPELT_OTHERWISE)
        if stands and is_alike(booking, entry, calendar, roughly=True):
            return Duplicate(stands, _LOST_SECONDS)
    return None


def _under_another_id(
    slip: Slip, content: str, facts: PlayFacts, calendar: Calendar
) -> Duplicate | None:
    twins = [
        version
        for version, _ in facts.lookalikes
        if is_same_time(version.booking.heading.at or "", slip.row.at, calendar, slip.has_offset)
        and is_alike(version.booking, slip, calendar)
    ]
    # Exact twins with no ref are other repeats of this slip, and each has its own id.
    is_respelt = slip.row.ref or not all(_has_content(twin.booking, content) for twin in twins)
    if is_respelt and len(twins) >= slip.repeat:
        return Duplicate(any(twin.stands for twin in twins), _SPELT_OTHERWISE)
    if not facts.versions and slip.repeat == 1 and slip.source.sha256:  # nobody re-saves a feed
        for (booking, stands), is_in_file in facts.lookalikes:
            if stands and not is_in_file and not _is_plainly_another(slip, booking):
                _refuse_if_nearly(slip, booking)
    return None


def _refuse_if_signed_by_another(slip: Slip, content: str, facts: PlayFacts) -> None:
    """It may be a second slip at another window, or the first one with its signer corrected."""
    if not (facts.versions and facts.versions[0].stands):
        return
    booked = facts.versions[0].booking
    repeats = [booked, *(each.version.booking for each in facts.lookalikes)]
    if all(_has_other_signer(slip, each) for each in repeats if _has_content(each, content)):
        heading = heading_of(booked)
        raise refusal(
            f"this slip has no ref, and differs only in its signer from the one at {heading.file},"
            f" line {heading.line}: {slip.details['signed_by']} signed here, and"
            f" {_signer_of(booked)} there",
            "If they are two slips, give this one a ref. If they are one, leave this row out.",
        )


def _is_plainly_another(slip: Slip, booked: Booking) -> bool:
    """Whether a slip that resembles a booked one has been told apart from it."""
    if slip.row.ref and _has_other_signer(slip, booked):
        return True
    was = tender_of(booked.events[0])
    tender = {} if was == ACTIONS[slip.row.action].tenders[0] else {"tender": was}
    others = {column: cell for column, cell in slip.details.items() if column != "tender"}
    if has_same_details(booked, structs.replace(slip, details=others | tender)):
        return False
    # Its cage or the like differs. An empty cell may only mean that a file lacked the column.
    had_details = not has_same_details(booked, structs.replace(slip, details=tender))
    has_details = bool(slip.details.keys() - {"tender", "signed_by"})
    return bool(slip.row.ref) or (had_details and has_details)


def _refuse_if_nearly(slip: Slip, booked: Booking) -> None:
    at, ref = slip.row.at, slip.row.ref
    was, had = booked.heading.at or "", plain_ref(booked.heading.label or "")
    if was == at and not (ref and had and name_key(ref) != name_key(had)):
        how = "its ref, player, dealer, tender or cage written otherwise"
    elif not ref and (is_rough_for(at, was) or is_rough_for(was, at)):
        where = "here" if is_rough_for(at, was) else "there"
        how = f"the seconds lost {where}, as when a spreadsheet saves a file"
    else:
        return
    raise refusal(
        f"this seems to be {booked.entry}, booked at {was[11:-6]}, with {how}",
        "Leave the row out. If it is another slip, give it a ref and a time of its own.",
    )


def _conflict(entry: Hand | Slip, booked: Booking, began_at: int) -> Refused:
    day, table = booked.heading.day, booked.heading.table or ""
    line, difference = first_difference(booked_rows(booked), rows_in(entry))
    if entry.table != table:
        difference = changed("table", table, entry.table)
    elif isinstance(entry, Slip) and entry.tender != tender_of(booked.events[0]):
        difference = changed("tender", tender_of(booked.events[0]), entry.tender)
    elif isinstance(entry, Slip) and not has_same_details(booked, entry):
        difference = "its cage or another of its details is not as it was"
    error = conflict(booked, difference, began_at, line)
    if isinstance(entry, Hand) or ACTIONS[entry.row.action].is_opening:
        return error
    cage, here = getattr(booked.events[0], "cage", "cage"), entry.details.get("cage", "cage")
    is_at_another_cage = not table and cage != here
    if (entry.day, entry.table) == (day, table) and not is_at_another_cage:
        return error
    scope = "table" if entry.day == day else "day"
    where = (
        f"at {table or ('the cage' if cage == 'cage' else cage)}"
        if scope == "table"
        else f"on {day}"
    )
    setting = "table-day" if entry.ref_scope else scope
    remedy = (
        f'If refs start again each {scope}, set refs_unique_by = "{setting}" under [casino]'
        f" and run setup. If it is the same slip, one of the two has the wrong {scope}."
    )
    cause = f"the ref {entry.row.ref} was used {where} too; {error.problems[0].cause}"
    return Refused(Problem(cause, remedy, line=line))


def _refuse_if_table_cannot_have(entry: Hand | Slip, house: House) -> None:
    if isinstance(entry, Hand):
        if not house.table(entry.table).is_logged_on(entry.day):
            raise refusal(
                f'table {entry.table} has log = "none" on {entry.day}, so it takes no hands',
                words(
                    'Correct the table, or set log = "hands" and run setup with ',
                    parameter("applies_from", entry.day),
                    ".",
                ),
            )
    elif entry.row.player == DEALER:
        raise refusal(f"the dealer cannot make a {entry.row.action}", "Name the player.")
    elif not ACTIONS[entry.row.action].is_slip:  # a jackpot payout outside a hand
        table = house.table(entry.table)
        if table.is_logged_on(entry.day):
            raise refusal("the row has no hand id", "Fill in the hand that it is part of.")
        if not table.has_jackpot:
            raise refusal(f"table {table.name} has no jackpot", "Correct the table.")


def _has_content(booking: Booking, content: str) -> bool:
    return is_same_content(heading_of(booking).fingerprint, content)


def _signer_of(booking: Booking) -> str:
    signed = (event.signed_by for event in booking.events if isinstance(event, ev.SheetSigned))
    return next(signed, None) or ""


def _has_other_signer(slip: Slip, booked: Booking) -> bool:
    here, there = slip.details.get("signed_by", ""), _signer_of(booked)
    return bool(here and there) and id_key(here) != id_key(there)
