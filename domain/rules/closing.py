"""When a gaming day may close, and what its close books.

A day may close when all of these hold:

1. The day has ended.
2. Every earlier day is closed, or closes in the same command (`through`).
3. `status` lists nothing for the day. Each row has been mended, or accepted by two people. With
   `accept_variances`, the close itself accepts the day's variances and missing counts, and goes
   ahead over its open findings. It answers no other kind of row.
4. A second person approves. Only the night's job closes without one, and it accepts nothing.

The close signs each count beside what the books expected, posts the differences to over/short, and
sends the drop and fee boxes to the cage. After that the day's figures never change: whatever comes
late is posted on the first open day.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from domain import events as ev
from domain.accounting.accounts import split_account
from domain.calendar import BEGINNING, Period, days_between
from domain.ids import id_key
from domain.problems import refusal
from domain.rules.counts import Check
from domain.rules.status.kinds import counted_kinds, summary_of
from domain.rules.status.rows import REASON, StatusRow
from domain.rules.takings import figures_of
from domain.steps import parameter, step, words

_ACCEPTED_BY_A_CLOSE = ("variance", "not-counted", "finding")
_UNKNOWN_TO_RELEASE_2 = ("late-entry", "control-change", "pattern", "unbooked-file")


class CloseWanted(NamedTuple):
    day: str
    through: bool = False  # close the open days before it too
    accept_variances: bool = False
    is_automatic: bool = False  # the night's job is closing it
    instructed_by: str | None = None  # whose standing instruction the night's job follows
    # A request that has waited since release 2 must book exactly what its maker signed for.
    is_from_release_2: bool = False


class OpenDays(NamedTuple):
    """Where the ledger stands, as seen from the day that is to be closed."""

    today: str
    first_open_day: str  # BEGINNING if no day has ever been closed
    earlier: Sequence[str]  # the open days before it that have entries or open findings, in order


class DayToSign(NamedTuple):
    checks: Sequence[Check]
    shift_ends: Mapping[str, str]  # when each of the day's shifts ended, in UTC
    variance_threshold: int
    accepted: Sequence[StatusRow]  # what `accept_variances` answered
    # (account, flow, cents) for all that was posted on the day. Only a ledger with staff keys
    # gives it, so that the approver's signature covers the revenue as well as the counts.
    posted: Sequence[tuple[str, str, int]] | None = None
    carried: Sequence[Period] = ()  # the closed days that still have rows of `status`


def days_to_close(wanted: CloseWanted, ledger: OpenDays) -> list[str]:
    """Conditions 1 and 2. Gives the days to sign, in order.

    A day on which nothing was booked gets no close of its own. It closes with the next one.
    """
    day = wanted.day
    if day > ledger.today:
        raise refusal(f"{day} has not begun", "Check the date.")
    if day == ledger.today:
        raise refusal(f"{day} has not ended", "Close it once it has.")
    if ledger.earlier and not wanted.through:
        raise refusal(
            f"{ledger.earlier[0]} is still open, and days close in order",
            words(f"Close {ledger.earlier[0]} first, or add ", parameter("through"), "."),
        )
    is_skipping = BEGINNING < ledger.first_open_day < day
    if is_skipping and not (wanted.through or wanted.is_from_release_2):
        raise refusal(
            f"closing {day} would close every day from {ledger.first_open_day}",
            words("Check the date. To close them all, add ", parameter("through"), "."),
        )
    return [*ledger.earlier, day]


def rows_to_accept(wanted: CloseWanted, rows: Sequence[StatusRow]) -> list[StatusRow]:
    """Condition 3, given the days' rows of `status`. Gives those that the close itself accepts."""
    held = [row for row in rows if _holds_the_day(wanted, row)]
    others = [row for row in held if row.kind not in _ACCEPTED_BY_A_CLOSE]
    in_the_way = others if wanted.accept_variances else held
    if not in_the_way:
        return held
    remedy = words("Mend or accept each row of: ", step("status", last=wanted.day))
    if not others:
        both = parameter("accept_variances"), " ", parameter("reason", REASON)
        remedy = words("The close can accept them all, if you add ", *both, ". ", remedy)
    summary = summary_of(counted_kinds((row.kind, row.id) for row in in_the_way))
    raise refusal(f"{wanted.day} cannot be closed with {summary}", remedy)


def _holds_the_day(wanted: CloseWanted, row: StatusRow) -> bool:
    if wanted.is_from_release_2 and row.kind in _UNKNOWN_TO_RELEASE_2:
        return False
    return not row.is_close_request  # a close that waits for approval is not in its own way


def require_approver(wanted: CloseWanted, approved_by: str | None) -> None:
    """Condition 4."""
    if approved_by is None and (wanted.accept_variances or not wanted.is_automatic):
        remedy = words("Give ", parameter("approved_by"), " the name of a second person.")
        raise refusal("a close needs an approver", remedy)


def close_events(wanted: CloseWanted, day: DayToSign) -> list[ev.Event]:
    """What one day's close books."""
    events: list[ev.Event] = [_signed(check, day.shift_ends) for check in day.checks]
    events += _settled(day.checks)
    if day.posted is not None:
        events.append(_totalled(day.posted))
    if not wanted.is_from_release_2:
        events.append(
            ev.StatusAnswered(carried=tuple((run.first, run.last) for run in day.carried))
        )
    if wanted.is_automatic:
        events.append(ev.ClosedAutomatically(instructed_by=wanted.instructed_by))
    closed = ev.DayClosed(
        variance_threshold=day.variance_threshold,
        open_findings=sum(row.kind == "finding" for row in day.accepted),
        accepted_variances=bool(day.accepted),
    )
    return [*events, closed]


def _signed(check: Check, shift_ends: Mapping[str, str]) -> ev.CountChecked:
    line: Any = {
        "table": check.table,
        "check": check.name,
        "expected": check.expected,
        "counted": check.counted,
    }
    if check.shift is None:
        return ev.CountChecked(**line)
    return ev.ShiftChecked(**line, shift=check.shift, ends=shift_ends[check.shift])


def _settled(checks: Sequence[Check]) -> Iterator[ev.Event]:
    """Bring each counted place to its count, and then send the boxes to the cage."""
    over_short: Counter[str] = Counter()
    in_boxes: Counter[str] = Counter()
    for check in (check for check in checks if check.is_of_place):
        over_short[check.account] += check.over_short
        if split_account(check.account)[0].endswith("-box"):
            in_boxes[check.account] += check.expected + check.over_short
    for kind, amounts in ((ev.OverShortPosted, over_short), (ev.BoxEmptied, in_boxes)):
        yield from (kind(account=name, amount=cents) for name, cents in amounts.items() if cents)


def _totalled(posted: Sequence[tuple[str, str, int]]) -> ev.DayTotalled:
    totals = sorted(posted)
    figures = figures_of(
        (split_account(account)[0], flow, cents) for account, flow, cents in totals
    )
    lines = "".join(f"{account}\t{flow}\t{cents}\n" for account, flow, cents in totals)
    return ev.DayTotalled(
        revenue=figures["win"] + figures["fees"], digest=sha256(lines.encode()).hexdigest()
    )


def require_same_approver(day: str, by: str, approver: str | None, again: str | None) -> None:
    """Closing a closed day is a harmless retry, unless another approver thinks they signed it."""
    if approver and again and id_key(approver) != id_key(again):
        raise refusal(
            f"{day} is already closed, by {by} with the approval of {approver}",
            "A day is signed once. Later entries for it are posted on the first open day.",
        )


def doubt_about(wanted: CloseWanted, ledger: OpenDays) -> str | None:
    """What a person should confirm first, if several days are about to close."""
    first = ledger.first_open_day
    if first == BEGINNING:
        first = min([*ledger.earlier, wanted.day])
    if not (wanted.through and first < wanted.day < ledger.today):
        return None
    days = days_between(first, wanted.day) + 1
    return f"This closes {days:,} days, {Period(first, wanted.day)}."
