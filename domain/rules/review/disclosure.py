"""Whom an event is about, and what one patron may be shown of a hand that others played too."""

import re
from collections.abc import Collection, Iterable

from msgspec.structs import asdict, replace

from domain import events as ev
from domain.accounting.accounts import PLAYER
from domain.entries.rows import player_of
from domain.ids import DEALER, id_key

# The fields whose text could name anybody.
_FREE_TEXT = ("note", "ref", "reason", "file", "detail", "expected", "actual")


def players_in(event: ev.Event) -> list[str]:
    """The players that an event is about. The house's own hand is the player `dealer`."""
    fields = asdict(event)
    if name := player_of(event) or fields.get("winner"):
        return [name]
    if "source" in fields:
        accounts = (fields["source"], fields["target"])
        return [account.removeprefix(PLAYER) for account in accounts if account.startswith(PLAYER)]
    if "verdicts" in fields:
        return [verdict.player for verdict in fields["verdicts"]]
    return list(fields.get("players", ()))


def patrons_in(events: Iterable[ev.Event]) -> list[str]:
    """Everyone but the dealer who has a row among these events, in the order of first rows."""
    names = (player_of(event) for event in events if isinstance(event, ev.Played))
    return list(dict.fromkeys(name for name in names if name and name != DEALER))


def shown_to(event: ev.Event, own_ids: Collection[str], others: Collection[str]) -> ev.Event | None:
    """As much of an event as one patron may see, or None if the patron may see none of it.

    The patron sees their own events, and what the whole table saw of the house's hand. Sums such
    as the pot stay out, because the other patrons' stakes could be worked out from them.
    """
    allowed = {*own_ids, DEALER}
    if isinstance(event, ev.HandRuled):
        verdicts = tuple(verdict for verdict in event.verdicts if verdict.player in allowed)
        return replace(event, verdicts=verdicts, why="")  # the reasons quote everyone's cards
    players = players_in(event)
    is_own = bool(players) and allowed.issuperset(players)
    is_for_all = not players and isinstance(event, ev.Played) and not hasattr(event, "amount")
    if not (is_own or is_for_all or isinstance(event, ev.Heading)):
        return None
    telling = [name for name in _FREE_TEXT if _names_any(getattr(event, name, None), others)]
    return replace(event, **dict.fromkeys(telling, "(left out)"))


def _names_any(text: object, names: Collection[str]) -> bool:
    key = id_key(text) if isinstance(text, str) else ""
    return any(re.search(rf"(?<![^\W_]){re.escape(id_key(name))}(?![^\W_])", key) for name in names)
