"""Reading a row's action, and holding the row to the cells that it takes."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import product

from domain.entries.actions import ACTIONS, CELLS
from domain.ids import DEALER, tidy
from domain.problems import Refused, refusal, suggestion
from domain.spelling import name_key
from ledger.reading.cells import excerpt


@ACTIONS.derived
def _by_key() -> Mapping[str, str]:
    return {name_key(word): a.name for a in ACTIONS.values() for word in (a.name, *a.spellings)}


def read_action(text: str, vendor_names: Mapping[str, str]) -> str:
    key = name_key(text)
    # A vendor's codes may differ only in punctuation (CHIPS+, CHIPS-), so that must match.
    spelling = _spacing_aside(text)
    mapped = (ours for name, ours in vendor_names.items() if _spacing_aside(name) == spelling)
    if ours := next(mapped, None):
        key = name_key(ours)
    elif not spelling.replace("-", "").isalnum():
        key = ""
    if key in _by_key():
        return _by_key()[key]
    name = excerpt(text.strip())
    if not name:
        raise refusal("the row has no action", "Write its action, or delete the row.")
    raise refusal(
        f"unknown action '{name}'{suggestion(name, ACTIONS)}",
        f"Use one of {', '.join(ACTIONS)}; or map it under [actions] in the house file.",
    )


def _spacing_aside(name: str) -> str:
    name = "".join(tidy(name).casefold().replace("_", " ").split())
    return name[:1] + name[1:-1].replace("-", "") + name[1:][-1:]


def checked_amount(action: str, player: str, amount: int | None, cards: str) -> int | None:
    """Refuses a row that lacks a cell or has one too many. A needless 0 is an empty cell."""
    declared, subject = ACTIONS[action], action
    cells = declared.cells
    if player == DEALER and declared.dealer_event:  # the house hand shows cards, and pays nothing
        cells, subject = {"player": True, "cards": True}, f"the dealer's {action}"
    elif not player and declared.board_event:  # its game says whether it has a board
        cells = {"cards": True}
    elif player == DEALER and declared.is_slip and "player" in cells:
        raise refusal(f"{action} cannot be by dealer, the house hand", "Name the player.")
    if amount == 0 and not cells.get("amount"):
        amount = None
    for cell, is_given in zip(CELLS, (player, amount is not None, cards), strict=True):
        what = {"player": "a player", "amount": "an amount"}.get(cell, cell)
        if cells.get(cell) and not is_given:
            raise refusal(f"{subject} needs {what}", f"Fill in the row's {cell}.")
        if is_given and cell not in cells:
            raise refusal(
                f"{subject} cannot have {what}", "Empty that cell, or correct the action."
            )
    return amount


@ACTIONS.derived
def usual_shapes() -> set[tuple[str, bool, bool, bool, bool]]:
    """(action, by the dealer, no player, no amount, no cards) of every sound step of a hand."""
    steps = (action.name for action in ACTIONS.values() if not action.is_slip)
    shapes = set()
    for action, player, amount, cards in product(steps, (DEALER, "P1", ""), (1, None), ("A", "")):
        with suppress(Refused):
            checked_amount(action, player, amount, cards)
            shapes.add((action, player == DEALER, not player, amount is None, not cards))
    return shapes


@ACTIONS.derived
def closing_actions() -> set[str]:
    return {action.name for action in ACTIONS.values() if action.ends_hand}
