"""What a correction has just booked, in words, for its approver to read before it is kept."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain import events as ev
from domain.accounting.accounts import net_by_account
from domain.booking import Booking
from domain.ids import id_key
from domain.money import dollars
from domain.rules.counts import Check, marked_unchecked
from domain.rules.review.exceptions import departures
from domain.rules.status.verdict import counts_in_words
from ledger.commands.writing.journal import Journal
from projections.models.queries.corrections import finding_with_id


def effects_of(journal: Journal, bookings: Sequence[Booking]) -> Iterator[str]:
    yield from remarks_on(journal, bookings)
    for account, cents in net_of(bookings):
        yield f"{account} goes {'up' if cents > 0 else 'down'} by {dollars(abs(cents)):,}"


def remarks_on(journal: Journal, bookings: Sequence[Booking]) -> Iterator[str]:
    journal.flush()
    for booking in bookings:
        yield from filter(None, (_told(journal, booking, event) for event in booking.events))


def net_of(bookings: Sequence[Booking]) -> list[tuple[str, int]]:
    """Each account that changes, and by how many cents."""
    net: Counter[str] = Counter()
    for booking in bookings:
        # Every close empties the boxes, and saying so would bury what is out.
        moves = (move for move in booking.transfers if move.flow != "box-emptied")
        net.update(net_by_account(moves if booking.heading.kind == "close" else booking.transfers))
    return [(account, cents) for account, cents in sorted(net.items()) if cents]


def _told(journal: Journal, booking: Booking, event: ev.Event) -> str | None:
    db, table = journal.db, booking.heading.table or ""
    match event:
        case ev.CountChecked() if event.counted != event.expected:
            return _fault(event)
        case ev.DayTotalled():
            checks = [check for check in booking.events if isinstance(check, ev.CountChecked)]
            found = _counts_in_words(journal, booking.heading.day, checks)
            return f"{booking.heading.day}: {found}; book revenue is {dollars(event.revenue):,}"
        case ev.DayClosed() if event.open_findings:
            return f"findings left open: {event.open_findings:,}"
        case ev.FindingResolved() | ev.FindingWithdrawn():
            finding = finding_with_id(db, event.id)
            assert finding
            fate = "resolved" if isinstance(event, ev.FindingResolved) else "withdrawn"
            return f"finding {event.id} in {booking.entry} is {fate}: {finding.detail}"
        case ev.ControlLoosened():
            return f"LOOSENS a control: {event.change}"
        case ev.CasinoConfigured() | ev.RulesChanged():
            [change] = departures(journal.log.history(booking.entry, until=booking.position))
            return f"{table}: {change.detail}" if table else change.detail
    return None


def _fault(check: ev.CountChecked) -> str:
    shift = f", {check.shift} shift" if isinstance(check, ev.ShiftChecked) else ""
    place = f"{check.table} {check.check}{shift}"
    if check.counted is None:
        return f"{place}: {dollars(check.expected):,}, NOT COUNTED"
    off = check.counted - check.expected
    state = f"{dollars(abs(off)):,} {'OVER' if off > 0 else 'SHORT'}"
    return f"{place}: counted {dollars(check.counted):,}, {state}"


def _counts_in_words(journal: Journal, day: str, signed: Sequence[ev.CountChecked]) -> str:
    checks = []
    for each in signed:
        shift = each.shift if isinstance(each, ev.ShiftChecked) else None
        check = Check(each.table, each.check, each.expected, each.counted, shift)
        table = journal.house.tables.get(id_key(each.table))
        checks += marked_unchecked([check], table, day) if table else [check]
    return counts_in_words(checks, 0)
