"""Cards in their one stored spelling: a rank, then an optional suit (`Ah`, `T`, `X`)."""

RANKS = "A23456789TJQK"
JOKER = "X"
SUITS = "cdhs"
RANK_VALUES = {rank: value for value, rank in enumerate(RANKS, start=1)}


def take_card(held: list[str], card: str) -> bool:
    """Remove a card from a holding. A card with no suit matches any suit of its rank."""
    if card in held:
        held.remove(card)
        return True
    for other in held:
        if other[0] == card[0] and 1 in (len(other), len(card)):
            held.remove(other)
            return True
    return False
