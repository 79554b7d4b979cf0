"""Rules on a scripted hand with no database, and says where the money went."""

from typing import NamedTuple

from domain.accounts import net_by_account
from domain.entries import Row
from domain.events import FindingRaised, transfers_of
from domain.games import GAMES
from domain.hands import rule_hand, settle_hand
from domain.money import dollars, parse_cents
from domain.rows import events_of
from tests.support import hand


class Played(NamedTuple):
    won: dict  # all that was pushed to each player
    net: dict  # by account, leaving out those that end as they began
    findings: list


def rules(game, **settings):
    return GAMES[game].rules_model.model_validate({"ante": 5, **settings}).model_dump()


def play(game, script, jackpot=0, **settings):
    rows = [
        Row(
            *(row["time"], row["action"], row["player"]),
            parse_cents(row["amount"]) if row["amount"] else None,
            row["cards"],
            line=line,
        )
        for line, row in enumerate(hand("T", 1, "2026-03-01 20:00", script), start=1)
    ]
    ruled = rule_hand(rows, game, rules(game, **settings))
    events = settle_hand("hand/t/2026-03-01/1", "T", events_of(rows), ruled, jackpot * 100)
    transfers = transfers_of(events, "T")
    won = net_by_account(it for it in transfers if it.flow in ("payout", "jackpot-award"))
    return Played(
        {_short(it): cents / 100 for it, cents in won.items() if "player" in it and cents},
        {_short(it): cents / 100 for it, cents in net_by_account(transfers).items() if cents},
        [
            (it.kind, it.player, _shown(it.expected), _shown(it.actual))
            for it in events
            if isinstance(it, FindingRaised)
        ],
    )


def _short(account):
    return account.removeprefix("player:").removesuffix(":T")


def _shown(value):
    return str(dollars(value)) if isinstance(value, int) else value
