"""Honest hands from shuffled decks: rows with every card, and no payouts or times yet."""

from tests.model.cards import CHINA_DRAGON_DECK, DYNAMITE_DECK, read_card
from tests.model.dynamite import throws
from tests.model.log import DEALER, new_row


def play_china_dragon(rng, table, players):
    deck = _shuffled(rng, CHINA_DRAGON_DECK)
    rows, live = [], list(players)
    for player in players:
        rows += [new_row("ante", player, table.ante), new_row("fee", player, table.fee)]
    for cards, bet in ((3, table.ante), (0, table.ante), (2, 2 * table.ante)):
        if len(live) == 1:
            break
        if cards:
            rows += [new_row("deal", player, cards=_take(deck, cards)) for player in live]
        else:
            rows.append(new_row("fury", cards=_take(deck, 1)))
        rows += _betting_round(rng, live, bet)
    if len(live) == 1 < len(players) and rng.random() < 0.15:
        rows.append(new_row("fold", live[0]))  # the winner mucks too, and is logged as folding
    return rows


def _betting_round(rng, live, bet):
    """Takes those who fold out of `live`."""
    rows = []
    for player in list(live):
        if len(live) == 1:
            break
        if rng.random() < 0.17:
            live.remove(player)
            rows.append(new_row("fold", player))
        else:
            rows.append(new_row("bet", player, bet))
    return rows


def play_dynamite(rng, table, players):
    deck = _shuffled(rng, DYNAMITE_DECK)
    stacked = _stack(rng, deck, players)
    dealt = {party: stacked.get(party) or _take(deck, 3) for party in [*players, DEALER]}
    antes = {player: _choose_ante(rng, table) for player in players}
    live = [player for player in players if _plays_on(rng, dealt[player])]
    rows = []
    for player, ante in antes.items():
        stakes = [new_row("jackpot-bet", player, table.jackpot_bet), new_row("ante", player, ante)]
        rows += _shuffled(rng, stakes)
    rows += [new_row("deal", party, cards=cards) for party, cards in dealt.items()]
    for player, ante in antes.items():
        rows.append(new_row("bet", player, 2 * ante) if player in live else new_row("fold", player))
    for player in live:
        thrown = throws(dealt[player], rng.randint(5, 9))
        rows += _draw(deck, player, thrown, len(thrown) * table.card_price)
    rows += _draw(deck, DEALER, throws(dealt[DEALER], table.dealer_keeps), None)
    return _respell(rng, rows)


def _stack(rng, deck, players):
    """Pull out cards for jackpots, double A-2-3s and ties, which fair deals seldom give."""
    player, other = rng.sample([*players, DEALER], 2)
    if player == DEALER:
        player, other = other, player
    arrangements = [
        (60, {}),
        (14, {player: "A23"}),
        (10, {DEALER: "A23"}),
        (9, {player: "A23", other: "A23"}),
        (7, {player: "A24", DEALER: "A24"}),
    ]
    weights, choices = zip(*arrangements, strict=True)
    [wanted] = rng.choices(choices, weights)
    return {
        party: _shuffled(rng, [_pull(deck, rank) for rank in ranks])
        for party, ranks in wanted.items()
    }


def _choose_ante(rng, table):
    ante = table.ante * rng.choice((1, 1, 1, 2, 3, 10))
    return min(ante, table.max_ante or ante)


def _plays_on(rng, cards):
    has_low_card = any(read_card(card).rank <= 5 for card in cards)
    return rng.random() < (0.92 if has_low_card else 0.3)


def _draw(deck, party, thrown, price):
    if not thrown:
        return []
    drawn = _take(deck, len(thrown))
    return [new_row("discard", party, cards=thrown), new_row("draw", party, price, drawn)]


def _respell(rng, rows):
    """Some clerks leave the suits out, and some write tens as 10."""
    width, ten = rng.choice((1, 2)), rng.choice(("T", "10"))
    for row in rows:
        row["cards"] = " ".join(card[:width] for card in row["cards"].split()).replace("T", ten)
    return rows


def _shuffled(rng, things):
    return rng.sample(things, len(things))


def _take(deck, count):
    return [deck.pop() for _ in range(count)]


def _pull(deck, rank):
    card = next(card for card in deck if card[0] == rank)
    deck.remove(card)
    return card
