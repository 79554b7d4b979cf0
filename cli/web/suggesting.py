"""The names that a text field offers. Any other may still be typed."""

from collections.abc import Sequence

from flask import request

from cli.web.here import here
from ledger.frontend import FINDING_KINDS, STATUSES, entry_kinds


def suggestions(field: str) -> Sequence[str]:
    then = here().then
    trays = [f"tray:{table}" for table in then.tables]
    is_of_entries = request.path.endswith(("entries", "sample"))
    return {
        "table": then.tables,
        "cage": then.cages,
        "to": then.cages,
        "jackpot": then.funds,
        "reserve": then.funds,
        "source": trays,
        "target": trays,
        "statuses": STATUSES,
        "kind": entry_kinds() if is_of_entries else list(FINDING_KINDS),
        "per": ("table", "day", "month", "shift", "game", "day table"),
    }.get(field, ())
