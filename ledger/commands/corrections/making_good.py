"""Putting a mispaid hand right: an adjustment that counts as play, and resolves its finding."""

from collections.abc import Iterator, Sequence

from domain import events as ev
from domain.accounting.accounts import PLAYER, places, player_account
from domain.booking import since_last_reversal
from domain.commands import command_line
from domain.money import dollars
from domain.problems import refusal
from ledger.commands.corrections.resolving import resolve_named
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.findings import StoredFinding, findings_where
from projections.models.register import subject_of


def making_good(writer: Writer, move: ev.ChipsMoved, finding_id: str) -> ev.HandMadeGood:
    finding = _finding(writer, finding_id.strip().upper())
    tray, ends = places(finding.table_name).tray, {move.source, move.target}
    players = [end for end in ends if end.startswith(PLAYER)]
    named = player_account(finding.player) if finding.player else None
    if tray not in ends or not players or named not in (None, *players):
        raise refusal(
            f"finding {finding.id} is made good between {tray} and {named or 'a player'}",
            "Name those two accounts, or leave --finding out.",
        )
    return ev.HandMadeGood(
        source=move.source, target=move.target, amount=move.amount, finding=finding.id
    )


def settle_finding(writer: Writer, move: ev.HandMadeGood, day: str, signoff: Signoff) -> str:
    """Call it once the move is booked. Returns a sentence for the summary."""
    writer.journal.flush()
    finding = _finding(writer, move.finding)
    if day < finding.day:
        raise refusal(
            f"the hand of finding {finding.id} was not dealt until {finding.day}",
            "Give the day on which the chips moved.",
        )
    if finding.cost is not None:
        owed, paid = -finding.cost, _paid_so_far(writer, finding)
        if not 0 <= paid * (1 if owed > 0 else -1) <= abs(owed):
            way = "from the tray to the player" if owed > 0 else "from the player to the tray"
            raise refusal(
                f"finding {finding.id} is made good by {dollars(abs(owed)):,} in all, {way}",
                "Check the amount, the order of the accounts, and what is booked already.",
            )
        if paid != owed:
            return f" Finding {finding.id} is still {dollars(abs(owed - paid)):,} out."
    return f" {resolve_named(writer, signoff, [finding.id])[0]}"


def raise_again(writer: Writer, finding_id: str, signoff: Signoff) -> None:
    """When the adjustment that resolved it is reversed."""
    finding = _finding(writer, finding_id)
    if finding.status == "resolved":
        facts = {name: getattr(finding, name) for name in ev.FindingRaised.__struct_fields__}
        subject = subject_of(writer.db, finding.entry)
        writer.journal.append(
            ev.EntryAmended, subject, [ev.FindingRaised(**facts)], signoff, purpose="resolution"
        )


def _finding(writer: Writer, finding_id: str) -> StoredFinding:
    for finding in findings_where(writer.db, "id = ?", finding_id):
        return finding
    raise refusal(f"there is no finding {finding_id}", "Copy its id from: pitledger findings")


def warn_of_adjustments(writer: Writer, withdrawn: Sequence[StoredFinding]) -> None:
    """When a hand is reversed, the chips that made it good have still moved."""
    writer.warnings += [
        f"{entry} made this hand good, and still stands."
        f" If the corrected hand includes it: {command_line('reverse', '--entry', entry)}"
        for finding in withdrawn
        for entry, _ in _adjustments_for(writer, finding)
    ]


def _paid_so_far(writer: Writer, finding: StoredFinding) -> int:
    """To the player."""
    moves = (move for _, move in _adjustments_for(writer, finding))
    return sum(move.amount if move.target.startswith(PLAYER) else -move.amount for move in moves)


def _adjustments_for(
    writer: Writer, finding: StoredFinding
) -> Iterator[tuple[str, ev.HandMadeGood]]:
    standing = "table_name = ? AND kind = 'adjustment' AND status = 'live' ORDER BY entry"
    for (entry,) in writer.db.rows(
        f"SELECT entry FROM entries WHERE {standing}", finding.table_name
    ):
        move = since_last_reversal(writer.journal.log.history(entry))[0].events[0]
        if isinstance(move, ev.HandMadeGood) and move.finding == finding.id:
            yield entry, move
