"""Commands that put the books right and sign them off."""

import sys
from typing import Any

import click

from cli.options import (
    approver_options,
    command,
    finding_filters,
    open_ledger,
    period_options,
    signoff_options,
    summary_option,
)
from cli.output import show_outcome
from ledger.frontend import refusal


@command(
    "reverse",
    "CD1 3 --day 2026-03-01 --reason test --approved-by Lee",
    "--entry buy-in/B2 --reason mistyped --approved-by Lee",
)
@click.argument("table", required=False)
@click.argument("hand", required=False)
@click.option("--day", metavar="DAY", help="The hand's gaming day.")
@click.option("--entry", metavar="ID", help="Any entry, as pitledger entries lists it.")
@signoff_options()
@summary_option
def reverse(
    table: str | None,
    hand: str | None,
    day: str | None,
    entry: str | None,
    form: str,
    **signoff: str,
) -> None:
    """Undo a hand, or any other entry.

    The entry stays in the log, and its opposite is booked. You can then import the corrected entry.
    The old one is still skipped as a duplicate, unless you give import --rebook.

    To reverse the corrected entry too, give a new reason: the same reason is taken for a repeat of
    this command. Reversing a count clears all of its cells.
    """
    with open_ledger() as ledger:
        if entry and not (table or day):
            outcome = ledger.reverse(entry, **signoff)
        elif table and hand and day and not entry:
            outcome = ledger.reverse_hand(table, hand, day, **signoff)
        else:
            raise refusal("it is not clear what to reverse", "Give TABLE HAND --day D, or --entry.")
    show_outcome(outcome, form)


@command("adjust")
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
@click.argument("amount")
@click.option("--ref", required=True, help="The slip's number. One ref books once.")
@click.option("--day", metavar="DAY", help="After this gaming day's last hand.")
@click.option("--at", metavar="TIME", help="At this time. Default: now.")
@click.option("--finding", metavar="ID", help="The mispaid hand that this makes good.")
@signoff_options()
@summary_option
def adjust(source: str, target: str, amount: str, form: str, **details: Any) -> None:
    """Record a real movement of chips between two accounts.

    FROM falls and TO rises, so a shortage goes from the place that lacks it to over-short. With
    --finding it counts as play, and resolves the finding once the whole difference is paid.

    The accounts are cage, tips, player:ID, tray:TABLE, jackpot:FUND, reserve:FUND, fee-box:TABLE,
    drop-box:TABLE and over-short:TABLE. Once the cage is open, cage is its chips, and there are
    cash:cage, checks:cage and over-short:cage too.

    \b
    Example:
      pitledger adjust player:P1 tray:DY1 10 --ref A1 --day 2026-03-02 \\
        --reason 'overpayment repaid' --approved-by Lee
    """
    with open_ledger() as ledger:
        outcome = ledger.adjust(source, target, amount, **details)
    show_outcome(outcome, form)


@command("resolve", "--day 2026-03-01 --reason 'P1 repaid' --approved-by Lee")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@period_options
@finding_filters
@click.option("--reason", required=True, help="Why. It is kept for good.")
@approver_options
@summary_option
def resolve(
    ids: tuple[str, ...], reason: str, approved_by: str | None, form: str, **filters: Any
) -> None:
    """Close findings, by id or by filter."""
    if bool(ids) == any(value is not None for value in filters.values()):
        raise refusal(
            "it is not clear which findings to resolve",
            "Give their ids, or filters such as --day and --kind, but not both.",
        )
    with open_ledger() as ledger:
        if ids:
            outcome = ledger.resolve(ids, reason=reason, approved_by=approved_by)
        else:
            outcome = ledger.resolve_matching(reason=reason, approved_by=approved_by, **filters)
    show_outcome(outcome, form)


@command("write-off", "M17 --reason 'bankrupt' --approved-by Lee")
@click.argument("ref")
@click.option("--day", metavar="DAY", help="As this gaming day ends. Default: now.")
@signoff_options()
@summary_option
def write_off(ref: str, form: str, **details: Any) -> None:
    """Book what is still owed on a marker as bad debt.

    The whole of the unpaid amount is written off. If the player pays after all, reverse the entry
    write-off/REF.
    """
    with open_ledger() as ledger:
        outcome = ledger.write_off(ref, **details)
    show_outcome(outcome, form)


@command("retire", "CD1 --reason 'floor refit' --approved-by Lee")
@click.argument("table")
@signoff_options()
@summary_option
def retire(table: str, form: str, **signoff: str) -> None:
    """Take a table out of use, once it holds no chips.

    First empty its tray and jackpot, with a credit or an adjustment. It takes no play after its
    last day. Reversing the entry retirement/TABLE puts it back in use.
    """
    with open_ledger() as ledger:
        outcome = ledger.retire(table, **signoff)
    show_outcome(outcome, form)


@command("accept-clock", "--reason 'it said 2062' --approved-by Lee")
@signoff_options()
@summary_option
def accept_clock(form: str, **signoff: str) -> None:
    """Confirm this computer's clock, after a write has doubted it."""
    with open_ledger() as ledger:
        outcome = ledger.accept_clock(**signoff)
    show_outcome(outcome, form)


@command("close-day")
@click.argument("day")
@approver_options
@click.option(
    "--accept", metavar="ID", multiple=True, help="Accept this row of status; may be repeated."
)
@click.option(
    "--accept-variances",
    is_flag=True,
    help="Accept every variance and missing count, and close over open findings.",
)
@click.option("--reason", help="Why the rows are accepted.")
@click.option("--through", is_flag=True, help="Close the open days before it too, or none.")
@click.option("--yes", is_flag=True, help="Do not ask before closing several.")
@summary_option
def close_day(day: str, yes: bool, form: str, **details: Any) -> None:
    """Sign a gaming day off, so that its figures never change.

    A day can close once it has ended, the days before it are closed, and status lists nothing for
    it. One approval can cover both the close and the rows that it accepts. The close posts the
    day's variances to over/short, and empties its boxes to the cage.

    \b
    Example:
      pitledger close-day 2026-03-01 --approved-by Lee \\
        --accept 20260301-VDHPI3KH --reason 'fee box recounted, still short'
    """
    with open_ledger() as ledger:
        outcome = ledger.close_day(day, confirm=_go_on if _may_ask(yes) else None, **details)
    show_outcome(outcome, form)


def _may_ask(yes: bool) -> bool:
    return not yes and all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _go_on(doubt: str) -> bool:
    return click.confirm(f"{doubt} Go on?", err=True)


@command("reopen-day", "2026-03-02 --reason 'too early' --approved-by Lee")
@click.argument("day")
@signoff_options()
@click.option("--yes", is_flag=True, help="Do not ask before reopening several.")
@summary_option
def reopen_day(day: str, yes: bool, form: str, **signoff: str) -> None:
    """Open a closed day again, and every day after it.

    The books become what they would be had those days never been closed. What was signed stays
    in --as-of and in the exceptions. At a terminal, it asks before reopening several days.
    """
    with open_ledger() as ledger:
        days = ledger.days(first=day) if _may_ask(yes) else ()
        closed = [row["day"] for row in days if row["status"] == "closed"]
        if closed[1:] and not _go_on(
            f"This reopens {len(closed):,} closed days, from {closed[0]} to {closed[-1]}."
        ):
            raise refusal("nothing was reopened", "Check the date.")
        outcome = ledger.reopen_day(day, **signoff)
    show_outcome(outcome, form)
