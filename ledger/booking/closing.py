"""Signing a gaming day off."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from domain import events as ev
from domain.accounts import split_account
from domain.calendar import BEGINNING, Period, shift_day, utc_text
from domain.commands import command_line
from domain.counts import NOT_OPENED, count_id, count_versions
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.problems import Damaged, Problem, refusal
from ledger.booking.writer import Writer
from ledger.signoff import Signoff
from projections.checks import Check, day_checks
from projections.models.days import closes_in, days_with_entries, days_with_open_findings
from projections.models.register import Subject
from projections.reconciliation import reconciliation_of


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
    # A table whose drop was never counted has waited for its win.
    writer.takings.touch(day, (check.table for check in checks if check.counted is None))
    writer.takings.finish(closing=day)
    events: list[ev.Event] = [_signed(writer, day, check) for check in checks]
    events += _settle_places(checks)
    events.append(
        ev.DayClosed(
            variance_threshold=writer.house.casino.controls.variance_threshold,
            open_findings=state.open_findings,
            accepted_variances=state.needs_person,
        )
    )
    writer.journal.append(ev.EntryBooked, Subject(entry, "close", day), events, signoff)
    for table in dict.fromkeys(
        check.table for check in checks if check.name == "jackpot" and check.variance
    ):
        writer.jackpots.review(table, day)
    posted = [event.amount for event in events if isinstance(event, ev.OverShortPosted)]
    over_short = f" Posted {dollars(sum(posted)):,} to over/short." if posted else ""
    return f"Closed {day}.{over_short}", entry


def _signed(writer: Writer, day: str, check: Check) -> ev.CountChecked:
    line: Any = {
        "table": check.table,
        "check": check.name,
        "expected": check.expected,
        "counted": check.counted,
    }
    if check.shift is None:
        return ev.CountChecked(**line)
    ends = utc_text(writer.house.shift(day, check.shift).ends)
    return ev.ShiftChecked(**line, shift=check.shift, ends=ends)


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
        raise refusal(f"{day} has not begun", "Check the date.")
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
    signed: dict[tuple[str, str | None], dict[str, int]] = defaultdict(dict)
    for check in checks:
        if check.counted is not None:
            signed[check.table, check.shift][check.cell] = check.counted
    tables = {table.name for table in writer.house.tables.values()} | {
        check.table for check in checks
    }
    for table, shift in product(sorted(tables), [None, *writer.house.shift_times_on(day)]):
        logged = count_versions(writer.journal.log.history(count_id(table, day, shift)))[-1]
        logged.pop(NOT_OPENED, None)
        if signed[table, shift] != logged:
            cause = f"the stored count of {table} for {day} is not the one in the log"
            raise Damaged(Problem(cause, "Run verify, and then rebuild."))


def _settle_places(checks: Sequence[Check]) -> Iterator[ev.Event]:
    """Bring each counted place to its count, and send the boxes to the cage.

    Earlier days are closed, so the variances of a place add up to its counted less its book.
    """
    variances: Counter[str] = Counter()
    boxes: Counter[str] = Counter()
    for check in checks:
        variances[check.account] += check.variance or 0
        if split_account(check.account)[0].endswith("-box"):
            boxes[check.account] += check.expected + (check.variance or 0)
    for kind, amounts in ((ev.OverShortPosted, variances), (ev.BoxEmptied, boxes)):
        yield from (
            kind(account=account, amount=cents) for account, cents in amounts.items() if cents
        )
