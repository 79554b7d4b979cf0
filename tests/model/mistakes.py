"""Dealer mistakes, each in a form that raises its own kind of finding and no other.

A form changes a draft and returns True, or returns False if that hand gives it no opening.
One that can be seen only in cards or payouts has them logged, whatever the floor's style.
"""

from tests.model.cards import DYNAMITE_DECK, read_card
from tests.model.draft import SEATS
from tests.model.dynamite import holding
from tests.model.hand import cards_in
from tests.model.house import CHINA_DRAGON, DYNAMITE
from tests.model.log import DEALER, new_row
from tests.model.money import cents, dollars


def _raise(row, extra):
    row["amount"] = dollars(cents(row["amount"]) + extra)


def _raise_any(draft, action, extra):
    rows = draft.find(action)
    if rows:
        _raise(draft.rng.choice(rows), extra)
    return bool(rows)


def _overcharge(action):
    return lambda draft: _raise_any(draft, action, draft.rng.choice((50, 100, 500)))


def _forget(action):
    def forget(draft):
        draft.remove(draft.rng.choice(draft.find(action)))
        return True

    return forget


def _wrong_ante_then_fold(draft):
    # With no bets, it does not matter whether they follow this ante or the table's.
    for seat in draft.hand.seats:
        if not seat.did("bet"):
            _raise(draft.find("ante", seat.player)[0], draft.rng.choice((-100, 500)))
            return True
    return False


def _ante_outside_limits(draft):
    table, player = draft.table, draft.rng.choice(draft.hand.seats).player
    too_high = table.max_ante and draft.rng.random() < 0.5
    ante = table.max_ante + 500 if too_high else table.ante - 100
    draft.find("ante", player)[0]["amount"] = dollars(ante)
    for bet in draft.find("bet", player):
        bet["amount"] = dollars(2 * ante)
    return True


def _last_bet_missing(draft):
    live = draft.hand.unfolded
    if len(live) < 2 or live[0].did("draw"):
        return False
    draft.remove(draft.find("bet", live[0].player)[-1])
    return True


def _fourth_bet(draft):
    live = draft.hand.unfolded
    if len(live) < 2:
        return False
    draft.rows.append(new_row("bet", live[-1].player, draft.table.ante))
    return True


def _odd_card_price(draft):
    # Under half of the cheapest card, so the nearest allowed price is still the true one.
    draws = [row for row in draft.find("draw") if row["player"] != DEALER]
    if draws:
        _raise(draft.rng.choice(draws), draft.rng.choice((-20, 20)))
    return bool(draws)


def _dealer_stands_pat(draft):
    draft.show_cards()
    rows = draft.find("discard", DEALER) + draft.find("draw", DEALER)
    draft.remove(*rows)
    return bool(rows)


def _dealer_breaks_a_pat_hand(draft):
    draft.show_cards()
    if draft.find("discard", DEALER):
        return False
    seen = cards_in(draft.rows, "deal", "draw")
    unseen = [card for card in DYNAMITE_DECK if not any(map(read_card(card).could_be, seen))]
    if not unseen:
        return False
    thrown = draft.find("deal", DEALER)[0]["cards"].split()[:1]
    draft.rows.append(new_row("discard", DEALER, cards=thrown))
    draft.rows.append(new_row("draw", DEALER, cards=[draft.rng.choice(unseen)]))
    return True


def _too_many_jokers(draft):
    draft.show_cards()
    for row in draft.find("deal")[:2]:
        row["cards"] = "X X 3"
    return True


def _one_card_twice(draft):
    draft.show_cards()
    card = draft.find("deal", DEALER)[0]["cards"].split()[0]
    folded = [seat.player for seat in draft.hand.seats if seat.folded]
    if not folded or not read_card(card).suit:
        return False
    [deal] = draft.find("deal", folded[0])
    deal["cards"] = " ".join([card, *deal["cards"].split()[1:]])
    return True


def _too_many_players(draft):
    draft.deal(SEATS[draft.table.game][1] + 1)
    return True


def _lone_player(draft):
    draft.deal(1)
    return True


def _first_bet_after_the_fury(draft):
    draft.show_cards()
    if not draft.find("fury"):
        return False
    bet = draft.find("bet")[0]
    draft.remove(bet)
    draft.rows.insert(draft.position(draft.find("fury")[0]) + 1, bet)
    return True


def _cards_after_folding(draft):
    """The deal is logged after the fold, so no card is added to the hand."""
    draft.show_cards()
    for seat in draft.hand.seats:
        if seat.folded and seat.rows[-2]["action"] == "deal":
            deal, fold = seat.rows[-2:]
            draft.remove(deal)
            draft.rows.insert(draft.position(fold) + 1, deal)
            return True
    return False


def _draw_after_the_dealer(draft):
    draft.show_cards()
    draws = draft.find("draw")
    if len(draws) < 2 or draws[-1]["player"] != DEALER:
        return False
    late = [*draft.find("discard", draws[0]["player"]), draws[0]]
    draft.remove(*late)
    draft.rows += late
    return True


def _winner_mispaid(draft):
    draft.show_payouts()
    if draft.table.game == DYNAMITE:
        draft.show_cards()
    winnings = [row for row in draft.find("payout") if cents(row["amount"]) > 100]
    if winnings:
        _raise(draft.rng.choice(winnings), draft.rng.choice((-100, 50, 1000)))
    return bool(winnings)


def _folded_player_paid(draft):
    draft.show_payouts()
    if draft.table.game == CHINA_DRAGON:
        draft.show_cards()  # or the payouts would also fail to add up to the pot
    hand = draft.hand
    folded = [seat for seat in hand.seats if seat.folded]
    if not folded or not hand.unfolded:
        return False
    draft.rows.append(new_row("payout", folded[0].player, draft.table.ante))
    return True


def _jackpot_mispaid(draft):
    draft.show_payouts()
    return _raise_any(draft, "jackpot-payout", draft.rng.choice((-25, 2000)))


def _jackpot_not_paid(draft):
    draft.style = "full"
    rows = draft.find("jackpot-payout")
    draft.remove(*rows)
    return bool(rows)


def _jackpot_for_a_lesser_hand(draft):
    draft.style = "full"
    lesser = [seat for seat in draft.hand.unfolded if holding(seat) != [1, 2, 3]]
    if not lesser or draft.find("jackpot-payout"):
        return False
    draft.rows.append(new_row("jackpot-payout", lesser[0].player, 2500))
    return True


# These come before the hand is paid, so that its payouts are right for what really happened.
IN_PLAY = {
    CHINA_DRAGON: {
        "wrong-ante": [_wrong_ante_then_fold],
        "wrong-fee": [_overcharge("fee"), _forget("fee")],
        "wrong-bet": [_overcharge("bet"), _last_bet_missing, _fourth_bet],
        "impossible-cards": [_too_many_jokers],
        "player-count": [_too_many_players, _lone_player],
        "out-of-order": [_first_bet_after_the_fury, _cards_after_folding],
    },
    DYNAMITE: {
        "wrong-ante": [_ante_outside_limits],
        "wrong-jackpot-bet": [_overcharge("jackpot-bet"), _forget("jackpot-bet")],
        "wrong-bet": [_overcharge("bet"), _last_bet_missing],
        "wrong-card-price": [_odd_card_price],
        "wrong-dealer-draw": [_dealer_stands_pat, _dealer_breaks_a_pat_hand],
        "impossible-cards": [_one_card_twice],
        "player-count": [_too_many_players],
        "out-of-order": [_draw_after_the_dealer, _cards_after_folding],
    },
}
IN_PAYING = {
    CHINA_DRAGON: {"wrong-payout": [_winner_mispaid, _folded_player_paid]},
    DYNAMITE: {
        "wrong-payout": [_winner_mispaid, _folded_player_paid],
        "wrong-jackpot-payout": [_jackpot_mispaid, _jackpot_not_paid, _jackpot_for_a_lesser_hand],
    },
}
KINDS_BY_GAME = {game: (*IN_PLAY[game], *IN_PAYING[game], "hand-gap") for game in IN_PLAY}
KINDS = tuple(sorted({kind for kinds in KINDS_BY_GAME.values() for kind in kinds}))


def paid_draft(new_draft, game, kind, rng):
    """Deal until a hand gives this kind of mistake an opening. Any other kind is no mistake."""
    in_play = rng.choice(IN_PLAY[game].get(kind, [None]))
    in_paying = rng.choice(IN_PAYING[game].get(kind, [None]))
    while True:
        draft = new_draft()
        if in_play and not in_play(draft):
            continue
        draft.pay()
        if not in_paying or in_paying(draft):
            return draft
