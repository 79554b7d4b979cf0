"""Loads the jackpots, promotions and overpayments of a search's window."""

from collections.abc import Iterator
from functools import partial

from domain.calendar import Period
from domain.findings import FINDING_KINDS
from domain.ids import DEALER, id_key
from domain.rules.patterns.repeat_winner import Win, repeat_winners
from domain.rules.patterns.sightings import Clue, Sighting
from projections.facts.patterns.search import Search, each_day
from projections.models import evidence


def frequent_winners(search: Search) -> Iterator[Sighting]:
    books = search.books

    def share_of_seats(player: str, period: Period) -> float:
        hands, _ = evidence.play_of(books.as_logged, books.ids_of(player), period)
        return hands / max(evidence.seats_in(books.as_logged, period), 1)

    paid = {
        "jackpot": evidence.jackpots_won(search.db, search.window),
        "promotion": evidence.promotions_given(search.db, each_day(search.window)),
    }
    wins = [Win(Clue(*row[:4]), row[4], kind) for kind, rows in paid.items() for row in rows]
    return repeat_winners(wins, search.days, search.controls_on, share_of_seats)


def favoured(search: Search) -> Iterator[Sighting]:
    rows = [
        (Clue(*clue), dealer, search.books.house.table(table).game, player)
        for *clue, kind, dealer, table, player in evidence.overpaid_hands(search.db, search.window)
        if FINDING_KINDS[kind].cost == "payment" and player not in (None, DEALER)
    ]
    if any(search.asked.holds(clue.posting_day) for clue, *_ in rows):
        from domain.rules.favouring import Overpayment
        from domain.rules.patterns.favoured_player import OverpaidHand, favoured_players
        from projections.facts.dealing import seats

        hands = [
            OverpaidHand(
                clue, name, Overpayment(clue.entry, id_key(name), game, player, clue.cents)
            )
            for clue, name, game, player in rows
        ]
        yield from favoured_players(hands, search.days, partial(seats, search.books))
