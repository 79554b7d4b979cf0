"""The description of a game. Its rules are named here, and loaded only to rule on a hand."""

from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

_resolved = cache(resolve_name)


class Game(NamedTuple):
    name: str
    title: str
    rules: str  # module:class of its GameRules
    actions: frozenset[str]  # besides end and void
    player_counts: range
    seated_by: tuple[str, ...] = ("ante",)  # the actions that give a player a seat
    paid_before_seating: tuple[str, ...] = ()  # a misdeal may be called after only these
    dealer_actions: frozenset[str] = frozenset()  # those that the house hand may take
    has_board: bool = False  # whether cards may be dealt to no player
    derives_payouts: bool = True  # from the ruling, for a hand that logs none
    is_banked: bool = False  # whether the house plays, and so wins and loses
    has_fee_box: bool = False
    whole_settings: tuple[str, ...] = ()  # numbers that are not amounts or percentages
    odds: str | None = None  # module:name of its GameOdds
    # module:class of the rules of releases 1 and 2. An auditor checks the hands that they booked by
    # these, and a request that has waited since then books the very words that were signed for.
    first_edition: str | None = None

    @property
    def rules_model(self) -> Any:
        return _resolved(self.rules)

    @property
    def first_edition_model(self) -> Any:
        return _resolved(self.first_edition or self.rules)
