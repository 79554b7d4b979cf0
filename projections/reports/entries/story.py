"""An entry's stream, told as a story. It reads only what is stored, and never rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from domain import events as ev
from domain.booking import Booking, History
from domain.entries.actions import actions_by_event
from domain.entries.rows import player_of
from domain.ids import id_key, label_key
from domain.money import dollars, dollars_or_text
from domain.problems import refusal
from domain.rules.intake.denominations import denomination_name
from domain.rules.jackpots.paying import given_by
from domain.steps import Blank, step, words
from projections.books import Books
from projections.facts.review.authors import Authors
from projections.reports.entries.event_rows import in_words
from projections.reports.entries.hand_story import (
    Chapter,
    FindingChange,
    HandStory,
    SeatVerdict,
    StoryPosting,
    StoryStep,
    with_authors,
)

_LIST_ENTRIES = step("entries", day=Blank("DAY"))


class WithheldEvent(ev.MovesNothing):
    """Keeps the place of an event that a receipt does not show. It is never stored."""


def entry_named(history: History, name: str) -> str:
    """An entry's id as a person may type it: in any case, and with 007 for 7."""
    start, slash, label = name.strip().rpartition("/")
    spellings = (name.strip(), id_key(name), f"{id_key(start)}{slash}{label_key(label)}")
    storable = (entry for entry in spellings if entry.isprintable())
    if entry := next(filter(history, storable), None):
        return entry
    raise refusal(f"there is no entry {name}", words("List a day's entries with: ", _LIST_ENTRIES))


def tell_hand(books: Books, entry: str, until_position: int) -> HandStory:
    """Raises Refused if the entry had not been booked by then."""
    story = story_of(bookings_until(books.history, entry, until_position), until_position)
    return with_authors(story, Authors(books.db))


def bookings_until(history: History, entry: str, position: int | None = None) -> list[Booking]:
    """An entry's bookings: all of them, or those up to a position. There is at least one."""
    bookings = list(history(entry))
    if not bookings:
        remedy = words("List a day's hands with: ", _LIST_ENTRIES.given(kind="hand"))
        raise refusal(f"there is no {entry}", remedy)
    if position is not None and bookings[0].last_position > position:
        raise refusal(
            f"{entry} had not been booked by position {position}",
            f"Use a moment or a checkpoint from position {bookings[0].last_position} on.",
        )
    return [each for each in bookings if position is None or each.last_position <= position]


def story_of(bookings: Sequence[Booking], position: int) -> HandStory:
    findings: dict[str, FindingChange] = {}
    reversed_at = min(
        (past.position for past in bookings if past.act == "reversed"), default=position
    )
    chapters = tuple(_chapter(booking, findings, reversed_at) for booking in bookings)
    heading = bookings[0].heading
    subject = (bookings[0].entry, heading.table or "", heading.label or "", heading.day)
    return HandStory(*subject, _status(chapters), position, chapters)


def _status(chapters: Sequence[Chapter]) -> Literal["live", "void", "reversed"]:
    for chapter in reversed(chapters):
        if chapter.act == "reversed":
            return "reversed"
        if chapter.act in ("booked", "rebooked", "acceptance"):
            return "void" if any(row.action == "void" for row in chapter.steps) else "live"
    return "live"


def _chapter(booking: Booking, findings: dict[str, FindingChange], reversed_at: int) -> Chapter:
    heading = booking.heading
    source = heading if isinstance(heading, ev.EntryBooked) else None
    ruling = next((event for event in booking.events if isinstance(event, ev.HandRuled)), None)
    return Chapter(
        position=booking.position,
        act="rebooked" if source and booking.position > reversed_at else booking.act,
        posting_day=heading.posting_day,
        recorded_at=heading.recorded_at,
        by=heading.by,
        approved_by=heading.approved_by,
        reason=heading.reason,
        dealer=source.dealer if source else None,
        file=source.file if source else None,
        file_sha256=source.file_sha256 if source else None,
        line=source.line if source else None,
        steps=tuple(_steps(booking)),
        why=(ruling.why or None) if ruling else None,
        verdicts=tuple(_verdict(verdict, booking) for verdict in ruling.verdicts) if ruling else (),
        remarks=tuple(filter(None, _remarks(booking))),
        postings=tuple(_postings(booking)),
        net=tuple((account, dollars(cents)) for account, cents in booking.net.items()),
        findings=tuple(_finding_changes(booking, findings)),
    )


def _placed(booking: Booking) -> Iterator[tuple[int, ev.Event]]:
    return enumerate(booking.events, booking.position + 1)


def _steps(booking: Booking) -> Iterator[StoryStep]:
    for position, event in _placed(booking):
        if isinstance(event, ev.Played):
            cents = getattr(event, "amount", None)
            yield StoryStep(
                position,
                event.at,
                player_of(event),
                actions_by_event()[type(event)].name,
                None if cents is None else dollars(cents),
                getattr(event, "cards", None),
                event.note,
                bool(getattr(event, "derived", None)),
            )


def _verdict(verdict: ev.Verdict, booking: Booking) -> SeatVerdict:
    player, cards, worth, outcome, due = verdict
    payouts = (event for event in booking.events if isinstance(event, ev.PayoutMade))
    paid = sum(payout.amount for payout in payouts if payout.player == player)
    owed = None if due is None else dollars(due)
    return SeatVerdict(player, cards, worth, outcome, owed, dollars(paid))


def _postings(booking: Booking) -> Iterator[StoryPosting]:
    for position, event in _placed(booking):
        for move in ev.transfers_of([event], booking.heading.table):
            ends = (move.target, move.source) if move.cents < 0 else (move.source, move.target)
            yield StoryPosting(position, move.flow, *ends, dollars(abs(move.cents)))


def _remarks(booking: Booking) -> Iterator[str | None]:
    for event in booking.events:
        is_told = booking.heading.kind == "hand" or isinstance(event, ev.Mirror | WithheldEvent)
        yield _remark(event) or (None if is_told else in_words(event))


def _remark(event: ev.Event) -> str | None:
    match event:
        case ev.HandVoided():
            return "A misdeal: every stake was given back."
        case ev.PileCounted(denomination=1):
            return f"The {event.cell} has {dollars(event.pieces):,} in coin."
        case ev.PileCounted():
            size, worth = denomination_name(event.denomination), event.denomination * event.pieces
            return f"The {event.cell} has {event.pieces:,} of {size}, making {dollars(worth):,}."
        case ev.JackpotCarriedOver():
            return f"The jackpot went on at {dollars(event.balance):,}, as then known."
        case ev.JackpotCovered():
            return f"{event.player} was paid {dollars(event.amount):,} more than the jackpot held."
        case ev.JackpotRestated():
            return _restatement(event)
        case ev.FundFed():
            meter, reserve = given_by([event])
            kept = f", and {dollars(reserve):,} into its reserve" if reserve else ""
            return f"{dollars(meter):,} went on the meter of {event.fund}{kept}."
        case ev.FundClaimed() if event.reseeded:
            way = "from its reserve" if event.reseeded > 0 else "back to its reserve"
            return f"To reseed {event.fund}, {dollars(abs(event.reseeded)):,} moved {way}."
        case ev.LegAbsorbed():
            return (
                f"The closed count of {event.counted_on} already held this change of"
                f" {dollars(event.amount):+,} in {event.account}, so it went to over/short."
            )
    return None


def _restatement(event: ev.JackpotRestated) -> str:
    changes = {f"the award to {event.player}": event.amount, "the tray's share": event.covered}
    told = (f"{what} changed by {dollars(cents):+,}" for what, cents in changes.items() if cents)
    return f"The jackpot turned out to hold {dollars(event.balance):,}, so {' and '.join(told)}."


def _finding_changes(booking: Booking, known: dict[str, FindingChange]) -> Iterator[FindingChange]:
    """`known` carries each finding from one booking to the next."""
    for position, event in _placed(booking):
        if isinstance(event, ev.FindingRaised):
            facts = (
                event.kind,
                event.player,
                dollars_or_text(event.expected),
                dollars_or_text(event.actual),
            )
            known[event.id] = FindingChange(position, event.id, *facts, event.detail, "open")
            yield known[event.id]
        elif isinstance(event, ev.FindingResolved | ev.FindingWithdrawn) and event.id in known:
            status = "resolved" if isinstance(event, ev.FindingResolved) else "withdrawn"
            yield replace(known[event.id], position=position, status=status)
