"""Imported once by the process that victims are forked from, so that they start at their work."""

import gc
from importlib import import_module

from domain.events import EVENT_TYPES

for module in (
    *("tests.faults.victim", "cli.commands.booking", "cli.commands.corrections"),
    *("cli.commands.feed", "cli.render.problems", "cli.render.screen", "ledger.replay"),
    *("ledger.booking.importing", "ledger.booking.closing", "ledger.booking.reversing"),
    *("ledger.log.sqlite_recorder", "ledger.log.postgres_recorder"),
):
    import_module(module)
for kind in EVENT_TYPES:
    kind.model_rebuild()
gc.freeze()
