"""Putting a mispaid hand right, by an adjustment that counts as play and resolves its finding."""

from collections.abc import Iterable

from domain import events as ev
from domain.accounting.accounts import PLAYER, places, player_account
from domain.booking import Decision
from domain.money import dollars
from domain.problems import refusal
from domain.rules.corrections.resolving import KnownFinding, decide_resolution, findings_named
from domain.signoff import Signoff
from domain.steps import parameter, words


def making_good(move: ev.ChipsMoved, finding: KnownFinding) -> ev.HandMadeGood:
    """The chips must pass between the hand's tray and the player who was mispaid."""
    raised, tray = finding.raised, places(finding.hand.table or "").tray
    ends = {move.source, move.target}
    players = [end for end in ends if end.startswith(PLAYER)]
    named = player_account(raised.player) if raised.player else None
    if tray not in ends or not players or named not in (None, *players):
        raise refusal(
            f"finding {raised.id} is made good between {tray} and {named or 'a player'}",
            words("Name those two accounts, or leave ", parameter("finding"), " out."),
        )
    return ev.HandMadeGood(
        source=move.source, target=move.target, amount=move.amount, finding=raised.id
    )


def decide_settlement(
    finding: KnownFinding, payments: Iterable[ev.ChipsMoved], day: str, by: str, signoff: Signoff
) -> Decision:
    """Resolves the finding once it is paid in full. `payments` include the one made on `day`."""
    name = finding.raised.id
    if day < finding.hand.day:
        raise refusal(
            f"the hand of finding {name} was not dealt until {finding.hand.day}",
            "Give the day on which the chips moved.",
        )
    if finding.cost is not None:
        owed = -finding.cost  # both of these are to the player
        paid = sum(move.amount * (1 if move.target.startswith(PLAYER) else -1) for move in payments)
        if not min(0, owed) <= paid <= max(0, owed):
            way = "from the tray to the player" if owed > 0 else "from the player to the tray"
            raise refusal(
                f"finding {name} is made good by {dollars(abs(owed)):,} in all, {way}",
                "Check the amount, the order of the accounts, and what is booked already.",
            )
        if paid != owed:
            return Decision(f"Finding {name} is still {dollars(abs(owed - paid)):,} out.")
    return decide_resolution(findings_named([name], {name: finding}), by, signoff)
