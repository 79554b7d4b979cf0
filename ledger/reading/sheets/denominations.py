"""Finds the columns of a count sheet that each hold one denomination of a cell."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import zip_longest

from msgspec.structs import astuple

from domain.entries.columns import SheetColumn
from domain.entries.entries import Pile
from domain.money import dollars
from domain.problems import Refused, refusal
from domain.rules.intake.denominations import LOOSE_COIN, denomination_name
from domain.spelling import name_key
from ledger.reading.cells import excerpt
from ledger.reading.layout import Part

_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,7})(?:\.[0-9]{1,2})?|\.[0-9]{2}"
_BY_VALUE = re.compile(
    rf"(?i)(?P<cell>[^$0-9]*?)[\s_:(-]*(?P<sign>\$?) ?(?P<number>{_NUMBER})"
    r" ?(?P<unit>k|c|¢)?(?:'?s)?(?: (?:chips?|bills?|notes?|coins?))?\)?"
)
_BY_WORD = re.compile(r"(?P<cell>.*?)[\s_:(-]*(?P<word>[^\W\d_]+)\)?")
_CENTS_A_UNIT = {"": 100, "k": 100_000, "c": 1, "¢": 1}
_COIN = ("coin", "coins", "change", "loose coin")
_USUAL_COLOURS = ("white", "blue", "red", "green", "black", "purple", "pink", "orange", "yellow")
_TOTALS = ("total", "totals", "sum")

# A rejects file has fixed columns, so it keeps a row's denominations in one cell, such as
# "closer $25 = 32; closer $100 = 10".
DENOMINATIONS = SheetColumn("denominations", "text", is_written=False)

CellNamed = Callable[[str], str | None]  # gives the count's cell that a heading names, if any


def parts_in(
    names: Sequence[str], places: Mapping[str, int], cell_named: CellNamed, chips: Mapping[str, int]
) -> list[Part]:
    """`places` has the columns that are already known. A part with no cell has no total yet."""
    parts: list[Part] = []
    cell_at = {place: cell_named(column) for column, place in places.items()}
    following = ""  # the cell of the total that a bare $25 here would belong to
    for place, heading in reversed(list(enumerate(names))):
        prefix, denomination = (None, None) if place in cell_at else _split(heading, chips)
        if denomination is None:
            following = cell_at.get(place) or ""
        elif cell := cell_named(prefix) if prefix else following:
            parts.append(Part(place, cell, denomination))
        elif not prefix and "$" in heading:
            parts.append(Part(place, "", denomination))
    return parts[::-1]


def under_groups(
    names: list[str],
    above: Sequence[str],
    is_a_cell: Callable[[str], bool],
    chips: Mapping[str, int],
) -> list[str]:
    """A header of two rows, in which Closer stands above $25, $100 and Total, as one row."""
    joined, group = [], ""
    for name, over in zip_longest(names, above[: len(names)], fillvalue=""):
        if over.strip():
            group = over.strip() if is_a_cell(over) else ""
        prefix, denomination = _split(name, chips) if group else ("", None)
        is_in_group = (denomination is not None and not prefix) or name_key(name) in _TOTALS
        joined.append(f"{group} {name.strip()}" if group and is_in_group else name)
    return joined


def totals_of(parts: Sequence[Part], names: Sequence[str]) -> dict[str, int]:
    """The places of the columns called Total that end a run such as closer 5, closer 25."""
    after = {part.place + 1: part.cell for part in parts if part.cell}
    return {
        cell: at for at, cell in after.items() if name_key("".join(names[at : at + 1])) in _TOTALS
    }


def check_parts(
    parts: Sequence[Part], unread: Sequence[str], names: Sequence[str], cell_named: CellNamed
) -> None:
    """Refuses denominations that would otherwise be passed over."""
    if strays := [part for part in parts if not part.cell]:
        raise _no_total(names, strays[0].place, strays[-1].place + 1)
    for heading in unread:
        found = _BY_WORD.fullmatch(heading)
        if found and cell_named(found["cell"]) and name_key(found["word"]) in _USUAL_COLOURS:
            raise refusal(
                f"the column '{heading}' counts chips of a colour that the house file lacks",
                f"Give its value under [chips], such as {name_key(found['word'])} = 100, and run"
                " setup.",
            )


def figures_in_piles(piles: Iterable[Pile]) -> Iterator[tuple[Part, str]]:
    """The number of pieces, as a sheet would give it. Loose coin is in dollars."""
    for cell, cents, pieces in map(astuple, piles):
        is_coin = cents == 1
        yield (
            Part(0, cell, LOOSE_COIN if is_coin else cents),
            str(dollars(pieces) if is_coin else pieces),
        )


def in_one_cell(figures: Iterable[tuple[Part, str]]) -> str:
    return "; ".join(
        f"{part.cell} {denomination_name(part.denomination)} = {text.strip()}"
        for part, text in figures
        if text.strip()
    )


def figures_in_cell(text: str, cells: Collection[str]) -> Iterator[tuple[Part, str]]:
    """`cells` are those that this kind of sheet counts."""
    for item in filter(str.strip, text.split(";")):
        heading, equals, figure = item.partition("=")
        cell, denomination = _split(heading, {})
        if not equals or denomination is None or cell not in cells:
            cause = f"under denominations, '{excerpt(item.strip())}' cannot be read"
            raise refusal(cause, "Write them as: closer $25 = 32; closer $100 = 10")
        yield Part(0, cell, denomination), figure.strip()


def _split(heading: str, chips: Mapping[str, int]) -> tuple[str, int | None]:
    """The part of a heading that may name a cell, and the denomination in cents."""
    heading = heading[:100].strip()
    if found := _BY_VALUE.fullmatch(heading):
        cents = (
            Decimal(found["number"].replace(",", "")) * _CENTS_A_UNIT[(found["unit"] or "").lower()]
        )
        return found["cell"], int(cents) if cents and cents == int(cents) else None
    words = " ".join(re.sub(r"[\W_]+", " ", heading.casefold()).split())
    known = dict.fromkeys(_COIN, LOOSE_COIN) | {name.casefold(): chips[name] for name in chips}
    for name in sorted(known, key=len, reverse=True):
        if found := re.fullmatch(rf"(?:(.*) )?{re.escape(name)}(?:s| chips)?", words):
            return found[1] or "", known[name]
    return "", None


def _no_total(names: Sequence[str], first: int, after: int) -> Refused:
    heading, following = (
        excerpt(names[first].strip()),
        excerpt("".join(names[after : after + 1]).strip()),
    )
    remedy = f"Head it with the cell's name, such as 'closer {heading}'."
    if following:
        remedy += (
            f" Or, if '{following}' is its total, rename that column or map it under [columns] in"
            f' the house file: "{following}" = "closer".'
        )
    return refusal(
        f"nothing says whether '{heading}' is part of the closer or of another cell", remedy
    )
