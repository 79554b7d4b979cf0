"""Each jackpot's steps in play order, and the claims and awards among them."""

from domain import events as ev
from domain.accounts import places, split_account
from domain.booking import Booking
from domain.jackpot import count_order, play_order
from projections.folds.pending import Folds, Pending

_ADD_TO_STEP = "UPDATE jackpot_steps SET cents = cents + ? WHERE table_name = ? AND play_order = ?"
_DELETE_STEP = "DELETE FROM jackpot_steps WHERE table_name = ? AND play_order = ?"
_ADD_TO_AWARD = """
    INSERT INTO jackpot_awards VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (entry, party) DO UPDATE SET
        paid = jackpot_awards.paid + excluded.paid,
        covered = jackpot_awards.covered + excluded.covered
"""


def _order(booking: Booking) -> str:
    return play_order(booking.entry, booking.heading.day, booking.heading.at or "")


def _booked(heading: ev.EntryBooked, booking: Booking, pending: Pending) -> None:
    if heading.kind in ("hand", "adjustment"):
        for table, cents in booking.jackpot_changes().items():
            step = (table, _order(booking), booking.entry, cents, None)
            pending.inserts("jackpot_steps").append(step)


def _amended(_: ev.EntryAmended, booking: Booking, pending: Pending) -> None:
    for table, cents in booking.jackpot_changes().items():
        pending.change("jackpot_steps", _ADD_TO_STEP, cents, table, _order(booking))


def _reversed(heading: ev.EntryReversed, booking: Booking, pending: Pending) -> None:
    if heading.kind not in ("hand", "adjustment"):
        return
    for table in {heading.table, *booking.jackpot_changes()} - {None}:
        pending.change("jackpot_steps", _DELETE_STEP, table, _order(booking))
    for model in ("jackpot_claims", "jackpot_awards"):
        pending.change(model, f"DELETE FROM {model} WHERE entry = ?", booking.entry)


def _claimed(event: ev.JackpotClaimed, booking: Booking, pending: Pending) -> None:
    table = booking.heading.table or ""
    pending.inserts("jackpot_claims").append((booking.entry, event.winner, int(event.derived)))
    if places(table).jackpot not in booking.net:  # it moved nothing, yet can be restated
        pending.inserts("jackpot_steps").append((table, _order(booking), booking.entry, 0, None))


def _paid(event: ev.JackpotPaid, booking: Booking, pending: Pending) -> None:
    if ev.HandVoided not in map(type, booking.events):
        _award(booking, event.player, event.amount, 0, pending)


def _covered(event: ev.JackpotCovered, booking: Booking, pending: Pending) -> None:
    _award(booking, event.player, 0, event.amount, pending)


def _restated(event: ev.JackpotRestated, booking: Booking, pending: Pending) -> None:
    _award(booking, event.player, event.amount, event.covered, pending)


def _award(booking: Booking, party: str, paid: int, covered: int, pending: Pending) -> None:
    bets = (event for event in booking.events if isinstance(event, ev.JackpotBetPlaced))
    wager = sum(bet.amount for bet in bets if bet.player == party)
    pending.change("jackpot_awards", _ADD_TO_AWARD, booking.entry, party, paid, covered, wager)


def _checked(event: ev.CountChecked, booking: Booking, pending: Pending) -> None:
    if event.check == "jackpot" and event.counted is not None:
        posted = booking.net.get(places(event.table).jackpot, 0)
        step = (event.table, count_order(booking.heading.day), booking.entry, posted, event.counted)
        pending.inserts("jackpot_steps").append(step)


def _absorbed(event: ev.LegAbsorbed, _: Booking, pending: Pending) -> None:
    place, table = split_account(event.account)
    if place == "jackpot":
        order = count_order(event.counted_on)
        pending.change("jackpot_steps", _ADD_TO_STEP, -event.amount, table, order)


FOLDS: Folds = {
    ev.EntryBooked: _booked,
    ev.EntryAmended: _amended,
    ev.EntryReversed: _reversed,
    ev.JackpotClaimed: _claimed,
    ev.JackpotPaid: _paid,
    ev.JackpotCovered: _covered,
    ev.JackpotRestated: _restated,
    ev.CountChecked: _checked,
    ev.LegAbsorbed: _absorbed,
}
