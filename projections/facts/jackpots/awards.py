"""Reads the entries that had jackpot awards, for the rule in domain/rules/jackpots/awards.py."""

from collections.abc import Collection, Iterable

from domain.booking import as_posted
from domain.calendar import Period
from domain.rules.jackpots.awards import PlayerAward, awards_in
from projections.books import Books


def player_awards(
    books: Books,
    entries: Iterable[str],
    period: Period,
    least_cents: int,
    filed: Collection[tuple[str, str]],
) -> list[PlayerAward]:
    """These entries' awards that a period made or changed, of at least this much now or before.

    An award that was `filed`, by entry and player, is listed even if it has come to nothing.
    """
    return sorted(
        award
        for entry in entries
        for award in awards_in(as_posted(books.history(entry)), period, books.person)
        if books.house.table(award.table).has_jackpot
        and (
            (entry, award.player) in filed
            or (award.cents != award.was and award.most >= least_cents)
        )
    )
