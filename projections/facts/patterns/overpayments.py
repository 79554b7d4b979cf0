"""Loads the hands of a search's window in which a player was overpaid."""

from collections.abc import Iterator
from functools import partial

from domain.findings import FINDING_KINDS
from domain.ids import DEALER
from domain.rules.patterns.favoured_player import OverpaidHand, favoured_players
from domain.rules.patterns.sightings import Clue, Sighting
from domain.rules.review.dealers import dealer_key
from domain.rules.review.favouring import Overpayment
from projections.facts.patterns.search import Search
from projections.facts.review.dealing import seats
from projections.models.queries.evidence import overpaid_hands


def favoured(search: Search) -> Iterator[Sighting]:
    hands = []
    for *about, kind, dealer, table, player in overpaid_hands(search.db, search.window):
        if FINDING_KINDS[kind].cost == "payment" and player not in (None, DEALER):
            clue, game = Clue(*about), search.books.house.table(table).game
            overpaid = Overpayment(clue.entry, dealer_key(dealer), game, player, clue.cents)
            hands.append(OverpaidHand(clue, dealer, overpaid))
    return favoured_players(hands, search.days, partial(seats, search.books))
