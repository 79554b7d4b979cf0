"""Commands for the second signature, on a ledger that has staff."""

from pathlib import Path
from typing import Any

import click

from cli.options import (
    PATH,
    command,
    hidden_by_option,
    is_attended,
    open_ledger,
    report_options,
    scope_options,
    sign_with_option,
    summary_option,
)
from cli.output import say, show_outcome, show_report
from cli.render import Format
from ledger import Outcome
from ledger.frontend import refusal


@command("requests", "", "--all --month 2026-03")
@click.option("--all", "decided_too", is_flag=True, help="The approved and declined ones too.")
@scope_options
@report_options
def requests(form: Format | None, output: Path | None, **options: Any) -> None:
    """List the corrections that wait for approval."""
    with open_ledger() as ledger:
        report = ledger.requests(**options)
    show_report(report, form, output)


@command("approve", "R1 --sign-with lee.key", "R1 R2 R3 --sign-with lee.key", "R1 --dry-run")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@sign_with_option
@click.option("--dry-run", is_flag=True, help="Only show what would be booked. Needs no key.")
@click.option("--yes", is_flag=True, help="Do not ask first, even at a terminal.")
@hidden_by_option
@summary_option
def approve(ids: tuple[str, ...], dry_run: bool, yes: bool, form: str) -> None:
    """Show what requests will book, then sign and book them.

    Several are booked together, closes last, or else none is. Nobody approves their own request.
    A request is refused if its figures have changed since it was made.
    """
    asks_first = is_attended() and not (yes or dry_run)
    with open_ledger() as ledger:
        outcome = ledger.approve(ids, dry_run=dry_run or asks_first)
        if outcome.asked and (asks_first or form != "json"):
            for each in outcome.each or [outcome]:
                _tell_effects(each, err=form == "json")
        if outcome.asked and asks_first:
            if not click.confirm("Sign them all?" if outcome.each else "Sign it?", err=True):
                raise refusal("it was not signed, and is still waiting", "Decline it to end it.")
            outcome = ledger.approve(ids)
    if outcome.asked and form != "json":
        say("Dry run: nothing was stored." if dry_run else "Approved and booked.")
    else:
        show_outcome(outcome, form)


@command("decline", "R1 --sign-with lee.key --reason 'wrong hand'")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@sign_with_option
@click.option("--reason", help="Why. It is kept for good.")
@hidden_by_option
@summary_option
def decline(ids: tuple[str, ...], reason: str | None, form: str) -> None:
    """End requests, as an approver or as the person who made them."""
    with open_ledger() as ledger:
        outcome = ledger.decline(ids, reason=reason)
    show_outcome(outcome, form)


@command("recover-staff", "house.toml --sign-with new.key --reason 'both lost'")
@click.argument("house_file", type=PATH)
@sign_with_option
@click.option("--reason", required=True, help="How the keys were lost. It is kept for good.")
@hidden_by_option
@summary_option
def recover_staff(house_file: Path, reason: str, form: str) -> None:
    """Replace the staff, when too few keys are left to approve.

    One person in the house file's new [staff] asks, and another approves. Nothing else in the file
    is applied. From then on, verify reports the recovery, and exits 1 unless you give it
    --accept-recovery.
    """
    with open_ledger() as ledger:
        outcome = ledger.recover_staff(house_file, reason=reason)
    show_outcome(outcome, form)


def _tell_effects(outcome: Outcome, *, err: bool) -> None:
    if not outcome.asked:  # it had been decided already
        say(outcome.summary, err=err)
        return
    say(outcome.asked, err=err)
    for line in (*outcome.summary.split("\n"), *outcome.effects):
        say("  " + line, err=err)
    if outcome.restated:
        say(f"  later jackpot awards restated: {outcome.restated:,}", err=err)
    for warning in outcome.warnings:
        say("warning: " + warning, err=True)
