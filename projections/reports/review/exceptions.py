"""The exception report: all that was posted in a period other than by the routine."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from domain import events as ev
from domain.booking import Booking, History, as_posted, first_position, unposted
from domain.calendar import Period
from domain.counts import count_versions
from domain.house.staff import RECOVERY, STAFF, staff_before, staff_changes
from domain.money import dollars
from projections.books import Books
from projections.facts.credit import breaches
from projections.facts.late_counts import described, late_variances
from projections.facts.slip_gaps import slip_gaps
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.daily import after_openings
from projections.reports.review.changed_settings import changed_casino, changed_rules
from projections.reports.review.late_hands import with_late_files
from projections.reports.review.sample import amount_of

# `entries` tells only whether a hand's latest version is void, so earlier versions are read too.
# For NOT EXISTS, PostgreSQL would hash every entry of the ledger.
_UNUSUAL = """
    SELECT position, entry FROM bookings
    WHERE posting_day BETWEEN ? AND ?
    AND kind <> 'takings' AND act NOT IN ('hand-gap', 'unposting') AND (
        act <> 'booked' OR day <> posting_day
        OR kind IN ('adjustment', 'write-off', 'casino', 'clock', 'table', 'retirement', 'close')
        OR kind IN ('staff', 'merge', 'void-slip')
        OR kind = 'hand' AND (
            SELECT 1 FROM entries
            WHERE entry = bookings.entry AND position = bookings.position AND status = 'live'
        ) IS NULL
    )
    ORDER BY posting_day, position
"""
_APPROVED_AT = """
    SELECT 1 FROM requests WHERE entry IN (SELECT entry FROM bookings WHERE position = ?)
    AND action = ? AND status = 'approved'
"""
_COLUMNS = (
    *(Column("day", "day"), Column("kind"), Column("table"), Column("detail")),
    *(money("amount", totalled=False), Column("approved_by"), Column("by", minor=True)),
    *(Column("reason", minor=3), Column("entry", minor=2)),
    *(Column("gaming_day", "day", minor=True), Column("position", "count", minor=True)),
)
_Exception = tuple[str, str, int | None]  # kind, detail and cents


def exceptions_report(books: Books, period: Period) -> Report:
    """List voids, corrections, late entries and slip gaps."""
    late_files: dict[Value, str] = {}
    rows = [*_booked_rows(books, period, lru_cache(maxsize=256)(books.history), late_files)]
    rows += (
        (day, "slip-gap", None, detail, None, None, None, None, None, day, None)
        for day, detail, *_ in sorted(slip_gaps(books.db, period, period.last))
    )
    rows += (
        (
            one.move.posting_day,
            one.kind,
            None,
            one.detail,
            one.excess,
            None,
            None,
            None,
            one.move.entry,
            one.move.day,
            one.move.position,
        )
        for one in breaches(books, period)
    )
    rows.sort(key=lambda row: str(row[0]))
    return with_late_files(tabulate(f"Exceptions, {period}", _COLUMNS, rows), late_files)


def _booked_rows(
    books: Books, period: Period, history: History, late_files: dict[Value, str]
) -> Iterator[Sequence[Value]]:
    """Notes in `late_files` where each late hand came from."""
    for posted_at, entry in books.db.rows(_UNUSUAL, after_openings(period).first, period.last):
        if posted_at in unposted(history(entry)):  # it is listed on the day that it was moved to
            continue
        position = first_position(history(entry), posted_at)
        bookings = [past for past in as_posted(history(entry)) if past.position <= position]
        heading = bookings[-1].heading
        if isinstance(heading, ev.EntryBooked) and heading.kind == "hand" and heading.file:
            late_files[position] = heading.file
        found = list(_exceptions(books, bookings, history))
        if position != posted_at and not isinstance(heading, ev.EntryAmended):
            detail = f"{_named(bookings[-1])} came after a close that was undone"
            cents = amount_of(bookings[-1]) if isinstance(heading, ev.EntryBooked) else None
            found.append(("reposting", detail, cents))
        for kind, detail, cents in found:
            yield (
                *(heading.posting_day, kind, heading.table),
                f"{detail}: {heading.reason}" if heading.reason else detail,
                *(cents, heading.approved_by, heading.by, heading.reason),
                *(entry, heading.day, position),
            )


def _exceptions(
    books: Books, bookings: Sequence[Booking], history: History
) -> Iterator[_Exception]:
    """What is unusual in the last of an entry's bookings."""
    booking = bookings[-1]
    heading = booking.heading
    if isinstance(heading, ev.EntryAmended):
        yield from _amendments(booking)
    elif isinstance(heading, ev.EntryReversed):
        yield _reversal(bookings)
    elif isinstance(merge := booking.events[0], ev.PlayersMerged):
        yield "merge", f"{merge.player} into {merge.into}", None
    elif heading.kind == STAFF:
        yield _of_the_staff(bookings, books)
    elif heading.kind in ("casino", "clock", "table", "retirement", "close"):
        yield from _of_the_house(books, booking)
    elif isinstance(move := booking.events[0], ev.ChipsMoved):
        ref = _named(booking).removeprefix("adjustment ")
        yield "adjustment", f"{ref}, {move.source} to {move.target}", move.amount
    elif isinstance(move, ev.MarkerWrittenOff):
        yield "write-off", f"marker {heading.label} of {move.player}", move.amount
    else:
        unusual = {
            "void": ev.HandVoided in booking.types,
            "void-slip": heading.kind == "void-slip",
            "rebooking": isinstance(heading, ev.EntryBooked) and heading.rebooked,
            "late-entry": booking.is_late,
        }
        yield from (
            (kind, _named(booking), amount_of(booking)) for kind, is_so in unusual.items() if is_so
        )
        if heading.kind == "count" and booking.is_late:
            for check in late_variances(books, bookings):
                yield "late-variance", described(check, heading.day), check.variance


def _reversal(bookings: Sequence[Booking]) -> _Exception:
    heading = bookings[-1].heading
    if heading.kind == "close":
        taken_back = -_over_short(bookings[-2])  # so that a day closed twice adds up to once
        return "reopening", f"the close of {heading.day} was undone", taken_back or None
    if heading.kind == "acceptance":
        [(_, detail, cents)] = _amendments(bookings[-2])
        return "reversal", f"the acceptance of {detail}", cents
    *_, undone = (past for past in bookings if isinstance(past.heading, ev.EntryBooked))
    cells = _cells(count_versions(bookings)[-2]) if heading.kind == "count" else ""
    return "reversal", _named(bookings[-1]) + cells, amount_of(undone)


def _cells(cells: Mapping[str, int]) -> str:
    return f" ({', '.join(f'{cell} {dollars(cents):,}' for cell, cents in cells.items())})"


def _amendments(booking: Booking) -> Iterator[_Exception]:
    for event in booking.events:
        if isinstance(event, ev.JackpotRestated):
            cover = f", the tray's share by {dollars(event.covered):,}" if event.covered else ""
            detail = f"award to {event.player} in {_named(booking)}{cover}"
            yield "restatement", detail, event.amount
        elif isinstance(event, ev.ItemAccepted):
            yield "acceptance", f"{event.kind} {event.id}, {event.detail}", event.amount
        elif isinstance(event, ev.FindingResolved):
            yield "resolution", f"finding {event.id} in {_named(booking)}", None


def _of_the_staff(bookings: Sequence[Booking], books: Books) -> _Exception:
    last = bookings[-1]
    old, new = (staff_before(bookings, position) for position in (last.position, last.position + 1))
    # An approval follows what it approves.
    is_recovery = books.db.value(_APPROVED_AT, last.last_position + 1, RECOVERY)
    return (
        "key-recovery" if is_recovery else "staff-change",
        "; ".join(staff_changes(old, new)),
        None,
    )


def _of_the_house(books: Books, booking: Booking) -> Iterator[_Exception]:
    heading, last = booking.heading, booking.events[-1]
    if isinstance(last, ev.CasinoConfigured):
        yield "rule-change", changed_casino(books.db, booking.position), None
    elif isinstance(last, ev.RulesChanged):
        yield "rule-change", changed_rules(books.db, heading.table or "", booking.position), None
    elif isinstance(last, ev.LoggingChanged):
        until = f" until {last.until}" if last.until else ""
        yield "rule-change", f"{'a' if last.is_logged else 'no'} hand log{until}", None
    elif isinstance(last, ev.TableOpened):
        yield "new-table", last.game, last.opening_tray
    elif isinstance(last, ev.CageOpened):
        yield (
            "cage-opening",
            f"cash {dollars(last.cash):,}, chips {dollars(last.chips):,}",
            last.cash + last.chips,
        )
    elif isinstance(last, ev.ClockAccepted):
        yield "clock", f"went from {last.previous[:16]}Z to {heading.recorded_at[:16]}Z", None
    elif isinstance(last, ev.TableRetired):
        yield "retirement", "taken out of use", None
    elif isinstance(last, ev.DayClosed) and last.accepted_variances:
        yield "variance", "accepted at the close", _over_short(booking)


def _over_short(close: Booking) -> int:
    return sum(event.amount for event in close.events if isinstance(event, ev.OverShortPosted))


def _named(booking: Booking) -> str:
    heading = booking.heading
    words = (heading.kind, heading.label, f"of {heading.day}" if booking.is_late else None)
    return " ".join(filter(None, words))
