"""A group of casinos: exporting each ledger to a warehouse, and reporting across them."""

from pathlib import Path
from typing import Any

import click

from cli.options import PATH, command, open_ledger, period_options, report_options, summary_option
from cli.output import NEEDS_PERSON, counted, notice, say, say_json, show_report
from cli.render import Format


@command("warehouse", "/srv/group --property North")
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
@click.option("--property", "name", metavar="NAME", required=True, help="This casino's name there.")
@summary_option
def warehouse(folder: str, name: str, form: str) -> None:
    """Add this ledger's new bookings to a group's warehouse.

    The warehouse is a folder of Parquet files, which `group` reads. This is safe to stop and to
    repeat, and never changes the ledger. Run it each night, after nightly.
    """
    with open_ledger("Exporting") as ledger:
        done = ledger.warehouse(folder, name)
    if form == "json":
        say_json(done)
    else:
        added = f"Added {counted(done.events, 'event')}" if done.events else "No new events"
        say(f"{added}. The warehouse holds {done.property} up to position {done.position:,}.")


@command("group", "revenue --warehouse /srv/group --month 2026-03")
@click.argument(
    "name", metavar="REPORT", type=click.Choice(["revenue", "trial-balance", "jackpots", "status"])
)
@click.option(
    "--warehouse", "folder", type=PATH, metavar="DIR", required=True, help="The group's folder."
)
@click.option(
    "--total",
    type=click.Choice(["property", "group"]),
    help="Add the rows up, for each property or for the whole group.",
)
@click.option(
    "--engine",
    metavar="ENGINE",
    default="duckdb",
    help="duckdb, spark, or a cluster's spark://HOST:PORT. Default: duckdb.",
)
@period_options
@report_options
def group(
    name: str, folder: Path, engine: str, form: Format | None, output: Path | None, **asked: Any
) -> None:
    """Report on every casino in a warehouse.

    REPORT is revenue, trial-balance, jackpots or status. Each shows every casino's own figures and
    the total, and says when each casino was exported. It needs no ledger. status exits 1 if there
    is any row.
    """
    from ledger import Group

    with Group(folder, engine=engine, notify=notice) as casinos:
        report = casinos.report(name, **asked)
        if output:
            casinos.save(report, output, form=form)
        else:
            show_report(report, form, None)
    if name == "status" and report.rows:
        click.get_current_context().exit(NEEDS_PERSON)
