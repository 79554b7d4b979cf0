"""The whole night's job in one command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from cli.options import PATH, by_option, command, open_ledger, sign_with_option, summary_option
from cli.output import counted, notice, say, say_json, what_was_booked
from cli.render import FORMATS
from ledger import LedgerError, Night, NightFile

_MOST_ROWS = 10


@command("nightly", "--reports reports --close --approved-by Lee")
@click.option("--inbox", type=PATH, metavar="DIR", help="Where files arrive. Default: inbox.")
@click.option("--reports", type=PATH, metavar="DIR", default="reports", help="Default: reports.")
@click.option(
    "--report-format",
    "formats",
    type=click.Choice(FORMATS),
    multiple=True,
    default=["csv"],
    help="Of the reports' files; may be repeated. Default: csv.",
)
@click.option("--close", is_flag=True, help="Close the clean days, or with staff ask to.")
@click.option("--approved-by", metavar="NAME", help="On whose standing instruction it closes.")
@click.option("--key", type=PATH, metavar="PRIVATE", help="Sign a checkpoint with this key.")
@click.option(
    "--settle",
    type=float,
    metavar="SECONDS",
    default=2,
    help="How long a new file must stand still. Default: 2.",
)
@sign_with_option
@by_option
@summary_option
@click.pass_context
def nightly(context: click.Context, /, form: str, **options: Any) -> None:
    """Import, verify, reconcile and report in one run.

    It catches up on missed nights, never changes the inbox, and is harmless to repeat. Exits 1 if
    a file is refused, or status lists anything but the counts of a day that has not ended.
    """
    with open_ledger("Working") as ledger:
        night = ledger.nightly(**options)
    _tell_troubles(night)
    if form == "json":
        say_json(night)
    else:
        for line in _summary(night, options["reports"]):
            say(line)
    context.exit(night.exit_code)


def _tell_troubles(night: Night) -> None:
    from cli.render.problems import describe

    for file in night.files:
        for text in file.booked.notices if file.booked else ():
            notice(text)
    for text in night.notices:
        notice(text)
    errors = [LedgerError(*file.problems, unlisted=file.unlisted) for file in night.files]
    for error in (*errors, LedgerError(*night.problems)):
        if error.problems:
            click.echo(describe(error), err=True)


def _summary(night: Night, reports: Path) -> Iterator[str]:
    yield from (f"{file.name}: {_fate(file)}" for file in night.files)
    if night.known_files:
        yield f"Skipped {counted(night.known_files, 'file')} imported before."
    if night.position is not None:
        yield f"Verified {counted(night.verified, 'new event')}, up to position {night.position}."
    for day in night.days:
        state = f"its close waits for approval as {day.request}" if day.request else "open"
        yield f"{day.day}: {day.summary}; {'closed automatically' if day.closed else state}."
    if days := night.reported:
        which = days[0] if len(days) == 1 else f"{len(days)} days between {days[0]} and {days[-1]}"
        yield f"Wrote the reports of {which} in {reports}."
    yield from (f"Wrote the pack of {month} in {reports / month}." for month in night.months)
    if night.checkpoint:
        yield f"Signed {night.checkpoint}."
    yield from _what_needs_a_person(night)


def _what_needs_a_person(night: Night) -> Iterator[str]:
    for row in night.status[:_MOST_ROWS]:
        where = " ".join(str(row[name]) for name in ("day", "table", "kind") if row[name])
        yield f"  {where}: {row['detail']}"
    if night.status:
        yield "See: pitledger status"
    yield night.verdict


def _fate(file: NightFile) -> str:
    if file.status == "growing":
        return "still being written, so left for next time."
    if file.booked is None:
        errors = counted(len(file.problems) + file.unlisted, "error")
        return f"refused with {errors}; none of it was booked."
    result = file.booked
    booked = what_was_booked(result)
    also = (
        (result.duplicates, f"skipped {counted(result.duplicates, 'duplicate')}"),
        (file.status == "waiting", "its last row waits"),
        (result.late, f"{result.late:,} for closed days"),
        (result.late_variances, f"{counted(result.late_variances, 'variance')} in those"),
        (result.restated, f"restated {counted(result.restated, 'jackpot award')}"),
        (result.findings, f"raised {counted(result.findings, 'finding')}"),
    )
    parts = [f"booked {booked}" if booked else "nothing new", *(text for n, text in also if n)]
    return "; ".join(parts) + "."
