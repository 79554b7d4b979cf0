"""`credit-after-loss`: a new marker after a write-off, or while a returned check is unpaid."""

from collections.abc import Iterator

from domain.calendar import Period
from domain.rules.credit import RETURNED_CHECK, WRITE_OFF, DebtMove, Debtor, write_off_entry
from domain.rules.patterns.sightings import Clue, Sighting, amount, total_of


def credit_after_loss(debtor: Debtor, days: Period) -> Iterator[Sighting]:
    clues: list[Clue] = []
    for number, move in enumerate(debtor.moves):
        if move.kind != "marker" or not days.holds(move.posting_day):
            continue
        if loss := _write_off_before(debtor, move) or _unpaid_check(Debtor(debtor.moves[:number])):
            clues.append(_clue(move))
            what = (
                f"{amount(-loss.cents)} of their debt was written off on {loss.day}"
                if loss.kind == WRITE_OFF
                else f"their check {loss.ref} for {amount(loss.cents)} came back, and was unpaid"
            )
            lent, after = total_of(clues), "after"
            if loss.day > move.day:
                after = f"on a marker dated {move.day}, which was booked only after"
            detail = (
                f"{debtor.player} was lent {amount(lent)} {after} {what}."
                " A house seldom lends again to someone who has not paid"
            )
            yield Sighting(debtor.player, move.posting_day, lent, detail, [_clue(loss), *clues])


def _write_off_before(debtor: Debtor, marker: DebtMove) -> DebtMove | None:
    """A write-off has no time of day, so on one day the order of booking decides."""
    earlier = (
        move
        for move in reversed(debtor.moves)
        if move.kind == WRITE_OFF
        and move.entry != write_off_entry(marker.entry)
        and (move.day < marker.day or move.position < marker.position)
    )
    return next(earlier, None)


def _unpaid_check(so_far: Debtor) -> DebtMove | None:
    if not any(move.kind == RETURNED_CHECK for move in so_far.moves):
        return None
    unpaid = (debt.issue for debt in so_far.debts if debt.paid < debt.issue.cents)
    return next((issue for issue in unpaid if issue.kind == RETURNED_CHECK), None)


def _clue(move: DebtMove) -> Clue:
    return Clue(move.entry, move.day, move.posting_day, abs(move.cents))
