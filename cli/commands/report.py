"""The `report` group."""

import click

from cli.root import LazyGroup, Sections, help_if_alone

_REPORTS: Sections = {
    "The books": dict.fromkeys(
        ("master", "revenue", "jackpots", "statement", "trial-balance"), "accounting"
    ),
    "For review": {
        **dict.fromkeys(("exceptions", "cash", "w2g", "jackpot-payouts"), "accounting"),
        **dict.fromkeys(("dealers", "html"), "oversight"),
    },
}


@click.group("report", cls=LazyGroup, sections=_REPORTS)
@click.pass_context
def report(context: click.Context) -> None:
    """The accountant's and the auditor's reports.

    \b
    Example:
      pitledger report master --day 2026-03-01
    """
    help_if_alone(context)
