"""Commands about who a player is, and what has been filed on them."""

from typing import Any

import click

from cli.options import command, open_ledger, signoff_options, summary_option
from cli.output import show_outcome


@command("merge-players", "417 00417 --reason 'one card' --approved-by Lee")
@click.argument("player", metavar="FROM")
@click.argument("into")
@click.option("--new", "is_new", is_flag=True, help="INTO is an id that has never played here.")
@signoff_options()
@summary_option
def merge_players(player: str, into: str, form: str, **details: Any) -> None:
    """Make two ids one person, in every report.

    Past days are included, and either id may still be used in files. No stored event changes, and
    reversing the entry merge/FROM parts them again. Stories, events and the audit views show ids
    as logged. The lower of two credit limits applies.
    """
    with open_ledger() as ledger:
        outcome = ledger.merge_players(player, into, **details)
    show_outcome(outcome, form)


@command("mark-filed", "20260301-WK7QX2MA --ref 'CTR 2026-014'")
@click.argument("item", metavar="ID")
@click.option("--ref", required=True, help="Where the form and the identity documents are kept.")
@signoff_options(required=False)
@summary_option
def mark_filed(item: str, form: str, **details: Any) -> None:
    """Record that a form on a worklist was filed.

    Give the id that status shows, as report cash, w2g and jackpot-payouts do. The form is due again
    if its amount changes, even to nothing. The ledger holds no identity documents.
    """
    with open_ledger() as ledger:
        outcome = ledger.mark_filed(item, **details)
    show_outcome(outcome, form)
