"""Commands that set a ledger up and fill it."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

from cli.commands.preview import preview_lines
from cli.options import PATH, by_option, command, open_ledger, signoff_options, summary_option
from cli.output import (
    NEEDS_PERSON,
    counted,
    how_to_approve,
    notice,
    say,
    say_json,
    show_outcome,
    what_was_booked,
)
from cli.wildcards import expanded
from ledger import ImportResult, Ledger, StatementResult
from ledger.frontend import RefusedDryRun, refusal

_READING_OPTIONS = (
    click.option("--decimal-mark", type=click.Choice([".", ","]), help="Settles 1.000 and 1,000."),
    click.option(
        "--date-order", type=click.Choice(["mdy", "dmy", "ymd"]), help="Settles 03/01/2026."
    ),
    click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet to read."),
    click.option(
        "--hidden-rows",
        type=click.Choice(["skip", "book"]),
        help="What to do with a workbook's hidden rows. Default: refuse them.",
    ),
    click.option(
        "--struck-out-rows",
        type=click.Choice(["skip", "book"]),
        help="What to do with a workbook's struck-out rows. Default: refuse them.",
    ),
)


def _reading_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_READING_OPTIONS):
        function = option(function)
    return function


@command("template", "blank --format xlsx")
@click.argument("folder", type=PATH, default=".")
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "xlsx"]),
    default="csv",
    help="Of the sheets. Default: csv.",
)
@click.option(
    "--by-denomination", is_flag=True, help="Give the count sheets a column for each chip and bill."
)
def template(folder: Path, form: Literal["csv", "xlsx"], by_denomination: bool) -> None:
    """Write an empty example of each file that pitledger reads."""
    for path in Ledger.template(folder, form, cage=True, by_denomination=by_denomination):
        say(f"Wrote {path}")


@command("setup", "house.toml --from '2026-04-01 06:00'")
@click.argument("house_file", type=PATH)
@click.option(
    "--from",
    "applies_from",
    metavar="TIME",
    help="When the change starts. Default: now for rules, and the first open day for controls.",
)
@click.option("--until", metavar="DAY", help="The last day of a change in a table's log.")
@signoff_options(required=False)
@summary_option
def setup(house_file: Path, form: str, **details: Any) -> None:
    """Create the ledger, or record changes to the house file."""
    with open_ledger() as ledger:
        outcome = ledger.setup(house_file, **details)
    show_outcome(outcome, form)


@command("import", "play.csv counts.csv")
@click.argument("files", type=PATH, nargs=-1, required=True)
@click.option(
    "--dry-run",
    is_flag=True,
    help="Store nothing, and show the columns, first rows, days, totals and new players as read.",
)
@click.option(
    "--expect-total",
    metavar="AMOUNT",
    help="Refuse unless the amounts, duplicates included, add up to this.",
)
@click.option("--keep-going", is_flag=True, help="Book what can be booked. Needs --rejects.")
@click.option("--rejects", type=PATH, metavar="FILE", help="Where to put the rows set aside.")
@click.option(
    "--follow", is_flag=True, help="Commit each hand of a pipe or growing file as it ends."
)
@click.option("--rebook", is_flag=True, help="Bring back reversed entries. Takes two people.")
@click.option(
    "--dates",
    type=click.Choice(["gaming", "calendar"]),
    help="What a Date column beside Time holds.",
)
@_reading_options
@click.option(
    "--misread-rows",
    type=click.Choice(["skip", "book"]),
    help="What to do with rows that an earlier release may have booked. Default: refuse them.",
)
@signoff_options(required=False)
@summary_option
@click.pass_context
def import_(
    context: click.Context,
    /,
    files: tuple[Path, ...],
    keep_going: bool,
    follow: bool,
    form: str,
    **options: Any,
) -> None:
    """Book play logs and count sheets, all or nothing.

    Files are CSV, TSV or JSON Lines, gzipped or not, or workbooks; - is standard input. Entries
    that are already booked are skipped, so importing a file again is harmless.
    """
    files = tuple(expanded(files))
    if follow:
        from cli.commands.feed import follow_feed

        result = follow_feed(files, **options)
    elif keep_going != (options["rejects"] is not None):
        raise refusal(
            "--keep-going and --rejects go together",
            "Give both, such as: --keep-going --rejects rejects.csv",
        )
    else:
        result = _import_files(files, options)
    for text in result.notices:
        notice(text)
    for line in preview_lines(result.preview) if result.preview else ():
        say(line, err=form == "json")
    if form == "json":  # a dry run's is the very JSON that the import would give
        say_json({name: value for name, value in asdict(result).items() if name != "preview"})
    elif result.request:
        _tell_request(result.request)
    else:
        _tell_import(result)
    if result.rejected or result.request:
        context.exit(NEEDS_PERSON)


def _import_files(files: tuple[Path, ...], options: dict[str, Any]) -> ImportResult:
    try:
        with open_ledger("Importing") as ledger:
            return ledger.import_files(files, **options)
    except RefusedDryRun as error:
        for line in preview_lines(error.preview):
            say(line, err=True)
        raise


def _tell_import(result: ImportResult) -> None:
    booked = what_was_booked(result)
    if result.dry_run:
        say("Dry run: nothing was stored. Without --dry-run, this would happen:")
    say(f"Booked {booked} ({counted(result.events, 'event')})." if booked else "Nothing new.")
    if result.duplicates:
        say(f"Skipped {counted(result.duplicates, 'duplicate')}.")
    if result.late:
        say(f"Posted {counted(result.late, 'entry', 'entries')} for closed days as prior-period.")
    if result.restated:
        say(f"Restated {counted(result.restated, 'later jackpot award')}.")
    if result.findings:
        say(f"Raised {counted(result.findings, 'finding')}. See: pitledger findings")
    if result.rejected:
        where = f" in {' and '.join(result.rejects_files)}" if result.rejects_files else ""
        say(f"Set {counted(result.rejected, 'entry', 'entries')} aside{where}, to mend and import.")


@command("import-statement", "march.csv")
@click.argument("file", type=PATH)
@click.option("--dry-run", is_flag=True, help="Store nothing, and say how the file was read.")
@click.option("--rebook", is_flag=True, help="Bring back reversed lines. Takes two people.")
@_reading_options
@signoff_options(required=False)
@summary_option
@click.pass_context
def import_statement(context: click.Context, /, file: Path, form: str, **options: Any) -> None:
    """Book a bank statement from a CSV file or a workbook.

    It changes no balance: report bank holds the books against it. Lines that are already booked are
    skipped, so statements may overlap.
    """
    with open_ledger() as ledger:
        result = ledger.import_statement(file, **options)
    for text in result.notices:
        notice(text)
    if form == "json":
        say_json(asdict(result))
    elif result.request:
        _tell_request(result.request)
    else:
        _tell_statement(result)
    if result.request:
        context.exit(NEEDS_PERSON)


def _tell_request(request: str) -> None:
    say(f"Request {request} is waiting for approval. Nothing has been booked.")
    say(how_to_approve(request))


def _tell_statement(result: StatementResult) -> None:
    if result.dry_run:
        say("Dry run: nothing was stored. Without --dry-run, this would happen:")
    moved = f"{result.money_in:,} in, and {result.money_out:,} out"
    say(f"Read {result.first_day} to {result.last_day}: {moved}.")
    if result.opening is not None:
        say(f"The balance goes from {result.opening:,} to {result.closing:,}.")
    say(f"Booked {counted(result.lines, 'line')}." if result.events else "Nothing new.")
    if result.duplicates:
        say(f"Skipped {counted(result.duplicates, 'duplicate')}.")
    if not result.dry_run:
        say(f"See: pitledger report bank --month {result.last_day[:7]}")


@command("rebuild", "")
@by_option
@summary_option
def rebuild(form: str) -> None:
    """Work every stored balance out again from the log."""
    with open_ledger("Rebuilding") as ledger:
        events = ledger.rebuild()
    if form == "json":
        say_json({"events": events})
    else:
        say(f"Rebuilt the balances from {counted(events, 'event')}.")
