"""Reading what a slip was paid in, and holding the slip to what its action declares."""

from collections.abc import Mapping

from domain.accounting.holdings import IN_CASH, TENDERS
from domain.entries.actions import Action
from domain.ids import is_anonymous
from domain.problems import refusal, suggestion
from domain.spelling import name_key
from ledger.reading.cells import excerpt
from ledger.reading.values.ids import read_ref

_OTHER_NAMES = {
    "cash": "currency",
    "check": "checks, cheque, cheques, chk",
    "wire": "wire transfer",
    "chips": "chip",
}
_BY_KEY = {
    name_key(name): tender
    for tender in TENDERS
    for name in (tender, *_OTHER_NAMES[tender].split(","))
}


def checked_tender(action: Action, table: str, text: str, house_names: Mapping[str, str]) -> str:
    """A slip with no choice of tender passes with any word that is not a check or a wire."""
    own = (tender for name, tender in house_names.items() if name_key(name) == name_key(text))
    tender = next(own, _BY_KEY.get(name_key(text))) if read_ref(text) else IN_CASH
    if not action.tenders and tender in (None, IN_CASH, "chips"):
        return IN_CASH
    remedy = f"Use {' or '.join(action.tenders)}." if action.tenders else "Empty the tender cell."
    if tender is None:
        word = excerpt(text.strip())
        remedy = f"{remedy[:-1]}, or map the word under [tenders] in the house file."
        raise refusal(f"unknown tender '{word}'{suggestion(word, TENDERS)}", remedy)
    if tender not in action.tenders:
        raise refusal(f"{action.name} cannot be by {tender}", remedy)
    if tender != IN_CASH and table and action.at_table:
        raise refusal(
            f"a table takes only cash, and this {action.name} at {table} is by {tender}",
            "If it was at the cage, empty the table cell.",
        )
    return tender


def check_credit_slip(action: Action, player: str, ref: str) -> None:
    if action.needs_ref and not ref:
        raise refusal(f"{action.name} needs a ref", "Fill in its number.")
    if action.is_for_rated and is_anonymous(player):
        raise refusal(f"{action.name} needs a rated player", "Name the player who owes it.")
