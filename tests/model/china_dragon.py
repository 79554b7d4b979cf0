"""The ruling on one hand of China Dragon."""

from collections import Counter
from itertools import zip_longest

from tests.model.cards import CHINA_DRAGON_DECK, JOKER, ranks_of, read_card, read_cards
from tests.model.hand import cards_in, check_order, check_player_count, settle

FEWEST_PLAYERS, MOST_PLAYERS = 2, 7
DECK = Counter(read_card(card).rank for card in CHINA_DRAGON_DECK)
ANTE, FIRST_CARDS, BET_1, FURY, BET_2, LAST_CARDS, BET_3 = range(7)


def rule(table, hand):
    pot = sum(seat.total("ante", "bet") for seat in hand.seats)
    winners = _winners(hand)
    if winners:
        nothing = {seat.player: 0 for seat in hand.seats}
        ruling = settle(hand, nothing | split(pot, winners, table.chip))
    else:
        ruling = settle(hand, {seat.player: 0 for seat in hand.seats if seat.folded})
        ruling.compare("wrong-payout", None, pot, sum(ruling.payouts.values()))
    check_player_count(ruling, hand, FEWEST_PLAYERS, MOST_PLAYERS)
    if _has_impossible_cards(hand):
        ruling.report("impossible-cards")
    for seat in hand.seats:
        _check_stakes(ruling, table, seat, showdown=_at_showdown(hand, seat))
        check_order(ruling, seat, list(_steps(hand, seat)))
    return ruling


def points(ranks, fury):
    return sum(2 if rank == JOKER else 0 if rank == fury else rank for rank in ranks)


def split(pot, winners, chip):
    chips, small_change = divmod(pot, chip)
    each, spare = divmod(chips, len(winners))
    shares = {player: (each + (place < spare)) * chip for place, player in enumerate(winners)}
    shares[winners[0]] += small_change
    return shares


def _winners(hand):
    """In seat order; empty where the log does not tell."""
    if not hand.unfolded:
        return [row["player"] for row in hand.rows if row["action"] == "fold"][-1:]
    if len(hand.unfolded) == 1:
        return [hand.unfolded[0].player]
    fury = ranks_of(cards_in(hand.rows, "fury"))
    holdings = {seat.player: ranks_of(seat.cards("deal")) for seat in hand.unfolded}
    if len(fury) != 1 or any(len(ranks) != 5 for ranks in holdings.values()):
        return []
    totals = {player: points(ranks, fury[0]) for player, ranks in holdings.items()}
    return [player for player, total in totals.items() if total == max(totals.values())]


def _at_showdown(hand, seat):
    return len(hand.unfolded) > 1 and not seat.folded


def _check_stakes(ruling, table, seat, showdown):
    ruling.compare("wrong-ante", seat.player, table.ante, seat.total("ante"))
    ruling.compare("wrong-fee", seat.player, table.fee, seat.total("fee"))
    placed = seat.amounts("bet")
    owed = [table.ante, table.ante, 2 * table.ante]
    if not showdown:
        owed = owed[: len(placed)]
    for expected, actual in zip_longest(owed, placed, fillvalue=0):
        ruling.compare("wrong-bet", seat.player, expected, actual)


def _has_impossible_cards(hand):
    if Counter(ranks_of(cards_in(hand.rows, "deal", "fury"))) - DECK:
        return True
    return len(cards_in(hand.rows, "fury")) > 1 or any(
        len(seat.cards("deal")) not in ((0, 5) if _at_showdown(hand, seat) else (0, 3, 5))
        for seat in hand.seats
    )


def _steps(hand, seat):
    cards_held, bet_steps = 0, iter((BET_1, BET_2))
    for row in hand.rows:
        action = row["action"]
        if action == "fury":
            yield FURY
        elif row["player"] != seat.player:
            continue
        elif action in ("ante", "fee"):
            yield ANTE
        elif action == "bet":
            yield next(bet_steps, BET_3)
        elif action == "deal":
            yield FIRST_CARDS if cards_held < 3 else LAST_CARDS
            cards_held += len(read_cards(row["cards"]))
