"""Signing a gaming day off."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain import events as ev
from domain.accounts import places, split_account
from domain.calendar import BEGINNING, Period, shift_day
from domain.commands import command_line
from domain.counts import count_versions
from domain.ids import entry_id, id_key
from domain.jackpot import count_order
from domain.money import dollars
from domain.problems import Damaged, Problem, refusal
from ledger.booking.writer import Writer
from ledger.signoff import Signoff
from projections.models.days import closes_in, days_with_entries, days_with_open_findings
from projections.models.register import Subject
from projections.reconciliation import Check, day_checks, reconciliation_of


def close_day(
    writer: Writer, day: str, signoff: Signoff, *, accept_variances: bool
) -> tuple[str, str]:
    entry = entry_id("close", day)
    if day < writer.journal.first_open_day:
        _refuse_other_signatures(writer, day, signoff)
        return f"{day} is already closed.", entry
    _refuse_out_of_turn(writer, day)
    checks = day_checks(writer.books, day)
    state = reconciliation_of(writer.books, day, checks)
    if state.needs_person and not accept_variances:
        raise refusal(
            f"{day} cannot be closed with {state.summary}",
            "Mend what can be mended, or sign for it with --accept-variances and a --reason."
            f" See: {command_line('reconcile', '--day', day)}",
        )
    _require_counts_as_logged(writer, day, checks)
    if day == writer.today:
        writer.warnings.append(f"{day} has not ended; any more play in it will be prior-period")
    if BEGINNING < writer.journal.first_open_day < day:
        skipped = Period(writer.journal.first_open_day, shift_day(day, -1))
        writer.warnings.append(f"closing {day} also closes {skipped}, for which nothing was booked")
    events: list[ev.Event] = [
        ev.CountChecked(table=table, check=name, expected=expected, counted=counted)
        for table, name, expected, counted in checks
    ]
    events += _settle_places(checks)
    events.append(
        ev.DayClosed(
            variance_threshold=writer.house.casino.controls.variance_threshold,
            open_findings=state.open_findings,
            accepted_variances=state.needs_person,
        )
    )
    for check in checks:
        if check.name == "jackpot" and check.variance:
            writer.jackpots.seek(check.table, count_order(day))
    booking = writer.journal.append(ev.EntryBooked, Subject(entry, "close", day), events, signoff)
    writer.jackpots.booked(booking)
    posted = [event.amount for event in events if isinstance(event, ev.OverShortPosted)]
    over_short = f" Posted {dollars(sum(posted)):,} to over/short." if posted else ""
    return f"Closed {day}.{over_short}", entry


def _refuse_other_signatures(writer: Writer, day: str, signoff: Signoff) -> None:
    close = closes_in(writer.db, Period(day, day)).get(day)
    if close and id_key(close.approved_by) != id_key(signoff.approved_by or ""):
        raise refusal(
            f"{day} is already closed, by {close.recorded_by} "
            f"with the approval of {close.approved_by}",
            "A day is signed once. Later entries for it book as prior-period items.",
        )


def _refuse_out_of_turn(writer: Writer, day: str) -> None:
    if day > writer.today:
        raise refusal(f"{day} has not begun", "Check the date: a close cannot be undone.")
    before = Period(writer.journal.first_open_day, shift_day(day, -1))
    # A day with no play need not be signed, unless a late hand has posted an open finding to it.
    played = next(days_with_entries(writer.db, before), None)
    waiting = played, *days_with_open_findings(writer.db, before)
    if earlier := min(filter(None, waiting), default=None):
        raise refusal(
            f"{earlier} is still open, and days close in order",
            f"Close {earlier} first. pitledger days lists the open ones.",
        )


def _require_counts_as_logged(writer: Writer, day: str, checks: Sequence[Check]) -> None:
    """What is signed is permanent, so it must not come from a read model that was edited."""
    for table in writer.house.tables.values():
        history = writer.journal.log.history(entry_id("count", id_key(table.name), day))
        signed = {
            "closer" if it.name == "tray" else it.name: it.counted
            for it in checks
            if it.table == table.name and it.counted is not None
        }
        if signed != count_versions(history)[-1]:
            cause = f"the stored count of {table.name} for {day} is not the one in the log"
            raise Damaged(Problem(cause, "Run verify, and then rebuild."))


def _settle_places(checks: Sequence[Check]) -> Iterator[ev.Event]:
    """Bring each counted place to its count, and send the boxes to the cage.

    Earlier days are closed, so the variances of a place add up to its counted less its book.
    """
    variances: Counter[str] = Counter()
    boxes = {}
    for check in checks:
        at = places(check.table)
        others = {"drop": at.drop_box, "fees": at.fee_box, "jackpot": at.jackpot}
        account = others.get(check.name, at.tray)
        variances[account] += check.variance or 0
        if split_account(account)[0].endswith("-box"):
            boxes[account] = check.expected + (check.variance or 0)
    yield from (ev.OverShortPosted(account=it, amount=n) for it, n in variances.items() if n)
    yield from (ev.BoxEmptied(account=it, amount=n) for it, n in boxes.items() if n)
