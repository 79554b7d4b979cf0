"""Signing a gaming day off."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from hashlib import sha256
from itertools import product
from typing import Any

from domain import events as ev
from domain.accounting.accounts import split_account
from domain.booking import since_last_reversal
from domain.calendar import BEGINNING, Period, shift_day, utc_text
from domain.commands import command_line
from domain.counts import NOT_OPENED, count_id, count_versions
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.problems import Damaged, Problem, refusal
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.books import Books
from projections.facts.checks import Check
from projections.facts.table_days import figures_of
from projections.models.acceptances import acceptances_in
from projections.models.days import (
    closes_in,
    days_with_entries,
    days_with_open_findings,
    first_open_day,
)
from projections.models.register import Subject
from projections.reports.days.reconciliation import reconciliation_of
from projections.status import STATUS_KINDS, open_items, summary_of
from projections.status.item import Survey
from projections.store.database import Database

_POSTED = """
    SELECT account, flow, SUM(cents) FROM account_totals
    WHERE grain = 'day' AND span BETWEEN ? AND ? GROUP BY account, flow HAVING SUM(cents) <> 0
"""


def close_day(
    writer: Writer, day: str, signoff: Signoff, *, accept_variances: bool, through: bool = False
) -> tuple[str, str]:
    """With `through`, each open day up to this one is closed in its turn, or none is."""
    journal, entry = writer.journal, entry_id("close", day)
    if day < journal.first_open_day:
        _refuse_other_signatures(writer, day, signoff)
        return f"{day} is already closed.", entry
    earlier = _open_days_before(writer.db, day)
    _refuse_out_of_turn(writer, day, earlier, through=through)
    if not earlier:
        return _close(writer, day, signoff, accept_variances=accept_variances), entry
    summaries = []
    for turn in (*earlier, day):
        days_writer = Writer(journal)
        summaries.append(_close(days_writer, turn, signoff, accept_variances=accept_variances))
        days_writer.settle()
        journal.bring_totals_up()
        journal.first_open_day = shift_day(turn, 1)
        writer.warnings += days_writer.warnings
        writer.jackpots.restated |= days_writer.jackpots.restated
    return "\n".join(summaries), entry


def doubt_about_closing(books: Books, day: str, today: str, *, through: bool) -> str | None:
    """What a person should confirm first. None for one finished day, or what will be refused."""
    first_open, earlier = first_open_day(books.db), _open_days_before(books.db, day)
    if not first_open <= day <= today:
        return None
    first = min([*earlier, day]) if first_open == BEGINNING else first_open
    if day == today or first == day or not through:
        return None
    days = (date.fromisoformat(day) - date.fromisoformat(first)).days + 1
    return f"This closes {days:,} days, {Period(first, day)}."


def _close(writer: Writer, day: str, signoff: Signoff, *, accept_variances: bool) -> str:
    # The days before it that have nothing are closed with it.
    survey = Survey(writer.books, Period(writer.journal.first_open_day, day), writer.today)
    checks = survey.checks(day)
    state = reconciliation_of(writer.books, day, checks)
    _answer_for_the_rest(writer, survey)
    if state.needs_person and not accept_variances:
        raise refusal(
            f"{day} cannot be closed with {state.summary}",
            "Mend what can be mended, and accept each of the rest, or sign for it all with"
            f" --accept-variances and a --reason. See: {command_line('status', '--day', day)}",
        )
    _require_acceptances_as_logged(writer, survey.period)
    _require_counts_as_logged(writer, day, checks)
    if BEGINNING < writer.journal.first_open_day < day:
        skipped = Period(writer.journal.first_open_day, shift_day(day, -1))
        writer.warnings.append(f"closing {day} also closes {skipped}, for which nothing was booked")
    # A table whose drop was never counted has waited for its win.
    writer.takings.touch(day, (check.table for check in checks if check.counted is None))
    writer.takings.finish(closing=day)
    events: list[ev.Event] = [_signed(writer, day, check) for check in checks]
    events += _settle_places(checks)
    if survey.has_staff:
        events.append(_totalled(writer, survey.period))
    events.append(
        ev.DayClosed(
            variance_threshold=writer.house.casino.controls.variance_threshold,
            open_findings=state.open_findings,
            accepted_variances=state.needs_person,
        )
    )
    subject = Subject(entry_id("close", day), "close", day)
    writer.journal.append(ev.EntryBooked, subject, events, signoff)
    for table in dict.fromkeys(
        check.table for check in checks if check.name == "jackpot" and check.variance
    ):
        writer.jackpots.review(table, day)
    posted = [event.amount for event in events if isinstance(event, ev.OverShortPosted)]
    over_short = f" Posted {dollars(sum(posted)):,} to over/short." if posted else ""
    return f"Closed {day}.{over_short}"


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


def _totalled(writer: Writer, period: Period) -> ev.DayTotalled:
    writer.journal.bring_totals_up()
    totals = sorted(writer.db.rows(_POSTED, period.first, period.last))
    figures = figures_of(
        (split_account(account)[0], flow, cents) for account, flow, cents in totals
    )
    lines = "".join(f"{account}\t{flow}\t{cents}\n" for account, flow, cents in totals)
    return ev.DayTotalled(
        revenue=figures["win"] + figures["fees"], digest=sha256(lines.encode()).hexdigest()
    )


def _refuse_other_signatures(writer: Writer, day: str, signoff: Signoff) -> None:
    close = closes_in(writer.db, Period(day, day)).get(day)
    if close and id_key(close.approved_by) != id_key(signoff.approved_by or ""):
        raise refusal(
            f"{day} is already closed, by {close.recorded_by} "
            f"with the approval of {close.approved_by}",
            "A day is signed once. Later entries for it book as prior-period items.",
        )


def _open_days_before(db: Database, day: str) -> list[str]:
    """A day with no play need not be signed, unless a late hand posted an open finding to it."""
    before = Period(first_open_day(db), shift_day(day, -1))
    return sorted(days_with_open_findings(db, before).union(days_with_entries(db, before)))


def _refuse_out_of_turn(writer: Writer, day: str, earlier: Sequence[str], *, through: bool) -> None:
    if day > writer.today:
        raise refusal(f"{day} has not begun", "Check the date.")
    if earlier and not through:
        raise refusal(
            f"{earlier[0]} is still open, and days close in order",
            f"Close {earlier[0]} first, or add --through. pitledger days lists the open ones.",
        )
    if day == writer.today:
        raise refusal(f"{day} has not ended", "Close it once it has.")
    if BEGINNING < (first := writer.journal.first_open_day) < day and not through:
        raise refusal(
            f"closing {day} would close every day from {first}",
            "Check the date. Days close one at a time, unless you add --through.",
        )


def _answer_for_the_rest(writer: Writer, survey: Survey) -> None:
    """What `status` lists beside counts and findings stops a close."""
    items = open_items(
        survey, (kind for kind in STATUS_KINDS.values() if not kind.is_signed_by_close)
    )
    # A close that waits for approval must not stand in its own way.
    if not (rest := summary_of(item.kind for item in items if not item.is_close_request)):
        return
    first, day = max(min(item.day for item in items), survey.period.first), survey.period.last
    see = command_line("status", *(("--from", first, "--to") if first < day else ("--day",)), day)
    raise refusal(f"{day} cannot be closed with {rest}", f"Answer each row of: {see}")


def _require_acceptances_as_logged(writer: Writer, period: Period) -> None:
    for accepted in acceptances_in(writer.db, period):
        history = since_last_reversal(writer.journal.log.history(accepted.entry))
        if accepted.id not in (getattr(past.events[0], "id", None) for past in history):
            cause = f"the stored acceptance of {accepted.id} is not in the log"
            raise Damaged(Problem(cause, "Run verify, and then rebuild."))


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
