"""Proving that nothing was altered, and carrying the log or one hand elsewhere."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from cli.options import (
    PASSPHRASE,
    PATH,
    command,
    hidden_by_option,
    is_attended,
    noting_output,
    open_ledger,
    required_output_option,
    summary_option,
)
from cli.output import NEEDS_PERSON, counted, notice, say, say_json, show_report
from ledger import Damaged, Ledger, LogState, Receipt, Verification
from ledger.frontend import refusal


@command("verify", "--rerule")
@click.option(
    "--checkpoint",
    "checkpoints",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="Show that the log extends this signed one. Repeatable.",
)
@click.option("--key", type=PATH, metavar="NAME.pub", help="The checkpoints' public key.")
@click.option("--rerule", is_flag=True, help="Rule on every hand again, with today's code.")
@click.option(
    "--accept-recovery",
    "accepted",
    metavar="ID",
    multiple=True,
    help="A recovery of staff keys that you have looked into. Repeatable.",
)
@summary_option
@click.pass_context
def verify(
    context: click.Context,
    checkpoints: tuple[Path, ...],
    key: Path | None,
    rerule: bool,
    accepted: tuple[str, ...],
    form: str,
) -> None:
    """Check the log, and every stored figure against it.

    Nothing is changed. If there is damage, verify says where the first is, and exits 3. Only a
    checkpoint can expose a log that was rewritten together with its hashes.

    --rerule rules on every hand again, with the rules and the jackpot as they were known when the
    hand was booked. It also compares each close's signed figures with the books at that time. If
    any money or finding differs, verify exits 1. To correct a hand, reverse it and import it again.
    """
    with _failure_as_json(form), open_ledger("Verifying") as ledger:
        result = ledger.verify(
            checkpoint=checkpoints, key=key, rerule=rerule, accept_recovery=accepted
        )
    for text in result.notices:
        notice(text)
    if form == "json":
        say_json(
            {
                "verified": True,
                **_fields(result),
                "needs_person": result.needs_person,
                "problems": [],
            }
        )
    else:
        _tell_verification(result, rerule=rerule)
    for recovery in result.recoveries:
        say(f"{'note' if recovery.accepted else 'warning'}: {recovery}", err=True)
        if not recovery.accepted:
            say(f"If that was right, add: --accept-recovery {recovery.request}", err=True)
    if result.needs_person:
        context.exit(NEEDS_PERSON)


@command("keygen", "auditor", "ana --passphrase")
@click.argument("name", type=PATH)
@click.option("--passphrase", "is_sealed", is_flag=True, help="Seal the key. You are asked for it.")
def keygen(name: Path, is_sealed: bool) -> None:
    """Make a pair of keys, for checkpoints or for one of the staff."""
    private, public = Ledger.keygen(name, passphrase=_new_passphrase() if is_sealed else None)
    say(f"Wrote {private}, which signs. Keep it from whoever runs the database.")
    say(f"Wrote {public}, which checks. Give it to anyone.")
    say(f"Its id is {public.read_text(encoding='utf-8').split('+')[1]}.")


def _new_passphrase() -> str:
    if given := os.environ.get(PASSPHRASE):
        return given
    if not is_attended():
        raise refusal("there is nobody to ask for a passphrase", f"Set {PASSPHRASE}.")
    return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True))


@command("checkpoint")
@click.option("--key", type=PATH, metavar="NAME.key", required=True, help="The private key.")
@required_output_option()
@summary_option
def checkpoint(key: Path, output: Path, form: str) -> None:
    """Sign the log, so that any later tampering can be seen.

    Keep the file where the database's administrator cannot reach it. The command signs nothing,
    and exits 3, if an approval is forged, or if the log contradicts an earlier checkpoint of this
    key in the same folder. The only file that it replaces is this key's earlier checkpoint
    of this log.

    \b
    Example:
      pitledger keygen night
      pitledger checkpoint --key night.key --output night.checkpoint
    """
    with open_ledger("Hashing") as ledger:
        state = ledger.checkpoint(key, output)
    _tell_state(state, form, f"Signed {counted(state.position, 'event')} in {output}.")


@command("receipt")
@click.argument("table", required=False)
@click.argument("hand", required=False)
@click.option("--day", metavar="DAY", help="The hand's gaming day, such as 2026-03-01.")
@click.option("--entry", metavar="ID", help="Any entry, in place of TABLE, HAND and --day.")
@click.option("--player", metavar="ID", help="Leave the other patrons' events out.")
@click.option("--everyone", is_flag=True, help="Show every patron in the hand.")
@click.option("--key", type=PATH, metavar="NAME.key", help="Sign for how the entry stands.")
@click.option("--checkpoint", type=PATH, metavar="FILE", help="Prove it under this checkpoint.")
@required_output_option()
def receipt(
    table: str | None,
    hand: str | None,
    day: str | None,
    entry: str | None,
    output: Path,
    **proof: Any,
) -> None:
    """Write proof of one hand or entry, for an outsider.

    With --key, the receipt proves that the entry stood at the checkpoint, or had been reversed.
    With only --checkpoint, it proves that the entry was booked, and cannot rule out a reversal.
    A hand with several patrons needs --player or --everyone.

    \b
    Example:
      pitledger keygen pit
      pitledger receipt --entry fill/f1 --key pit.key --output f1.json
    """
    with open_ledger("Hashing") as ledger:
        if entry and not (table or day):
            made = ledger.receipt_for(entry, output, **proof)
        elif table and hand and day and not entry:
            made = ledger.receipt(table, hand, day, output, **proof)
        else:
            raise click.UsageError("give TABLE, HAND and --day, or else --entry")
    say(f"Wrote {output}: {counted(made.events, 'event')} of {made.story.entry}.")
    _tell_what_is_proved(made)


@command("check-receipt")
@click.argument("file", type=PATH)
@click.option("--key", type=PATH, metavar="NAME.pub", required=True, help="The public key.")
@summary_option
def check_receipt(file: Path, key: Path, form: str) -> None:
    """Check a receipt and show its entry, with no database.

    \b
    Example:
      pitledger keygen cage
      pitledger receipt --entry fill/f1 --key cage.key --output f1.json
      pitledger check-receipt f1.json --key cage.pub
    """
    with _failure_as_json(form):
        proved = Ledger.check_receipt(file, key)
    if form == "json":
        say_json({"verified": True, **_fields(proved), "problems": []})
    else:
        _tell_receipt(proved)


@command("archive", "ledger.gz")
@click.argument("file", type=PATH, callback=noting_output)
@summary_option
def archive(file: Path, form: str) -> None:
    """Write the whole log to one portable file.

    The only file that it replaces is an earlier archive of this same log. So a ledger that was put
    back from an old copy cannot destroy a fuller backup.
    """
    with open_ledger("Archiving") as ledger:
        state = ledger.archive(file)
    _tell_state(state, form, f"Archived {counted(state.events, 'event')} in {file}.")


@command("restore")
@click.argument("file", type=PATH)
@hidden_by_option  # taken like any writer's, though an archive is restored as it was recorded
@summary_option
def restore(file: Path, form: str) -> None:
    """Create a ledger from an archive.

    The archive is verified before anything is kept. A ledger that is not empty is refused, unless
    it holds exactly this log.

    \b
    Example:
      pitledger archive copy.gz
      pitledger restore copy.gz --db copy.db
    """
    with open_ledger("Restoring") as ledger:
        state = ledger.restore(file)
    done = f"Restored {counted(state.events, 'event')} from {file}."
    _tell_state(state, form, done if state.events else "This ledger already holds that archive.")


@contextmanager
def _failure_as_json(form: str) -> Iterator[None]:
    """A script that asked for JSON gets it when the check fails, too."""
    try:
        yield
    except Damaged as error:
        if form == "json":
            problems = [
                {"cause": str(problem), "remedy": problem.remedy} for problem in error.problems
            ]
            say_json({"verified": False, "problems": problems})
        raise


def _fields(result: Verification | Receipt) -> dict[str, object]:
    return {name: getattr(result, name) for name in result.__dataclass_fields__}


def _tell_state(state: LogState, form: str, summary: str) -> None:
    if form == "json":
        say_json(state)
    else:
        say(summary)
        say(f"Root {state.root}")


def _tell_verification(result: Verification, *, rerule: bool) -> None:
    how_far = "and every" if result.every_figure_checked else "but not every"
    say(f"Verified {counted(result.events, 'event')}, {how_far} stored figure against them.")
    say(f"Root {result.root}")
    if result.signatures:
        say(f"Checked {counted(result.signatures, 'staff signature')}, and what each approved.")
    for position in result.checkpoints:
        say(f"The log extends the checkpoint signed at position {position}.")
    if not result.checkpoints:
        say("No checkpoint was given, so a rewrite of the whole log would not show.")
    if rerule:
        outcome = "some differ" if result.differences else "no difference"
        say(f"Ruled on {counted(result.hands_reruled, 'hand')} again: {outcome}.")
    if result.differences:
        say()
        show_report(result.differences, "table", None)


def _tell_what_is_proved(receipt: Receipt) -> None:
    what = "hand" if receipt.story.kind == "hand" else "entry"
    if receipt.proved == "booked":
        say(f"Proved: only that the {what} was booked.")
        say("No key signed for its standing, so a reversal or other change may be left off.")
    else:
        standing = "stood" if receipt.proved == "stood" else "had been reversed"
        say(f"Proved: the {what} {standing} at this checkpoint. The key signed for that.")
    say(f"The checkpoint is at position {receipt.position} of {receipt.origin}.")
    if receipt.left_out:
        whose = (
            ", and cannot show whose"
            if receipt.proved == "booked"
            else " of other patrons and the pot"
        )
        say(f"This is an extract. It leaves out {counted(receipt.left_out, 'event')}{whose}.")


def _tell_receipt(receipt: Receipt) -> None:
    from cli.render.screen import screen_of
    from cli.render.story import story_text

    _tell_what_is_proved(receipt)
    say()
    sys.stdout.write(story_text(receipt.story, screen_of(sys.stdout)))
