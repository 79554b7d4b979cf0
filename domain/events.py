"""Every kind of event in the log. Amounts are cents.

A class's name, fields and field order are its stored form, so none of them may change once
released: add a new version instead.
"""

from typing import ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, JsonValue


class Event(BaseModel):
    # Validators are built on first use, since most commands need few of them.
    model_config = ConfigDict(
        frozen=True, strict=True, extra="forbid", defer_build=True, cache_strings="keys"
    )
    schema_version: ClassVar[int] = 1


# Headings. A booking is a heading and the events that follow it in one entry's stream.


class Heading(Event):
    kind: str  # of entry: hand, buy-in, count, adjustment, close…
    size: int  # events in the booking, this one included
    table: str | None = None
    label: str | None = None  # the hand id, or the ref
    at: str | None = None  # when it began
    day: str  # the gaming day
    posting_day: str  # later than the gaming day for a prior-period item
    recorded_at: str
    by: str
    approved_by: str | None = None
    reason: str | None = None


class EntryBooked(Heading):
    """An entry came into the books."""

    dealer: str | None = None
    fingerprint: str | None = None
    file: str | None = None
    file_sha256: str | None = None
    line: int | None = None
    rebooked: bool | None = None  # true if it brings back content that had been reversed


class EntryReversed(Heading):
    """An entry was undone. The mirror of its postings follows."""


class EntryAmended(Heading):
    """Something elsewhere changed what an entry is owed, or the state of its findings."""

    purpose: Literal["restatement", "hand-gap", "resolution"]


# Rows of a play log.


class Played(Event):
    at: str
    dealer: str | None = None  # only where it is not the heading's
    ref: str | None = None
    note: str | None = None


class _Money(Played):
    player: str
    amount: int


class AntePlaced(_Money):
    """A player anted, and so took a seat."""


class FeeCollected(_Money):
    """A player paid the house's fee."""


class JackpotBetPlaced(_Money):
    """A player bet on the jackpot."""


class BetPlaced(_Money):
    """A player made the next bet."""


class PlayerFolded(Played):
    """A player gave up the hand."""

    player: str


class CardsDealt(Played):
    """A player, or the dealer, was dealt cards."""

    player: str
    cards: str


class FuryTurned(Played):
    """The Fury of the Dragon card was turned up."""

    cards: str


class CardsDiscarded(Played):
    """A player, or the dealer, threw cards away."""

    player: str
    cards: str


class CardsBought(_Money):
    """A player paid for draw cards."""

    cards: str | None = None


class DealerDrew(Played):
    """The dealer drew, free."""

    cards: str | None = None


class PayoutMade(_Money):
    """Chips were pushed to a player, returned stakes included."""

    derived: bool | None = None  # true if worked out from the cards, not logged


class JackpotPaid(_Money):
    """The jackpot was paid to a player, or to `dealer` for the house."""

    derived: bool | None = None


class HandEnded(Played):
    """The hand was played out."""


class HandVoided(Played):
    """The hand was a misdeal."""


class ChipsBought(_Money):
    """A buy-in: cash into the drop box, chips from the tray."""


class ChipsCashed(_Money):
    """A cash-out at the cage."""


class TipGiven(_Money):
    """A player tipped the dealers."""


class TrayFilled(Played):
    """Chips came from the cage to the tray."""

    amount: int


class TrayCredited(Played):
    """Chips went from the tray to the cage."""

    amount: int


# What the ledger ruled.


class Verdict(NamedTuple):
    player: str
    cards: str | None  # held at the end, if known
    worth: str | None  # "9", "4-high"
    outcome: str
    due: int | None


class HandRuled(Event):
    """Who won and why, as ruled at booking."""

    why: str
    verdicts: tuple[Verdict, ...]


class HandReversed(Event):
    """A hand that was played out no longer counts for the table or these players."""

    players: tuple[str, ...]


class PotCleared(Event):
    """What was left in the pot went to the tray; if negative, the tray made it up."""

    amount: int


class JackpotClaimed(Event):
    """Who, if anyone, was due the jackpot in a hand where it was due or paid."""

    winner: str | None = None
    derived: bool


class JackpotCovered(Event):
    """The tray bore what a party was paid beyond the jackpot's balance."""

    player: str
    amount: int


class JackpotCarriedOver(Event):
    """The jackpot went on to the next hand, with its balance as then known."""

    balance: int


class JackpotRestated(Event):
    """The jackpot at this hand turned out different. Both amounts are changes."""

    player: str
    amount: int
    covered: int
    balance: int  # what the jackpot is now known to have held


class Mirror(Event):
    """Undoes one posting."""

    flow: str
    source: str
    target: str
    amount: int


class StakeReturned(Mirror):
    """A posting of a void hand was given back."""


class PostingReversed(Mirror):
    """A posting of a reversed entry was undone."""


# Findings.


class FindingRaised(Event):
    """A rule was broken. Raised again under the same id, it is restated and open."""

    id: str
    kind: str
    player: str | None = None
    expected: int | str  # cents, or text
    actual: int | str
    detail: str


class FindingResolved(Event):
    """A person closed a finding, for the heading's reason."""

    id: str


class FindingWithdrawn(Event):
    """A finding's cause has gone."""

    id: str


# Counts, corrections and sign-offs.


class TableCounted(Event):
    """Places were physically counted. A cell that is absent was not."""

    opener: int | None = None
    closer: int | None = None
    drop: int | None = None
    fees: int | None = None
    jackpot: int | None = None


class ChipsMoved(Event):
    """An adjustment: chips really moved between two accounts."""

    source: str
    target: str
    amount: int


class CountChecked(Event):
    """One line of the reconciliation, as signed off."""

    table: str
    check: str
    expected: int
    counted: int | None = None


class OverShortPosted(Event):
    """A place was brought to its count. The amount is counted less book."""

    account: str
    amount: int


class BoxEmptied(Event):
    """A drop or fee box went to the cage."""

    account: str
    amount: int


class LegAbsorbed(Event):
    """A closed count already held this much of a late entry, so it goes to over/short."""

    account: str
    amount: int
    counted_on: str


class DayClosed(Event):
    """The heading's day, and every day before it, was signed off."""

    variance_threshold: int
    open_findings: int
    accepted_variances: bool


# The house.


class CasinoConfigured(Event):
    """The casino's settings, whole, with defaults resolved."""

    settings: dict[str, JsonValue]


class TableOpened(Event):
    """A table came into the ledger."""

    game: str
    has_fee_box: bool
    has_jackpot: bool
    opening_tray: int
    opening_jackpot: int
    rules: dict[str, JsonValue]


class RulesChanged(Event):
    """A table's rules, whole, for hands that begin at the heading's time or later."""

    rules: dict[str, JsonValue]


class TableRetired(Event):
    """A table takes no play after the heading's day."""


EVENT_TYPES: tuple[type[Event], ...] = (
    *(EntryBooked, EntryReversed, EntryAmended),
    *(AntePlaced, FeeCollected, JackpotBetPlaced, BetPlaced, PlayerFolded, CardsDealt, FuryTurned),
    *(CardsDiscarded, CardsBought, DealerDrew, PayoutMade, JackpotPaid, HandEnded, HandVoided),
    *(ChipsBought, ChipsCashed, TipGiven, TrayFilled, TrayCredited),
    *(HandRuled, PotCleared, JackpotClaimed, JackpotCovered, JackpotCarriedOver, JackpotRestated),
    *(StakeReturned, PostingReversed, HandReversed),
    *(FindingRaised, FindingResolved, FindingWithdrawn),
    *(TableCounted, ChipsMoved, CountChecked, OverShortPosted, BoxEmptied, LegAbsorbed, DayClosed),
    *(CasinoConfigured, TableOpened, RulesChanged, TableRetired),
)
