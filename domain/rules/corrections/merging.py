"""Making two player ids one person, in every report."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Decision, Draft, Subject
from domain.ids import DEALER, entry_id, id_key, is_anonymous
from domain.problems import refusal
from domain.rules.corrections.reversing import reversal_step
from domain.steps import parameter, step, words

MERGE = "merge"  # the kind of entry


class PlayerId(NamedTuple):
    name: str  # as the ledger spells it, or else as it was typed
    is_known: bool  # whether any entry names it
    person: str  # the id that it has been merged into, or else its own name


def decide_merge(alias: PlayerId, into: PlayerId, day: str, *, is_new: bool) -> Decision:
    """`is_new` admits an id that the ledger has yet to meet, as when a stranger gives a name."""
    for name, _, _ in (alias, into):
        if id_key(name) == DEALER or is_anonymous(id_key(name)):
            raise refusal(
                f"{name} is not one person, and cannot be merged",
                "Give an unnamed patron a temporary id in the play log, and merge that id.",
            )
    if not alias.is_known:
        remedy = words("Check the id against: ", step("balances players"))
        raise refusal(f"the ledger has no player {alias.name}", remedy)
    if not into.is_known and not is_new:
        remedy = words("Check the spelling, or add ", parameter("is_new"), " for a new id.")
        raise refusal(f"the ledger has no player {into.name}", remedy)
    if alias.name == into.name:
        raise refusal(f"both ids are {alias.name}", "Name two different players.")
    if into.person == alias.name:
        raise refusal(
            f"{into.name} is already merged into {alias.name}, so this would make a loop",
            words("They are one person already. To part them: ", reversal_step(_entry(into))),
        )
    entry = _entry(alias)
    if alias.person == into.person:
        summary = f"{alias.name} and {into.name} are already one person, {into.person}."
        return Decision(summary, entry)
    if alias.person != alias.name:
        raise refusal(
            f"{alias.name} is already merged into {alias.person}",
            words(f"Merge {alias.person}, or first run: ", reversal_step(entry)),
        )
    merged = ev.PlayersMerged(player=alias.name, into=into.name)
    summary = f"Merged {alias.name} into {into.person}, in past reports too, as {entry}."
    return Decision(summary, entry, [Draft(Subject(entry, MERGE, day, label=alias.name), [merged])])


def _entry(player: PlayerId) -> str:
    return entry_id(MERGE, id_key(player.name))
