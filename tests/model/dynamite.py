"""The ruling on one hand of Dynamite, all but its jackpot."""

from collections import Counter

from tests.model.cards import DYNAMITE_DECK, ranks_of, read_card
from tests.model.hand import cards_in, check_order, check_player_count, settle
from tests.model.log import DEALER

FEWEST_PLAYERS, MOST_PLAYERS = 1, 6
DECK = Counter(read_card(card).rank for card in DYNAMITE_DECK)
TIERS = {3: "dynamite", 4: "four_high", 5: "five_high", 6: "six_high"}
PLAYER_STEPS = {
    "jackpot-bet": 0,
    "ante": 0,
    "deal": 1,
    "bet": 2,
    "fold": 2,
    "discard": 3,
    "draw": 4,
}
DEALER_DRAWS = 5


def rule(table, hand):
    dealer = holding(hand.dealer)
    results = {seat.player: _due(table, seat, dealer) for seat in hand.seats}
    ruling = settle(hand, {player: due for player, due in results.items() if due is not None})
    check_player_count(ruling, hand, FEWEST_PLAYERS, MOST_PLAYERS)
    if _has_impossible_cards(hand):
        ruling.report("impossible-cards")
    if dealer and _drew_wrongly(table, hand.dealer):
        ruling.report("wrong-dealer-draw", DEALER)
    for seat in hand.seats:
        _check_stakes(ruling, table, seat)
        if results[seat.player] is None:
            _check_unseen_payout(ruling, table, seat)
        _check_card_price(ruling, table, seat)
        check_order(ruling, seat, list(_steps(hand, seat)))
    return ruling


def strength(ranks):
    """A sort key: the lower hand wins."""
    low, middle, high = sorted(ranks)
    if low < middle < high:
        return 0, high, middle, low
    return 1, middle, high if low == middle else low


def throws(cards, keep_up_to):
    """The cards left over once one of each rank up to a limit is kept."""
    kept, thrown = set(), []
    for card in cards:
        rank = read_card(card).rank
        if rank > keep_up_to or rank in kept:
            thrown.append(card)
        kept.add(rank)
    return thrown


def holding(seat):
    """The sorted ranks at the showdown, or None where they are unknown."""
    if not _cards_are_logged(seat) or _makes_no_sense(seat):
        return None
    return ranks_of(_kept(seat) + seat.cards("draw"))


def _cards_are_logged(seat):
    return seat.did("deal") and all(row["cards"] for row in seat.rows if row["action"] == "draw")


def _kept(seat):
    held = seat.cards("deal")
    for thrown in seat.cards("discard"):
        match = next((card for card in held if card.could_be(thrown)), None)
        if match is None:
            return None
        held.remove(match)
    return held


def _makes_no_sense(seat):
    if not seat.did("deal"):
        return False
    if len(seat.cards("deal")) != 3 or _kept(seat) is None:
        return True
    return _cards_are_logged(seat) and len(seat.cards("draw")) != len(seat.cards("discard"))


def _due(table, seat, dealer):
    if seat.folded:
        return 0
    ranks = holding(seat)
    if ranks is None or dealer is None:
        return None
    ante, bet = seat.total("ante"), seat.total("bet")
    if strength(ranks) < strength(dealer):
        tier = TIERS.get(max(ranks), "other") if len(set(ranks)) == 3 else "other"
        return 2 * ante + bet + int(bet * table.paytable[tier])
    if strength(ranks) == strength(dealer) and table.ties == "push" and len(set(ranks)) == 3:
        return ante + bet
    return 0


def _check_unseen_payout(ruling, table, seat):
    """Some hand that the player may have held must earn it."""
    ante, bet, paid = seat.total("ante"), seat.total("bet"), seat.total("payout")
    known = holding(seat)
    hands = [known] if known else [[1, 2, top] for top in range(3, 8)]
    earned = {0}
    for ranks in hands:
        is_unpaired = len(set(ranks)) == 3
        tier = TIERS.get(max(ranks), "other") if is_unpaired else "other"
        earned.add(2 * ante + bet + int(bet * table.paytable[tier]))
        earned.add(ante + bet if is_unpaired and table.ties == "push" else 0)
    nearest = min(sorted(earned), key=lambda amount: abs(amount - paid))
    ruling.compare("wrong-payout", seat.player, nearest, paid)


def _check_stakes(ruling, table, seat):
    ante = seat.total("ante")
    allowed = min(max(ante, table.ante), table.max_ante or max(ante, table.ante))
    ruling.compare("wrong-ante", seat.player, allowed, ante)
    ruling.compare("wrong-jackpot-bet", seat.player, table.jackpot_bet, seat.total("jackpot-bet"))
    if seat.did("bet") or not seat.folded:
        ruling.compare("wrong-bet", seat.player, 2 * ante, seat.total("bet"))


def _check_card_price(ruling, table, seat):
    if not seat.did("draw"):
        return
    paid = seat.total("draw")
    count = len(seat.cards("draw") or seat.cards("discard"))
    prices = [cards * table.card_price for cards in ([count] if count else [1, 2, 3])]
    nearest = min(prices, key=lambda price: abs(price - paid))
    ruling.compare("wrong-card-price", seat.player, nearest, paid)


def _drew_wrongly(table, dealer):
    dealt = " ".join(row["cards"] for row in dealer.rows if row["action"] == "deal").split()
    proper = [read_card(card) for card in throws(dealt, table.dealer_keeps)]
    return ranks_of(proper) != ranks_of(dealer.cards("discard"))


def _has_impossible_cards(hand):
    seen = cards_in(hand.rows, "deal", "draw")
    suited = [card for card in seen if card.suit]
    return (
        bool(Counter(ranks_of(seen)) - DECK)
        or len(set(suited)) < len(suited)
        or any(_makes_no_sense(seat) for seat in [*hand.seats, hand.dealer])
    )


def _steps(hand, seat):
    for row in hand.rows:
        if row["player"] == seat.player and row["action"] in PLAYER_STEPS:
            yield PLAYER_STEPS[row["action"]]
        elif row["player"] == DEALER and row["action"] in ("discard", "draw"):
            yield DEALER_DRAWS
