"""What a simulation gives back."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Simulation:
    hands: int  # voids too
    rows: int
    first_day: str
    last_day: str
    mistakes: int  # each will be one finding
    variances: int
    colluding_dealer: str | None = None
    colluding_player: str | None = None
    cage_counts: str | None = None  # the file, if the house has a cage
    statement: str | None = None  # the bank statement's file, if one was asked for
