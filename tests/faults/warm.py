"""Imported once by the process that victims are forked from, so that they start at their work."""

import gc
from importlib import import_module

for module in (
    "tests.faults.victim",
    "cli.commands.booking",
    "cli.commands.corrections",
    "cli.commands.feed",
    "cli.render.problems",
    "cli.render.screen",
    "ledger.commands.approvals.correcting",
    "ledger.commands.importing.importing",
    "ledger.formats.page",
    "ledger.nightly.run",
    "ledger.replay",
):
    import_module(module)
gc.freeze()
