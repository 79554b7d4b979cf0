"""What `setup` records: how a house file differs from the house that the ledger knows.

Each part of the house file has one rule. A rule takes the `Setup` and yields a `Change` for each
thing to record, or a `Fault` for each thing that may not change. To add a part, write its rule
and list it in `RULES`. A plain setting needs no rule: declare it in domain/house/casino.py.
"""

from collections.abc import Callable, Iterable, Sequence

from domain import events as ev
from domain.booking import Draft, Subject
from domain.problems import refusal
from domain.rules.house_changes.cage import cage_changes
from domain.rules.house_changes.funds import fund_changes
from domain.rules.house_changes.settings import settings_changes
from domain.rules.house_changes.setup import Change, Setup
from domain.rules.house_changes.shifts import shift_changes
from domain.rules.house_changes.staff import staff_change
from domain.rules.house_changes.tables import table_changes
from domain.settings import Fault
from domain.steps import parameter, words

Rule = Callable[[Setup], Iterable[Change | Fault]]

RULES: tuple[Rule, ...] = (
    settings_changes,
    shift_changes,
    cage_changes,
    table_changes,
    fund_changes,
)
_DATED_EVENTS = (
    ev.SettingDated,
    ev.ShiftsChanged,
    ev.RulesChanged,
    ev.LoggingChanged,
    ev.FundJoined,
    ev.ReserveRulesSet,
)


def decide_setup(setup: Setup) -> tuple[list[Change], list[Fault]]:
    """The changes to record, in order. If there is any fault, nothing may be recorded."""
    if setup.until and not (setup.applies_from and setup.day <= setup.until):
        raise refusal(
            words(parameter("until"), " needs a ", parameter("applies_from"), " on or before it"),
            words("Give both, such as: ", parameter("applies_from", "2026-03-05"), " ")
            + parameter("until", "2026-03-06"),
        )
    found = [each for rule in RULES for each in rule(setup)]
    changes = [each for each in found if isinstance(each, Change)]
    faults = [each for each in found if isinstance(each, Fault)]
    if setup.until and not faults and not any(change.relogged_table for change in changes):
        raise refusal(
            words(parameter("until"), " is for a table's log, and none changes"),
            words('Set log = "none" at the table, or leave ', parameter("until"), " out."),
        )
    # The staff come last, because every correction after them needs their signatures.
    staff = list(staff_change(setup.staff_in_force, setup.staff, setup.open_today))
    if not faults:
        _refuse_unused_date(setup, [*changes, *staff])
    return [*changes, *_loosened_controls(setup, [*changes, *staff]), *staff], faults


def _refuse_unused_date(setup: Setup, changes: Sequence[Change]) -> None:
    """Otherwise a person would believe that a change waits for the date, when it does not."""
    drafts = [change.draft for change in changes if change.draft]
    if not (drafts and setup.known and setup.applies_from) or setup.release_2_request:
        return
    for draft in drafts:
        is_dated = isinstance(draft.events[0], _DATED_EVENTS)
        if is_dated or draft.subject.day == setup.day:  # as when a cage opens on that very day
            return
    raise refusal(
        words("nothing that has changed can start from the date in ", parameter("applies_from")),
        words(
            "Leave it out. New tables, funds and staff start at once, and a cage on its opens_on."
        ),
    )


def _loosened_controls(setup: Setup, changes: Sequence[Change]) -> list[Change]:
    """Once any day has been closed, each loosening waits in `status` for a second person."""
    loosened = [what for change in changes for what in change.loosens]
    if not loosened or setup.review_day is None or setup.release_2_request:
        return []
    events = [ev.ControlLoosened(change=what) for what in loosened]
    told = (
        "This loosens a control" if len(loosened) == 1 else f"This loosens {len(events)} controls"
    )
    summary = f"{told}. No day can close until a second person accepts that: see status."
    return [Change(summary, Draft(Subject("casino", "casino", setup.review_day), events))]
