"""Who is paid what from a jackpot fund. No other rule depends on the order of play.

A game says who won (a `Claim`) without knowing the balance. The rules here turn a claim into
money, and do so again whenever a late hand, a reversal or a count changes what the fund held.

At a table's own jackpot, hands follow one another, so a hand takes place at the moment it began.
The tables of a shared fund play at the same time. There each contribution counts from the moment
it was made, and a winner is due what was on the meter when the winning hand ended.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import meter_of, places, reserve_of
from domain.findings import Finding, wrong_amount
from domain.games.ruling import Claim
from domain.house.funds import FundTerms
from domain.ids import DEALER, id_key
from domain.money import dollars
from domain.problems import refusal

WRONG_PAYOUT = "wrong-jackpot-payout"
_WHOLE = 100_00  # 100%, in hundredths


class Balance(NamedTuple):
    """What a fund holds, or a change in what it holds, in cents."""

    meter: int = 0  # what the next winner is due
    reserve: int = 0  # set aside to start the meter again

    def plus(self, other: "Balance") -> "Balance":
        return Balance(self.meter + other.meter, self.reserve + other.reserve)

    def less(self, other: "Balance") -> "Balance":
        return Balance(self.meter - other.meter, self.reserve - other.reserve)


class Award(NamedTuple):
    """What one party, a player or the dealer, got in one hand."""

    paid: int = 0
    covered: int = 0  # the part that the tray bore, because the meter held too little

    @property
    def taken(self) -> int:
        """What left the meter."""
        return self.paid - self.covered


class Settlement(NamedTuple):
    """What one claim did to a fund."""

    awards: Mapping[str, Award]  # by party
    reseeded: int = 0  # moved from the reserve to the meter afterwards
    findings: Sequence[Finding] = ()

    @property
    def paid(self) -> int:
        """What left the meter for players."""
        return sum(award.taken for party, award in self.awards.items() if party != DEALER)

    @property
    def house_won(self) -> int:
        return self.awards.get(DEALER, Award()).taken

    @property
    def change(self) -> Balance:
        return Balance(self.reseeded - self.paid - self.house_won, -self.reseeded)

    @property
    def to_tray(self) -> int:
        covered = sum(award.covered for party, award in self.awards.items() if party != DEALER)
        return self.house_won - covered


def _is_unknowable(claim: Claim, terms: FundTerms) -> bool:
    """Tables with no hand log feed the meter unseen, so only a logged payout says what it held."""
    return terms.has_counted_tables and claim.logged is None


def settle_claim(claim: Claim, held: Balance, terms: FundTerms) -> Settlement:
    """Pay a claim from a fund that already holds the hand's own contributions.

    A payout that is too small leaves the rest on the meter. The tray bears one that is too large.
    """
    prize = max(held.meter, 0)  # a reversal can leave less than an adjustment took out
    due = {claim.winner: prize} if claim.winner else {}
    paid = due if claim.logged is None else claim.logged
    awards: dict[str, Award] = {}
    findings: list[Finding] = []
    left = held.meter
    for party in [*due, *sorted(paid.keys() - due.keys(), key=id_key)]:
        expected, actual = due.get(party, 0), paid.get(party, 0)
        taken = min(actual, max(left, 0))
        is_share = claim.is_partial and party not in claim.undue
        if terms.has_counted_tables and (is_share or party in due):
            # The meter held more than the books know yet. The fund's count will show how much.
            taken, expected = actual, max(expected, actual)
        if is_share:
            expected = taken
        left -= taken
        awards[party] = Award(actual, actual - taken)
        if actual != expected:
            findings.append(wrong_amount(WRONG_PAYOUT, party, "the jackpot paid", expected, actual))
    if _is_unknowable(claim, terms):  # its fund gained such a table after the hand was booked
        detail = (
            "the jackpot paid is not logged, and tables with no hand log may have made it more"
            f" than {dollars(prize)}; reverse the hand, and import it with its jackpot-payout row"
        )
        findings.append(Finding(WRONG_PAYOUT, claim.winner, "a logged payout", "none", detail))
    # A winner who is paid too little has still won the whole meter, so the house starts it again.
    is_won_whole = claim.winner in paid or (left <= 0 and any(paid.values()))
    reseeded = min(terms.reseed, max(held.reserve, 0)) if is_won_whole else 0
    return Settlement(awards, reseeded, findings)


def settle_jackpot(
    claim: Claim | None, ended_at: str, terms: FundTerms, held: Balance
) -> tuple[list[ev.Event], Sequence[Finding]]:
    """How a hand ends for its jackpot: an award, a carry-over, or both.

    `held` is what the fund holds, the hand's own contributions included.
    """
    if claim is None:
        return [ev.JackpotCarriedOver(balance=held.meter)], ()
    if _is_unknowable(claim, terms):
        raise refusal(
            f"{claim.winner} wins the jackpot {terms.fund} in this hand, and the amount is not"
            " logged. It cannot be worked out, since tables with no hand log also feed that fund",
            f"Add a jackpot-payout row for {claim.winner}, with the amount that was paid.",
        )
    settlement = settle_claim(claim, held, terms)
    settled = list(award_events(claim, settlement, ended_at))
    if terms.is_shared:
        settled.append(fund_claimed(terms.fund, ended_at, held, settlement))
    if left := held.plus(settlement.change).meter:
        settled.append(ev.JackpotCarriedOver(balance=left))
    return settled, settlement.findings


def settle_slip(paid: ev.JackpotPaid, terms: FundTerms, held: Balance) -> list[ev.Event]:
    """What follows a payout from a shared fund at a table with no hand log."""
    claim = Claim(None, {paid.player: paid.amount}, is_partial=True)
    settlement = settle_claim(claim, held, terms)
    claimed = fund_claimed(terms.fund, paid.at, held, settlement)
    return [*award_events(claim, settlement, paid.at), claimed]


def feeding(
    table: str, events: Iterable[ev.Event], ended_at: str, terms: FundTerms
) -> list[ev.FundFed]:
    """Pass a hand's contributions on to a shared fund. Each one's reserve is rounded down."""
    at, ended = places(table), datetime.fromisoformat(ended_at)
    by_time: dict[str, tuple[int, int]] = {}
    for event in events:
        if not isinstance(event, ev.Played):
            continue
        for move in event.postings(at):
            if move.target == at.jackpot and move.cents:
                when = event.at if datetime.fromisoformat(event.at) < ended else ended_at
                amount, reserved = by_time.get(when, (0, 0))
                share = move.cents * terms.reserve_percent // _WHOLE
                by_time[when] = amount + move.cents, reserved + share
    contributions = tuple(ev.Contribution(when, *cents) for when, cents in by_time.items())
    return [ev.FundFed(fund=terms.fund, contributions=contributions)] if contributions else []


def given_by(events: Iterable[ev.Event]) -> Balance:
    """What these events' contributions add to a shared fund."""
    parts = [part for fed in events if isinstance(fed, ev.FundFed) for part in fed.contributions]
    reserved = sum(part.reserved for part in parts)
    return Balance(sum(part.amount for part in parts) - reserved, reserved)


def award_events(claim: Claim, settlement: Settlement, at: str) -> Iterator[ev.Event]:
    if claim.undue:
        yield ev.JackpotSharedWrongly(derived=False, undue=claim.undue)
    else:
        claimed = ev.JackpotShared if claim.is_partial else ev.JackpotClaimed
        yield claimed(winner=claim.winner, derived=claim.logged is None)
    for party, award in settlement.awards.items():
        if claim.logged is None:
            yield ev.JackpotPaid(at=at, player=party, amount=award.paid, derived=True)
        if award.covered:
            yield ev.JackpotCovered(player=party, amount=award.covered)


def fund_claimed(
    fund: str, at: str, held: Balance, now: Settlement, was: Settlement | None = None
) -> ev.FundClaimed:
    was = was or Settlement({})
    return ev.FundClaimed(
        fund=fund,
        at=at,
        paid=now.paid - was.paid,
        house_won=now.house_won - was.house_won,
        reseeded=now.reseeded - was.reseeded,
        meter=held.meter,
        reserve=held.reserve,
    )


class BookedClaim(NamedTuple):
    """A claim that is in the books, with all that restatements have since done to it."""

    table: str
    order: str  # its place in play order
    ended_at: str | None  # of its hand; only a shared fund keeps it
    claim: Claim
    settlement: Settlement
    terms: FundTerms


def restate(booked: BookedClaim, left: Balance) -> tuple[list[ev.Event], Settlement]:
    """Settle a claim again. `left` is what the books now show in the fund just after it.

    Returns the events that bring the books to the new settlement, and that settlement. A derived
    award changes. A logged payout stands, and its finding and the tray's share change.
    """
    was = booked.settlement
    held = left.less(was.change)
    now = settle_claim(booked.claim, held, booked.terms)
    events: list[ev.Event] = [
        ev.JackpotRestated(
            player=party,
            amount=award.paid - old.paid,
            covered=award.covered - old.covered,
            balance=held.meter,
        )
        for party, award in now.awards.items()
        if award != (old := was.awards.get(party, Award()))
    ]
    if booked.ended_at and (events or now.reseeded != was.reseeded):
        events.append(fund_claimed(booked.terms.fund, booked.ended_at, held, now, was))
    return events, now


class OpenCount(NamedTuple):
    """A count of a fund on a day that has not been closed. A cell that is None was not counted."""

    order: str
    meter: int | None
    reserve: int | None = None


class Pending(NamedTuple):
    """A change that closing the days so far will post to an account, at a place in play order."""

    account: str
    order: str
    cents: int


def pending_changes(
    start: Balance, history: Iterable[tuple[Balance, OpenCount | BookedClaim]]
) -> Iterator[Pending]:
    """What closing miscounted days will do to the awards that came after them.

    An award is booked on the fund's balance in the books, but the winner got what was really there.
    Until the close restates the award, the same shortage would show again on the day of the award.
    `history` has the counts and claims in order, each with what the books moved since the last one.
    """
    held = start
    for moved, happened in history:
        held = held.plus(moved)
        if isinstance(happened, OpenCount):
            meter = held.meter if happened.meter is None else happened.meter
            held = Balance(meter, held.reserve if happened.reserve is None else happened.reserve)
            continue
        was, (_, now) = happened.settlement, restate(happened, held)
        change, fund = now.change.less(was.change), happened.terms.fund
        held = held.plus(change)
        for account, cents in (
            (meter_of(fund), change.meter),
            (reserve_of(fund), change.reserve),
            (places(happened.table).tray, now.to_tray - was.to_tray),
        ):
            if cents:
                yield Pending(account, happened.order, cents)
