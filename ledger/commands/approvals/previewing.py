"""Showing a person what a correction or an approval would book, and then booking only that."""

from collections.abc import Callable, Collection, Sequence
from hashlib import sha256

from domain.accounting.accounts import PLAYER
from domain.booking import Booking
from domain.calendar import Period
from domain.problems import Problem, Stale
from ledger.commands.approvals.effects import net_of, remarks_on
from ledger.commands.writing.writer import Writer
from ledger.log.codec import encode
from ledger.results import Consequences, Outcome, Proposal
from ledger.session import Session
from projections.models.days import posted_in
from projections.models.totals import account_change
from projections.report import Column, Report, money, tabulate
from projections.reports.accounts.balances import player_change

Act = Callable[[Session], Outcome]
_COLUMNS = (
    Column("account"),
    *(money(name, totalled=False) for name in ("before", "change", "after")),
)


def preview(session: Session, act: Act) -> Proposal:
    with session.writing(keep=False) as head:
        return _watched(session._replace(inside=head), act)


def confirm(session: Session, act: Act, seen: Collection[str]) -> Outcome:
    """The comparison is inside the transaction, so no other writer can come in between."""
    with session.writing() as head:
        done = _watched(session._replace(inside=head), act)
        if any(part.figures not in seen for part in done.parts):
            cause = "the figures are no longer those that you were shown, so nothing was stored"
            raise Stale(
                Problem(cause, "Read the new figures, and confirm again if they are right.")
            )
    return done.outcome


def _watched(session: Session, act: Act) -> Proposal:
    parts: dict[str | None, Consequences] = {}

    def watch(writer: Writer, request: str | None, summary: str, booked: Sequence[Booking]) -> None:
        if booked:
            parts[request] = _consequences(writer, request, summary, booked)

    outcome = act(session._replace(watch=watch))
    return Proposal(outcome, tuple(parts.values()))


def _consequences(
    writer: Writer, request: str | None, summary: str, bookings: Sequence[Booking]
) -> Consequences:
    writer.journal.bring_totals_up()
    remarks, net = tuple(remarks_on(writer.journal, bookings)), net_of(bookings)
    # Names, reasons and the time of day are left out, since a person gives them after looking.
    # So are the balances, which move with every hand while a correction stays the same.
    entries = [
        (booking.entry, booking.version, booking.heading.posting_day) for booking in bookings
    ]
    closes = [booking for booking in bookings if booking.heading.kind == "close"]
    signed = [
        ([*map(encode, close.events)], sorted(posted_in(writer.db, Period.of(close.heading.day))))
        for close in closes
    ]
    figures = sha256(repr((request, entries, remarks, net, signed)).encode()).hexdigest()
    return Consequences(request, summary, remarks, _before_and_after(writer, net), figures)


def _before_and_after(writer: Writer, net: Sequence[tuple[str, int]]) -> Report:
    books = writer.books

    def balance(account: str) -> int:
        if account.startswith(PLAYER):
            return player_change(books, books.person(account.removeprefix(PLAYER)), Period())
        return account_change(books.db, account, Period())

    balances = ((account, cents, balance(account)) for account, cents in net)
    rows = ((account, after - cents, cents, after) for account, cents, after in balances)
    return tabulate("Balances before and after", _COLUMNS, rows)
