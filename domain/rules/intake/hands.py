"""Turning a hand's rows into its events: the steps that every game shares."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

from domain import events as ev
from domain.accounting.accounts import Transfers, places
from domain.entries.actions import ACTIONS
from domain.entries.entries import Row
from domain.entries.rows import events_of
from domain.findings import Finding, finding_ids
from domain.games import GAMES
from domain.games.game import Game
from domain.games.ruling import Claim, Ruling
from domain.games.seats import Seat
from domain.house.funds import FundTerms
from domain.house.house import Table
from domain.ids import DEALER
from domain.problems import Problem, Refused
from domain.rules.jackpots.paying import Balance, feeding, given_by, settle_jackpot
from domain.settings import Settings

_MOST_HOURS_A_HAND = 12
_EMPTY = Balance()


class RuledHand(NamedTuple):
    """What its game's rules say of a hand."""

    ended_at: str
    ruling: Ruling | None = None  # None for a void
    is_derived: bool = False  # whether the payouts are what was due, since none were logged
    has_jackpot: bool = False


class PaidHand(Struct, frozen=True):
    """A hand with all settled but the jackpot, whose balance depends on the hands before it."""

    events: Sequence[ev.Event]
    transfers: Transfers  # that those events make
    findings: Sequence[Finding] = ()
    has_jackpot: bool = False
    given: int = 0  # to the jackpot, in cents
    claim: Claim | None = None
    ended_at: str = ""


def play_at_table(rows: Sequence[Row], table: Table, *, first_edition: bool = False) -> PaidHand:
    """`first_edition` rules as releases 1 and 2 did, to check a hand that one of them booked."""
    began, ended = datetime.fromisoformat(rows[0].at), datetime.fromisoformat(rows[-1].at)
    if abs(ended - began) > timedelta(hours=_MOST_HOURS_A_HAND):
        # Ids restart daily, so a lost `end` would join two days' hands into one.
        cause = (
            f"this hand ends over {_MOST_HOURS_A_HAND} hours from its start, on line {rows[0].line}"
        )
        remedy = "If they are two hands with one id, add the first one's end. Else mend the time."
        raise Refused(Problem(cause, remedy, line=rows[-1].line))
    ruled = rule_hand(rows, table.game, table.rules_at(began), first_edition=first_edition)
    return pay_hand(table.name, rows, ruled)


def rule_hand(
    rows: Sequence[Row], game_name: str, settings: Settings, *, first_edition: bool = False
) -> RuledHand:
    """Raises Refused, with the lines at fault, if the hand cannot be booked."""
    game = GAMES[game_name]
    play, last = rows[:-1], rows[-1]
    if last.action == "void":  # which may be called before a player has got as far as their ante
        _seat_players(play, game, game.seated_by + game.paid_before_seating)
        return RuledHand(last.at)
    seats = _seat_players(play, game, game.seated_by)
    if not seats:
        cause = f"this hand ends and nobody {'anted' if len(game.seated_by) == 1 else 'played'}"
        remedy = "Add the hand's missing rows, or close it with void."
        raise Refused(Problem(cause, remedy, line=last.line))

    rules = (game.first_edition_model if first_edition else game.rules_model).stored(settings)
    ruling = rules.rule(play, seats)
    ruling.findings.extend(_player_count(len(seats), game))
    is_derived = game.derives_payouts and not any("payout" in seat.money for seat in seats.values())
    if is_derived:
        _require_settled(ruling, last)
    else:
        ruling.findings.extend(_wrong_payouts(ruling, seats))
    return RuledHand(last.at, ruling, is_derived, rules.has_jackpot)


def pay_hand(table: str, rows: Sequence[Row], hand: RuledHand) -> PaidHand:
    """The rows as events, then the ruling, any derived payouts, and what the pot had left."""
    events, ruling, ended_at = events_of(rows), hand.ruling, hand.ended_at
    if ruling is None:
        events += ev.mirrors(ev.transfers_of(events, table), ev.StakeReturned)
        return PaidHand(events, ev.transfers_of(events, table))
    events.append(ev.HandRuled(why=ruling.why, verdicts=tuple(ruling.verdicts)))
    if hand.is_derived:
        events += [
            ev.PayoutMade(at=ended_at, player=verdict.player, amount=verdict.due, derived=True)
            for verdict in ruling.verdicts
            if verdict.due
        ]
    at, left_in_pot, given = places(table), 0, 0
    if ruling.findings and not hand.has_jackpot:  # chips meant for a jackpot have nowhere to go
        strays = (move for move in ev.transfers_of(events, table) if move.target == at.jackpot)
        events += ev.mirrors(strays, ev.StakeReturned)
    for move in (moves := ev.transfers_of(events, table)):
        if move.target == at.pot:
            left_in_pot += move.cents
        elif move.source == at.pot:
            left_in_pot -= move.cents
        if move.target == at.jackpot:  # what leaves it is the claim's to settle
            given += move.cents
    if left_in_pot:
        events.append(cleared := ev.PotCleared(amount=left_in_pot))
        moves += cleared.postings(at)
    return PaidHand(events, moves, ruling.findings, hand.has_jackpot, given, ruling.claim, ended_at)


def settle_hand(
    entry: str, table: str, hand: PaidHand, terms: FundTerms | None = None, before: Balance = _EMPTY
) -> list[ev.Event]:
    """The events that follow `hand.events`, given what its fund holds without the hand."""
    events, findings = list[ev.Event](), hand.findings
    if hand.has_jackpot or hand.claim:
        held = Balance(before.meter + hand.given)
        if terms and terms.is_shared:
            events += (fed := feeding(table, hand.events, hand.ended_at, terms))
            held = before.plus(given_by(fed))
        settled, wrong = settle_jackpot(hand.claim, hand.ended_at, terms or FundTerms(table), held)
        events += settled
        findings = [*findings, *wrong]
    if findings:
        events += raise_findings(entry, findings)
    return events


def raise_findings(entry: str, findings: Iterable[Finding]) -> list[ev.FindingRaised]:
    named = finding_ids(entry, findings)
    return [ev.FindingRaised(id=code, **finding._asdict()) for code, finding in named]


def _seat_players(rows: Sequence[Row], game: Game, seating: Sequence[str]) -> dict[str, Seat]:
    """The players in the order in which they took their seats, each with their own rows."""
    seats = {row.player: Seat(row.player) for row in rows if row.action in seating}
    seats.pop(DEALER, None)
    seats.pop("", None)
    problems: dict[str, Problem] = {}
    for row in rows:
        action, seat = row.action, seats.get(row.player)
        if seat is None or action not in game.actions:
            if problem := _misplaced(row, game):
                problems.setdefault(problem.cause, problem)
            continue
        seat.rows.append(row)
        if row.amount is not None:
            seat.money[action] = seat.money.get(action, 0) + row.amount
        elif action == "fold":
            seat.folded = True
    if problems:
        raise Refused(*problems.values())
    return seats


def _misplaced(row: Row, game: Game) -> Problem | None:
    """What is wrong with a row that no seated player could have made, if anything."""
    if row.action not in game.actions:
        cause = f"{game.title} has no action '{row.action}'"
        remedy = f"Check the table, or use one of: {', '.join(sorted(game.actions))}."
    elif row.player == DEALER and row.action not in game.dealer_actions:
        cause = f"in {game.title} the dealer has no '{row.action}'"
        remedy = "Name the player. 'dealer' is only the house's own hand."
    elif not row.player and ACTIONS[row.action].board_event and not game.has_board:
        cause, remedy = f"{row.action} needs a player", "Fill in the row's player."
    elif row.player not in ("", DEALER):
        cause = f"{row.player} has no {game.seated_by[0]} in this hand"
        remedy = f"Correct the player's id, or add their {game.seated_by[0]} row."
    else:
        return None
    return Problem(cause, remedy, line=row.line)


def _player_count(players: int, game: Game) -> list[Finding]:
    if players in game.player_counts:
        return []
    fewest, most = game.player_counts[0], game.player_counts[-1]
    nearest = fewest if players < fewest else most
    detail = f"{game.title} is for {fewest} to {most} players, and this hand had {players}"
    return [Finding("player-count", None, str(nearest), str(players), detail)]


def _wrong_payouts(ruling: Ruling, seats: Mapping[str, Seat]) -> list[Finding]:
    return [
        finding
        for verdict in ruling.verdicts
        if verdict.due is not None and verdict.player in seats
        for finding in seats[verdict.player].check("wrong-payout", "payout", verdict.due)
    ]


def _require_settled(ruling: Ruling, last: Row) -> None:
    unsettled = [verdict.player for verdict in ruling.verdicts if verdict.due is None]
    if unsettled:
        cause = f"the hand has no payout row, and its cards do not settle {', '.join(unsettled)}"
        for finding in ruling.findings:
            if finding.kind == "impossible-cards":
                cause += f" ({finding.actual})"
        remedy = "Add the payout rows (a payout of 0 if everyone lost), or all of the cards."
        raise Refused(Problem(cause, remedy, line=last.line))
