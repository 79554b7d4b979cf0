"""Loads the jackpots and promotions of a search's window."""

from collections.abc import Iterator

from domain.calendar import Period
from domain.rules.patterns.repeat_winner import Win, repeat_winners
from domain.rules.patterns.sightings import Clue, Sighting
from projections.facts.patterns.search import Search, each_day
from projections.models.queries import evidence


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
