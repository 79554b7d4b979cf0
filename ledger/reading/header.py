"""Which column is which, and so whether a file is a play log or a count sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from domain.entries import COUNT_CELLS
from domain.problems import Refused, refusal, suggestion
from ledger.reading.cells import excerpt, name_key
from ledger.reading.limits import MOST_COLUMNS

Kind = Literal["play", "count"]
PLAY_COLUMNS = (
    *("time", "table", "hand", "action", "player", "amount", "cards"),
    *("ref", "dealer", "note"),
)
COUNT_COLUMNS = ("day", "table", *COUNT_CELLS)
AMOUNT_COLUMNS = frozenset(("amount", *COUNT_CELLS))
_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "play": (*PLAY_COLUMNS, "date", "problem", "repeat"),
    "count": (*COUNT_COLUMNS, "note", "problem"),
}
_REQUIRED = {"play": PLAY_COLUMNS[:6], "count": COUNT_COLUMNS[:2]}
_OTHER_NAMES = {
    "time": "timestamp, date time, date and time, event time, local time, time of day, when",
    "day": "date, gaming day, gaming date, business day, business date",
    "table": "table id, table no, table number, table name, tbl",
    "hand": "hand id, hand no, hand num, hand number, round, round id, round no, game no",
    "action": "event, event type, action type, type, transaction type, activity",
    "player": "player id, player no, player name, patron, patron id, patron no, customer, guest",
    "amount": "amt, amount usd, value",
    "cards": "card",
    "ref": "reference, ref no, reference no, reference number, slip, slip no",
    "dealer": "dealer id, dealer name, croupier",
    "note": "notes, comment, comments, memo, remark, remarks",
    "opener": "opening, opening tray, open",
    "closer": "closing, closing tray, close",
    "drop": "drop box",
    "fees": "fee, fee box, collection",
    "jackpot": "jackpot circle",
}
_MAPPED, _OWN_NAME, _OTHER_NAME = range(3)  # the lower claim to a column wins
_CLAIMS = {
    kind: {
        name_key(name): (column, _OWN_NAME if name == column else _OTHER_NAME)
        for column in columns
        for name in (*_OTHER_NAMES.get(column, column).split(","), column)
    }
    for kind, columns in _COLUMNS.items()
}
_LEAST_NAMES_IN_A_HEADER = 3


@dataclass(frozen=True, slots=True)
class Header:
    kind: Kind
    names: Sequence[str]  # as the file spells them
    places: Mapping[str, int]  # by our names

    @property
    def ignored(self) -> list[str]:
        used = set(self.places.values())
        unused = (name.strip() for place, name in enumerate(self.names) if place not in used)
        return [excerpt(name) for name in unused if name]

    @property
    def amount_places(self) -> list[int]:
        return [place for column, place in self.places.items() if column in AMOUNT_COLUMNS]

    @property
    def is_of_rejects(self) -> bool:
        return "problem" in self.places

    def is_repeated_by(self, cells: Sequence[str]) -> bool:
        return all(
            place < len(cells) and name_key(cells[place]) == name_key(self.names[place])
            for place in self.places.values()
        )

    def cells_by_column(self, cells: Sequence[str]) -> dict[str, str]:
        return {
            column: cells[place] if place < len(cells) else ""
            for column, place in self.places.items()
        }


def own_header(kind: Kind) -> Header:
    columns = PLAY_COLUMNS if kind == "play" else COUNT_COLUMNS
    return Header(kind, columns, {column: place for place, column in enumerate(columns)})


def _claims(
    names: Sequence[str], kind: Kind, vendor_names: Mapping[str, str]
) -> dict[str, list[tuple[int, int]]]:
    """For each of our columns, the (rank, place) of every name that could be it."""
    known = _CLAIMS[kind]
    mapped = {
        name_key(name) or name.strip(): (known[name_key(ours)][0], _MAPPED)
        for name, ours in vendor_names.items()
        if name_key(ours) in known
    }
    claims: dict[str, list[tuple[int, int]]] = {}
    for place, name in enumerate(names):
        key = name_key(name) or name.strip()
        if claim := mapped.get(key) or known.get(key):
            claims.setdefault(claim[0], []).append((claim[1], place))
    if "time" not in claims and "date" in claims:
        claims["time"] = claims.pop("date")
    return claims


def kind_of(names: Sequence[str], vendor_names: Mapping[str, str]) -> Kind:
    play, count = _claims(names, "play", vendor_names), _claims(names, "count", vendor_names)
    has_counts = any(cell in count for cell in COUNT_CELLS)
    return "count" if has_counts and "action" not in play and len(count) >= len(play) else "play"


def match_names(names: Sequence[str], kind: Kind, vendor_names: Mapping[str, str]) -> Header:
    """The columns that the names give, whether or not they are enough."""
    places = {}
    for column, claims in _claims(names, kind, vendor_names).items():
        (rank, place), *others = sorted(claims)
        if others and others[0][0] == rank:
            first, second = excerpt(names[place]), excerpt(names[others[0][1]])
            raise refusal(
                f"the columns '{first}' and '{second}' both mean {column}",
                "Rename or delete one of them.",
            )
        places[column] = place
    if "problem" not in places:
        places.pop("repeat", None)  # ours only in a file of rejects
    return Header(kind, names, places)


def read_header(names: Sequence[str], vendor_names: Mapping[str, str]) -> Header | None:
    """None for a line that is nothing like a header. One that is nearly right is refused."""
    if len(names) > MOST_COLUMNS:
        return None
    kind = kind_of(names, vendor_names)
    if len(_claims(names, kind, vendor_names)) < _LEAST_NAMES_IN_A_HEADER:
        return None
    if vendor_names and set(_REQUIRED[kind]) <= set(names) <= set(_COLUMNS[kind]):
        vendor_names = {}  # our own header keeps its meaning, whatever a vendor calls things
    header = match_names(names, kind, vendor_names)
    missing = [column for column in _REQUIRED[kind] if column not in header.places]
    if missing:
        raise _lacking(header, missing)
    check_spelling(header)
    return header


def check_spelling(header: Header) -> None:
    """A misspelt optional column would be ignored, and its money or cards with it."""
    for column in ("cards",) if header.kind == "play" else COUNT_CELLS:
        if column not in header.places and any(_is_slip_of(column, n) for n in header.ignored):
            raise _lacking(header, [column])


def _is_slip_of(column: str, name: str) -> bool:
    """Whether the name is the column's with a letter dropped, added, changed or moved."""

    def shortened(word: str) -> set[str]:
        return {word, *(word[:place] + word[place + 1 :] for place in range(len(word)))}

    key = name_key(name)
    return key[:1] == column[0] and bool(shortened(column) & shortened(key))


def _lacking(header: Header, missing: list[str]) -> Refused:
    hints = (
        f" (it has '{name}'{hint})"
        for name in header.ignored[:50]
        if (hint := suggestion(name, missing))
    )
    return refusal(
        f"the header has no {' or '.join(missing)} column{next(hints, '')}",
        "Add or rename the column, or map its name under [columns] in the house file.",
    )


def no_header() -> Refused:
    return refusal(
        "found no header of a play log or a count sheet",
        f"Start a play log with {','.join(PLAY_COLUMNS[:7])} and a count sheet with "
        f"{','.join(COUNT_COLUMNS)}; or map other names under [columns] in the house file.",
    )
