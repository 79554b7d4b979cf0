"""What a table took: its drop, its win and its gross revenue.

A table's win is worked out from its count and its slips:

      closer            chips in the tray at the end
    + credits           chips sent back to the cage
    + drop              cash in the drop box, and markers issued at the table
    - opener            chips in the tray at the start
    - fills             chips brought from the cage
    - adjustments       chips put in by a correction
    = counted win

A tray that opens at 10,000, takes a fill of 5,000 and closes at 13,000, with 3,000 in the drop
box, has won 13,000 + 3,000 - 10,000 - 5,000 = 1,000.

Where hands are logged, the books already hold a win, and the count is a check on it. A *counted
table* has no hand log, so its count is the only record of play, and its counted win is its win.
`unrated_play` works out what the books must post for it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from domain.accounting.flows import figure_fed
from domain.events import TakingsPosted
from domain.house.house import Table
from domain.house.shifts import Shift
from domain.money import dollars

# The places whose movements make up a table's figures. A jackpot is the players' money.
TABLE_PLACES = ("tray", "drop-box", "fee-box", "over-short")


class TableDay(NamedTuple):
    """One table through one shift, or through a whole day. All amounts are in cents."""

    table: Table
    shift: Shift
    counted: Mapping[str, int]  # the count sheet's cells; one that was not counted is absent
    booked: Counter[str]  # what the entries add up to: fills, credits, markers, win, fees, drop

    def __str__(self) -> str:
        return f"{self.table.name} for {self.shift}"

    @property
    def counted_drop(self) -> int | None:
        """The cash in the drop box, and the markers issued. None until the box is counted."""
        return self.counted["drop"] + self.booked["markers"] if "drop" in self.counted else None

    @property
    def counted_win(self) -> int | None:
        """None until the opener, the closer and the drop are all counted."""
        counted, booked, drop = self.counted, self.booked, self.counted_drop
        if drop is None or "opener" not in counted or "closer" not in counted:
            return None
        came_out = counted["closer"] + booked["credits"] + drop
        went_in = counted["opener"] + booked["fills"] + booked["adjustments"]
        return came_out - went_in

    @property
    def gross_revenue(self) -> int | None:
        """The counted win, where the house banks the game, and the counted fees."""
        win = self.counted_win if self.table.is_banked else 0
        fees = self.counted.get("fees") if self.table.has_fee_box else 0
        return None if win is None or fees is None else win + fees

    @property
    def revenue(self) -> int:
        """Win and fees by the books: from the hands, or as posted for a counted table."""
        return self.booked["win"] + self.booked["fees"]

    @property
    def taxable(self) -> int:
        """Gross revenue, with the books standing in for a count that is missing."""
        return self.revenue if (gross := self.gross_revenue) is None else gross

    @property
    def best_drop(self) -> int:
        """The counted drop, with the logged buy-ins standing in for a count that is missing."""
        return self.counted.get("drop", self.booked["drop"]) + self.booked["markers"]


def win_in_words(line: TableDay) -> str:
    """The sum behind a table's counted win, for someone to check against the paper."""
    counted, booked, win = line.counted, line.booked, line.counted_win
    if win is None:
        missing = " or ".join(cell for cell in ("opener", "closer", "drop") if cell not in counted)
        return f"the count has no {missing}, so the books' own figure stood in for it."
    terms = [
        ("+ credits", booked["credits"]),
        ("+ drop", counted["drop"]),
        *([("+ markers", booked["markers"])] if booked["markers"] else []),
        ("- opener", counted["opener"]),
        ("- fills", booked["fills"]),
        *([("- adjustments", booked["adjustments"])] if booked["adjustments"] else []),
    ]
    added = " ".join(f"{term} {dollars(cents):,}" for term, cents in terms)
    told = f"closer {dollars(counted['closer']):,} {added} = win {dollars(win):,}."
    if short := booked["win"] - win:
        told += f" The books hold {dollars(short):,} more, which the drop box was short."
    return told


def figures_of(moves: Iterable[tuple[str, str, int]]) -> Counter[str]:
    """Add up (place, flow, cents) movements into a table's figures, such as its fills."""
    figures: Counter[str] = Counter()
    for place, flow, cents in moves:
        if place in TABLE_PLACES and (figure := figure_fed(flow, place)):
            figures[figure.name] += figure.sign * cents
    return figures


def known_sum(values: Iterable[int | None]) -> int | None:
    """The total, or None if any part is unknown."""
    total = 0
    for value in values:
        if value is None:
            return None
        total += value
    return total


class UnratedPlay(NamedTuple):
    """What a counted table's count shows beyond its slips. Nobody knows which players it was."""

    drop: int = 0  # cash in the box beyond the logged buy-ins
    win: int = 0
    fees: int = 0
    jackpot: int = 0  # what the jackpot grew by


def unrated_play(table: Table, beyond_slips: Mapping[str, int], *, is_final: bool) -> UnratedPlay:
    """What the books should hold for one shift of a counted table.

    `beyond_slips` is how much more each counted place (tray, drop, fees, jackpot) holds than its
    slips explain. `is_final` says that the day is closed or closing, so no count is awaited.
    """
    # Play can only add to a box or a jackpot. One that holds less than its slips is short, and
    # closing posts that shortage to over/short.
    drop, fees, jackpot = (
        max(beyond_slips.get(place, 0), 0) for place in ("drop", "fees", "jackpot")
    )
    # The chips that the drop bought left the tray, so the win is the tray's change plus the drop.
    has_win = table.is_banked and "tray" in beyond_slips and ("drop" in beyond_slips or is_final)
    return UnratedPlay(drop, beyond_slips["tray"] + drop if has_win else 0, fees, jackpot)


def takings_to_post(
    table: Table, posted: UnratedPlay, variances: Mapping[str, int], *, is_final: bool
) -> TakingsPosted | None:
    """The event that brings one shift's books to its count, or None if they are there already.

    `variances` is each counted place's count less its books, which include what is `posted`.
    Posting only the change keeps the books right whether the slips or the count came first.
    """
    in_the_books = posted._asdict() | {"tray": posted.win - posted.drop}
    beyond_slips = {
        place: cents + in_the_books[place]
        for place, cents in variances.items()
        if place in ("tray", "drop", "fees", "jackpot")
    }
    due = unrated_play(table, beyond_slips, is_final=is_final)
    change = UnratedPlay(*(now - before for now, before in zip(due, posted, strict=True)))
    return TakingsPosted(**change._asdict()) if any(change) else None
