"""The names of actions, and which cells each one takes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

from domain.entries import HAND_ACTIONS, SLIP_ACTIONS
from domain.ids import DEALER, tidy
from domain.problems import Refused, refusal, suggestion
from ledger.reading.cells import excerpt, name_key

ACTIONS = (*HAND_ACTIONS, *SLIP_ACTIONS)
CLOSING_ACTIONS = frozenset(("end", "void"))
_OTHER_NAMES = {
    "bet": "play, play bet",
    "jackpot-bet": "dynamite bet",
    "jackpot-payout": "dynamite payout",
    "fee": "collection, collection fee, house fee",
    "fury": "fury card, fury of the dragon, fury of the dragon card",
    "ante": "ante bet",
    "void": "misdeal",
    "tip": "toke",
}
_BY_KEY = {
    name_key(name): action
    for action in ACTIONS
    for name in (action, *_OTHER_NAMES.get(action, action).split(","))
}
_CELLS = ("player", "amount", "cards")
_NEEDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(ACTIONS, ("player", "amount")),
    **dict.fromkeys(("deal", "discard"), ("player", "cards")),
    **dict.fromkeys(("fill", "credit"), ("amount",)),
    **dict.fromkeys(CLOSING_ACTIONS, ()),
    "fold": ("player",),
    "fury": ("cards",),
}


def read_action(text: str, vendor_names: Mapping[str, str]) -> str:
    if text in _NEEDS and not vendor_names:
        return text
    key = name_key(text)
    # A vendor's codes may differ only in punctuation (CHIPS+, CHIPS-), so that must match.
    spelling = _spacing_aside(text)
    mapped = (ours for name, ours in vendor_names.items() if _spacing_aside(name) == spelling)
    if ours := next(mapped, None):
        key = name_key(ours)
    elif not spelling.replace("-", "").isalnum():
        key = ""
    if key in _BY_KEY:
        return _BY_KEY[key]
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
    needs, optional, subject = _NEEDS[action], "", action
    if action == "draw" and player == DEALER:
        needs, subject = ("player", "cards"), "the dealer's draw"
    elif action == "draw":
        optional = "cards"
    elif action in SLIP_ACTIONS and player == DEALER and "player" in needs:
        raise refusal(f"{action} cannot be by dealer, the house hand", "Name the player.")
    if amount == 0 and "amount" not in needs:
        amount = None
    for cell, is_given in zip(_CELLS, (player, amount is not None, cards), strict=True):
        what = {"player": "a player", "amount": "an amount"}.get(cell, cell)
        if cell in needs and not is_given:
            raise refusal(f"{subject} needs {what}", f"Fill in the row's {cell}.")
        if is_given and cell not in needs and cell != optional:
            raise refusal(
                f"{subject} cannot have {what}", "Empty that cell, or correct the action."
            )
    return amount


def _usual_shapes() -> Iterator[tuple[str, bool, bool, bool, bool]]:
    samples = product(HAND_ACTIONS, (DEALER, "P1", ""), (1, None), ("A", ""))
    for action, player, amount, cards in samples:
        with suppress(Refused):
            checked_amount(action, player, amount, cards)
            yield action, player == DEALER, not player, amount is None, not cards


# (action, by the dealer, no player, no amount, no cards) of every sound step of a hand
USUAL_SHAPES = frozenset(_usual_shapes())
