"""`rolled-marker`: an old marker is paid off and at once replaced, so its age starts again."""

from collections.abc import Iterator, Set

from domain.calendar import Period, days_between
from domain.rules.credit import DebtMove, Debtor, Share
from domain.rules.patterns.sightings import OLD_DAYS, Clue, Sighting, amount, grouped

_AT_ONCE_DAYS = 1  # between the payment and the new marker, whichever came first
# A regular often brings money for the last trip's marker and then draws another, so a payment in
# money counts only for an older marker than a payment in chips does.
_OLD_DAYS_IF_PAID_IN_MONEY = 60


def rolled_markers(debtor: Debtor, paid_in_chips: Set[str], days: Period) -> Iterator[Sighting]:
    """`paid_in_chips` holds the entries of the payments that were made in chips."""
    markers = [move for move in debtor.moves if move.kind == "marker"]
    markers_by_day = grouped(markers, lambda marker: marker.day)
    shares = list(debtor.shares())
    payments = (share for share in shares if share.payment.kind == "marker-payment")
    for payment, parts in grouped(payments, lambda share: share.payment).items():
        is_chips = payment.entry in paid_in_chips
        old_days = OLD_DAYS if is_chips else _OLD_DAYS_IF_PAID_IN_MONEY
        old = [part for part in parts if days_between(part.issue.day, payment.day) > old_days]
        paid = sum(part.cents for part in old)
        # One small payment on a long run of old markers makes the debt look no younger.
        if not old or paid < _still_old(debtor, shares, payment):
            continue
        new = [
            marker
            for day, of_day in markers_by_day.items()
            if abs(days_between(day, payment.day)) <= _AT_ONCE_DAYS
            for marker in of_day
        ]
        lent = sum(marker.cents for marker in new)
        day = max(move.posting_day for move in (payment, *new))
        if lent * 2 >= paid and days.holds(day):
            oldest = min((part.issue for part in old), key=lambda issue: issue.day)
            detail = (
                f"{debtor.player} paid {amount(paid)}{' in chips' * is_chips} on a debt that was"
                f" {days_between(oldest.day, payment.day)} days old ({oldest.ref}), and was lent"
                f" {amount(lent)} within a day. That makes an old debt look new, and a house"
                " seldom lends again at once to so slow a payer"
            )
            moves = (*(part.issue for part in old), payment, *new)
            clues = [Clue(one.entry, one.day, one.posting_day, abs(one.cents)) for one in moves]
            yield Sighting(debtor.player, day, min(paid, lent), detail, clues, payment.entry)


def _still_old(debtor: Debtor, shares: list[Share], payment: DebtMove) -> int:
    """What the player owed on old debts when the payment's day ended."""

    def is_old(issue: DebtMove) -> bool:
        return days_between(issue.day, payment.day) > OLD_DAYS

    lent = sum(move.cents for move in debtor.moves if move.cents > 0 and is_old(move))
    return lent - sum(
        share.cents for share in shares if share.payment.day <= payment.day and is_old(share.issue)
    )
