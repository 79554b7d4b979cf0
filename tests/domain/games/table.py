"""Rules on a scripted hand with no database, and says where the money went."""

from typing import NamedTuple

from domain.accounting.accounts import net_by_account
from domain.entries.entries import Row
from domain.events import FindingRaised, transfers_of
from domain.games import GAMES
from domain.money import dollars, parse_cents
from domain.rules.intake.hands import pay_hand, rule_hand, settle_hand
from domain.rules.jackpots.paying import Balance
from tests.support import hand


class Played(NamedTuple):
    won: dict  # all that was pushed to each player
    net: dict  # by account, leaving out those that end as they began
    findings: list
    why: str


def rules(game, **settings):
    usual = {} if game == "poker" else {"ante": 5}
    return GAMES[game].rules_model.model_validate(usual | settings).model_dump()


def play(game, script, jackpot=0, **settings):
    rows = [
        Row(
            *(row["time"], row["action"], row["player"].strip("-")),
            parse_cents(row["amount"]) if row["amount"] else None,
            row["cards"],
            line=line,
        )
        for line, row in enumerate(hand("T", 1, "2026-03-01 20:00", script), start=1)
    ]
    ruled = rule_hand(rows, game, rules(game, **settings))
    paid, before = pay_hand("T", rows, ruled), Balance(jackpot * 100)
    events = [*paid.events, *settle_hand("hand/t/2026-03-01/1", "T", paid, before=before)]
    transfers = transfers_of(events, "T")
    won = net_by_account(each for each in transfers if each.flow in ("payout", "jackpot-award"))
    return Played(
        {_short(each): cents / 100 for each, cents in won.items() if "player" in each and cents},
        {_short(each): cents / 100 for each, cents in net_by_account(transfers).items() if cents},
        [
            (each.kind, each.player, _shown(each.expected), _shown(each.actual))
            for each in events
            if isinstance(each, FindingRaised)
        ],
        ruled.ruling and ruled.ruling.why,
    )


def _short(account):
    return account.removeprefix("player:").removesuffix(":T")


def _shown(value):
    return str(dollars(value)) if isinstance(value, int) else value
