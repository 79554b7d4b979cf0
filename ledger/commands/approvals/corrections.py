"""Everything that takes two people. To add one, write its function and list it here.

A function is called as `book(writer, signoff=…, **arguments)`, and gives back a summary and the id
of its entry. Its arguments are plain JSON values, since a request stores them for the approver.
It may be tried and rolled back, so it touches only the writer and tells time by `journal.now`.
"""

from collections.abc import Callable
from typing import NamedTuple

from domain.house.staff import RECOVERY
from domain.registry import Registry
from ledger.commands.corrections.accepting_clock import accept_clock
from ledger.commands.corrections.adjusting import adjust
from ledger.commands.corrections.merging import merge_players
from ledger.commands.corrections.patrons import mark_filed
from ledger.commands.corrections.resolving import resolve_matching, resolve_named
from ledger.commands.corrections.retiring import retire
from ledger.commands.corrections.reversing import reverse
from ledger.commands.corrections.writing_off import write_off
from ledger.commands.days.accepting import accept
from ledger.commands.days.closing import close_day
from ledger.commands.days.reopening import reopen_day
from ledger.commands.house.setting_up import change_house
from ledger.commands.house.staffing import recover_staff
from ledger.commands.importing.rebooking import rebook, rebook_lines


class NamedCorrection(NamedTuple):
    name: str  # stored in requests, so it never changes
    book: Callable[..., tuple[str, str | None]]
    needs_reason: bool = True
    needs_approver: bool = True  # where the ledger has no staff; with staff, every one does


CORRECTIONS = Registry(
    NamedCorrection("reverse", reverse),
    NamedCorrection("adjust", adjust),
    NamedCorrection("resolve", resolve_named),
    NamedCorrection("resolve-matching", resolve_matching),
    NamedCorrection("write-off", write_off),
    NamedCorrection("reopen-day", reopen_day),
    NamedCorrection("accept", accept),
    NamedCorrection("retire", retire),
    NamedCorrection("accept-clock", accept_clock),
    NamedCorrection("close-day", close_day, needs_reason=False),
    NamedCorrection("merge-players", merge_players),
    NamedCorrection("mark-filed", mark_filed, needs_reason=False, needs_approver=False),
    NamedCorrection("setup", change_house, needs_reason=False, needs_approver=False),
    NamedCorrection("rebook", rebook, needs_reason=False, needs_approver=False),
    NamedCorrection("rebook-lines", rebook_lines, needs_reason=False),
    NamedCorrection(RECOVERY, recover_staff),
)
