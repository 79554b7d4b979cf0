"""The accounts that an adjustment may name. To add one, list it in `ADJUSTABLE`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from domain.accounting.accounts import TIPS, player_account, split_account
from domain.house.house import House
from domain.ids import ANONYMOUS, DEALER, MOST_ID_CHARACTERS, id_key, is_anonymous, tidy
from domain.problems import refusal, suggestion
from domain.spelling import plain_id
from domain.steps import step, words


class Names(NamedTuple):
    """Everything that can own an account."""

    house: House
    players: Mapping[str, str]  # the ledger's spelling of each player who is named, by id_key
    may_be_new: bool = False  # anyone can be paid on their first visit


class Adjustable(NamedTuple):
    """One kind of account. Its name is typed as `place` or `place:OWNER`."""

    example: str  # as help shows it
    account: Callable[[Names, str, str], str | None]  # given the place and the owner as typed
    is_emptied_at_retirement: bool = False  # so that a retired table's may not move
    warns_below_zero: bool = False


def _unowned(_: Names, place: str, owner: str) -> str | None:
    return None if owner else place


def _of_a_player(names: Names, _: str, owner: str) -> str | None:
    if not (key := id_key(owner)):
        return None
    if player := ANONYMOUS if is_anonymous(key) else names.players.get(key):
        return player_account(player)
    if names.may_be_new and key != DEALER and len(key) <= MOST_ID_CHARACTERS and key.isprintable():
        return player_account(plain_id(tidy(owner)))
    remedy = words("Check the id against: ", step("balances players"))
    raise refusal(f"the ledger has no player {owner}", remedy)


def _of_a_fund(names: Names, place: str, owner: str) -> str | None:
    if not owner:
        return None
    fund = names.house.fund(owner)
    if place == "reserve" and not fund.is_shared:
        raise refusal(f"the jackpot of table {fund.name} has no reserve", "Name a shared fund.")
    return f"{place}:{fund.name}"


def _of_a_table(names: Names, place: str, owner: str) -> str | None:
    if not owner:
        return None
    table = names.house.table(owner)
    if place == "fee-box" and not table.has_fee_box:
        raise refusal(f"table {table.name} has no {place}", "Check the table's name.")
    return f"{place}:{table.name}"


def _of_a_cage(names: Names, place: str, owner: str) -> str | None:
    if not owner:
        return None
    if not names.house.cages:
        raise refusal(f"{place}:{owner} needs a [cage] in the house file", "Add it, or use: cage")
    cage = names.house.cage(owner)
    return cage.name if cage.is_main and place == "chips" else f"{place}:{cage.name}"


def _of_any_place(names: Names, place: str, owner: str) -> str | None:
    return (_of_a_cage if names.house.is_cage(owner) else _of_a_table)(names, place, owner)


ADJUSTABLE = {
    "cage": Adjustable("cage", _unowned),  # the main cage's chips
    "cash": Adjustable("cash:CAGE", _of_a_cage),
    "chips": Adjustable("chips:CAGE", _of_a_cage),
    "checks": Adjustable("checks:CAGE", _of_a_cage),
    TIPS: Adjustable(TIPS, _unowned),
    "player": Adjustable("player:ID", _of_a_player),
    "tray": Adjustable("tray:TABLE", _of_a_table, True, warns_below_zero=True),
    "jackpot": Adjustable("jackpot:FUND", _of_a_fund, True),
    "reserve": Adjustable("reserve:FUND", _of_a_fund),
    "fee-box": Adjustable("fee-box:TABLE", _of_a_table, True, warns_below_zero=True),
    "drop-box": Adjustable("drop-box:TABLE", _of_a_table, True, warns_below_zero=True),
    "over-short": Adjustable("over-short:TABLE", _of_any_place),
}


def account_named(names: Names, typed: str) -> str:
    """The account as the ledger spells it."""
    place, owner = split_account(typed)
    place = id_key(place)
    if place in ADJUSTABLE and (account := ADJUSTABLE[place].account(names, place, owner)):
        return account
    near = suggestion(place, ADJUSTABLE) if owner and place not in ADJUSTABLE else ""
    examples = ", ".join(kind.example for kind in ADJUSTABLE.values())
    raise refusal(f"'{typed}' is not an account{near}", f"Use one of: {examples}.")


def kind_of(account: str) -> Adjustable:
    return ADJUSTABLE[split_account(account)[0]]


def table_of(account: str) -> str | None:
    """The owner under which an adjustment of this account is listed, if that is a place."""
    is_of_a_place = kind_of(account).account in (_of_a_table, _of_a_fund, _of_any_place)
    return split_account(account)[1] if is_of_a_place else None
