"""The settings of a China Dragon table, and the ruling on a hand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from pydantic import Field

from domain.cards import JOKER
from domain.entries.entries import Row
from domain.events import Verdict
from domain.findings import Finding, wrong_amount
from domain.games.rules import GameRules
from domain.games.ruling import Ruling
from domain.games.seats import Order, Seat, impossible_cards, split_pot, still_in
from domain.money import dollars
from domain.settings import Amount, PositiveAmount

DECK = {"A": 16, "2": 16, "3": 16, JOKER: 3}
BET_ANTES = (1, 1, 2)  # bets 1 to 3, in antes
_POINTS = {"A": 1, "2": 2, "3": 3, JOKER: 2}

_STEPS: tuple[str, ...] = ("the ante and fee", "the first cards", "bet 1", "the Fury")
_STEPS += ("bet 2", "the last two cards", "bet 3", "the payout")
_FIRST_CARDS, _FURY, _LAST_CARDS = 1, 3, 5
_BET_STEPS = (2, 4, 6)
_FIXED_STEPS = {"ante": 0, "fee": 0, "payout": 7}


class ChinaDragonRules(GameRules):
    ante: PositiveAmount
    fee: Amount = Field(default_factory=lambda rules: 50 if rules.get("ante", 0) < 10_00 else 1_00)
    chip: PositiveAmount = 50

    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        return _rule(rows, seats, self)


def points(cards: Sequence[str], fury: str) -> int:
    """A holding's total. The Fury's rank counts nothing, unless it is a joker."""
    dead = None if fury[0] == JOKER else fury[0]
    return sum([_POINTS[card[0]] for card in cards if card[0] != dead])


def _rule(rows: Sequence[Row], seats: Mapping[str, Seat], rules: ChinaDragonRules) -> Ruling:
    held, furies, findings = _follow(rows, seats)
    contenders = still_in(rows, seats)
    showdown = contenders if len(contenders) > 1 else []
    burnt = [card for row in rows if row.action == "burn" for card in row.cards.split()]
    findings += impossible_cards(_card_faults(held, furies, burnt, showdown))
    for player, seat in seats.items():
        findings += seat.check("wrong-ante", "ante", rules.ante)
        findings += seat.check("wrong-fee", "fee", rules.fee)
        findings += _wrong_bets(seat, rules.ante, reached_showdown=player in showdown)

    pot = sum([seat.total("ante") + seat.total("bet") for seat in seats.values()])
    totals = _totals(held, furies, showdown)
    winners, why = _winners(contenders, totals, furies, pot)
    shares = {}
    if winners:
        shares = dict(zip(winners, split_pot(pot, len(winners), rules.chip), strict=True))
    elif (paid := sum(seat.total("payout") for seat in seats.values())) != pot:
        findings.append(wrong_amount("wrong-payout", None, "the payouts' total", pot, paid))

    verdicts = []
    due: int | None
    for player in seats:
        if player in shares:
            outcome, due = "wins" if len(shares) == 1 else "splits", shares[player]
        elif player in contenders:
            outcome, due = ("loses", 0) if winners else ("unknown", None)
        else:
            outcome, due = "folded", 0
        worth = str(totals[player]) if player in totals else None
        verdicts.append(Verdict(player, " ".join(held[player]) or None, worth, outcome, due))
    return Ruling(why, verdicts, findings)


def _follow(
    rows: Sequence[Row], seats: Mapping[str, Seat]
) -> tuple[dict[str, list[str]], list[str], list[Finding]]:
    """Play the rows through: each player's cards, the Fury cards, and what was out of order."""
    order = Order(_STEPS)
    held: dict[str, list[str]] = {player: [] for player in seats}
    bets = dict.fromkeys(seats, 0)
    furies: list[str] = []
    for row in rows:
        action, player = row.action, row.player
        if action == "bet":
            order.take(player, action, _BET_STEPS[min(bets[player], 2)])
            bets[player] += 1
        elif action == "deal":
            order.take(player, action, _FIRST_CARDS if len(held[player]) < 3 else _LAST_CARDS)
            held[player] += row.cards.split()
        elif action == "fury":
            if not furies:
                order.pass_table_step(list(seats), _FURY)
            furies += row.cards.split()
        else:
            order.take(player, action, _FIXED_STEPS.get(action))
    return held, furies, order.findings


def _card_faults(
    held: Mapping[str, list[str]],
    furies: Sequence[str],
    burnt: Sequence[str],
    showdown: Sequence[str],
) -> list[str]:
    seen = Counter([card[0] for cards in (*held.values(), furies, burnt) for card in cards])
    faults = [
        f"{count} of rank {rank}, and the deck has {DECK.get(rank, 'none')}"
        for rank, count in seen.items()
        if count > DECK.get(rank, 0)
    ]
    if len(furies) > 1:
        faults.append(f"{len(furies)} Fury cards")
    for player, cards in held.items():
        if len(cards) not in ((0, 5) if player in showdown else (0, 3, 5)):
            faults.append(f"{player} holds {len(cards)} cards")
    return faults


def _wrong_bets(seat: Seat, ante: int, *, reached_showdown: bool) -> list[Finding]:
    placed = [row.amount or 0 for row in seat.rows if row.action == "bet"]
    due = [ante * antes for antes in BET_ANTES[: None if reached_showdown else len(placed)]]
    if placed == due:
        return []
    return [
        wrong_amount("wrong-bet", seat.player, f"bet {number}", expected, actual)
        for number, (expected, actual) in enumerate(zip_longest(due, placed, fillvalue=0), start=1)
        if expected != actual
    ]


def _totals(
    held: Mapping[str, list[str]], furies: Sequence[str], showdown: Sequence[str]
) -> dict[str, int]:
    """The total of each showdown holding that can be known."""
    if len(furies) != 1 or furies[0][0] not in DECK:
        return {}
    return {
        player: points(held[player], furies[0])
        for player in showdown
        if len(held[player]) == 5 and all(card[0] in DECK for card in held[player])
    }


def _winners(
    contenders: list[str], totals: Mapping[str, int], furies: Sequence[str], pot: int
) -> tuple[list[str], str]:
    if len(contenders) == 1:
        return contenders, f"{contenders[0]} is the last one in, and takes the {dollars(pot)} pot."
    if len(totals) < len(contenders):
        return [], f"The logged cards do not show who won the {dollars(pot)} pot."
    best = max(totals.values())
    winners = [player for player in contenders if totals[player] == best]
    rank = furies[0][0]
    fury = (
        "The Fury is a joker, so every card counts."
        if rank == JOKER
        else f"The Fury is {rank}, so every {rank} counts nothing."
    )
    if len(winners) == 1:
        return winners, f"{fury} {winners[0]} is highest with {best}; the pot is {dollars(pot)}."
    tied = f"{', '.join(winners[:-1])} and {winners[-1]} tie with {best}"
    return winners, f"{fury} {tied}, and split the {dollars(pot)} pot in whole chips."
