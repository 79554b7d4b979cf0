"""The player or dealer that a filter names. A mistyped id must not pass for a clean record.

A table, cage or fund is found in the same way by `House.place_name`.
"""

from collections.abc import Iterable

from domain.ids import ANONYMOUS, DEALER, id_key, is_anonymous
from domain.problems import Refused, refusal, suggestion
from domain.steps import NextStep, parameter, step, words
from projections.books import Books
from projections.models.queries.dealing import dealer_names, has_dealt, player_names
from projections.models.totals import spellings


def player_named(books: Books, player: str) -> str:
    """The ledger's spelling of anyone who can sit at a table: unrated seats and the house too."""
    key = id_key(player)
    if is_anonymous(key) or key == DEALER:
        return key
    if key.isprintable() and (name := spellings(books.db, [key]).get(key)):
        return name
    raise _nobody("player", player, player_names(books.as_logged), step("balances players"))


def known_player(books: Books, player: str) -> str:
    """Likewise, for a report that follows one account from day to day."""
    name = player_named(books, player)
    if is_anonymous(name) and name != ANONYMOUS:
        remedy = words("Give ", parameter("player", ANONYMOUS), ".")
        raise refusal(f"{player} is not one person from hand to hand", remedy)
    if name == DEALER:
        raise refusal("the dealer is the house hand, and has no account", "Name a player.")
    return name


def check_dealer(books: Books, dealer: str) -> None:
    if dealer.isprintable() and has_dealt(books.db, dealer):
        return
    known = dealer_names(books.db)
    if id_key(dealer) not in map(id_key, known):
        raise _nobody("dealer", dealer, known, step("report dealers"))


def _nobody(role: str, name: str, known: Iterable[str], listing: NextStep) -> Refused:
    cause = f"the ledger has no {role} {name}{suggestion(name, known)}"
    return refusal(cause, words("Find the right id with: ", listing))
