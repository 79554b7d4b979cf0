"""The hands that have begun and not ended, and which of them a bad row spoils."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import asdict

from domain.entries.entries import Hand, Row, Source
from domain.ids import DEALER
from domain.problems import Problem, Refused, refusal
from ledger.reading.cells import clean_cells, excerpt
from ledger.reading.limits import MOST_HAND_ROWS, MOST_OPEN_HANDS
from ledger.reading.sheets.sheet import Rejected, Sheet

HandKey = tuple[str, str]  # the table's name, and the key of the hand id


def row_values(row: Row, table: str, label: str) -> dict[str, Any]:
    values = asdict(row) | {"time": row.at, "table": table, "hand": label}
    del values["at"], values["line"]
    return values


@dataclass(slots=True)
class OpenHand:
    key: HandKey
    label: str
    line: int  # of its first row
    text: str
    rows: list[Row] = field(default_factory=list)
    bad_rows: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_overlong: bool = False

    @property
    def size(self) -> int:
        return len(self.rows) + len(self.bad_rows)

    def rejected(self, source: Source) -> Rejected:
        good = [
            (row.line, clean_cells(row_values(row, self.key[0], self.label))) for row in self.rows
        ]
        rows = sorted(good + self.bad_rows, key=lambda numbered: numbered[0])
        problems = sorted(self.problems, key=lambda problem: problem.line or 0)
        lines = [line for line, _ in rows]
        return Rejected(problems, [cells for _, cells in rows], "play", lines, source)


class OpenHands:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.by_key: dict[HandKey, OpenHand] = {}
        # Rows that lack a known table or a hand id, by what they do have.
        self._strays: dict[HandKey, OpenHand] = {}
        self._stray_tables: set[str] = set()  # unknown, yet with whole hands of their own

    def begin(self, key: HandKey, label: str, line: int, text: str) -> OpenHand:
        self._check_room(line, text)
        hand = self.by_key[key] = OpenHand(key, label, line, text)
        return hand

    def add(self, hand: OpenHand, row: Row, text: str) -> None:
        if self._has_room(hand, row.line, text):
            hand.rows.append(row)

    def add_bad(self, hand: OpenHand, cells: dict[str, str], problems: list[Problem]) -> None:
        line = problems[0].line or 0
        if self._has_room(hand, line, problems[0].text or ""):
            hand.bad_rows.append((line, cells))
            # A wrong table or hand id runs through a stray hand, and is one mistake.
            known = {p.cause for p in hand.problems} if hand.key in self._strays else ()
            hand.problems += [problem for problem in problems if problem.cause not in known]

    def close(self, hand: OpenHand) -> Hand | Rejected:
        if self._strays.get(hand.key) is hand:
            del self._strays[hand.key]
            if hand.size > 1 and len(self._stray_tables) < MOST_OPEN_HANDS:
                self._stray_tables.add(hand.key[0])
            return hand.rejected(self._sheet.source)
        del self.by_key[hand.key]
        if self._strays:
            self._adopt_strays(hand)
        if hand.size == 1 and not hand.problems and hand.rows[0].action == "end":
            cause = f"{_name(hand)} ends here, but has no rows before its end"
            remedy = (
                "Delete a doubled end. If the file is sorted newest first, sort it oldest first."
            )
            self._blame(hand, refusal(cause, remedy), hand.line, hand.text)
        if hand.problems:
            return hand.rejected(self._sheet.source)
        day = self._sheet.clock.gaming_day(hand.rows[0].at)
        return Hand(self._sheet.source, hand.key[0], day, hand.label, hand.rows)

    def home_of_stray(self, key: HandKey, is_closing: bool, line: int, text: str) -> OpenHand:
        """The hand of a row whose table or hand id is unusable."""
        if key in self._strays:
            return self._strays[key]
        if is_closing or not key[1]:
            homes = [hand for hand in self.by_key.values() if self._may_join(key, hand.key)]
            if homes:
                return homes[-1]
        self._check_room(line, text)
        stray = self._strays[key] = OpenHand(key, key[1], line, text)
        return stray

    def spoil_all(self, line: int, text: str) -> OpenHand | None:
        """A line that names no hand could belong to any open hand. Returns the newest of them."""
        *others, latest = self.by_key.values() or [None]
        error = refusal(f"line {line} cannot be read, and may be part of this hand", "Mend it.")
        for hand in others:
            if hand and not hand.problems:
                self._blame(hand, error, hand.line, hand.text)
        return latest

    def unfinished(self) -> Iterator[Rejected]:
        for hand in self.by_key.values():
            self._adopt_strays(hand)
            # A bad last row is most likely the end itself, or the place of the cut.
            last_good = hand.rows[-1].line if hand.rows else 0
            if not hand.is_overlong and all(line < last_good for line, _ in hand.bad_rows):
                cause = f"{_name(hand)} begins here and has no end; it stops at line {last_good}"
                remedy = (
                    "The file may be cut off. Get the whole file, join it to the one that"
                    " continues it, or add an end or void row."
                )
                self._blame(hand, refusal(cause, remedy), hand.line, hand.text)
            yield hand.rejected(self._sheet.source)
        yield from (stray.rejected(self._sheet.source) for stray in self._strays.values())

    def _may_join(self, stray: HandKey, hand: HandKey) -> bool:
        if not stray[1]:
            return stray[0] == hand[0]
        return stray[1] == hand[1] and stray[0] not in self._stray_tables

    def _adopt_strays(self, hand: OpenHand) -> None:
        """Rows with a mistyped table, or with no hand id, spoil the hand that they fit."""
        players = {row.player for row in hand.rows} - {"", DEALER}
        for key in [key for key in self._strays if self._may_join(key, hand.key)]:
            stray = self._strays[key]
            # Several rows of other players are more likely a hand at a table not yet set up.
            shares_players = any(cells.get("player") in players for _, cells in stray.bad_rows)
            if stray.size == 1 or not key[1] or shares_players:
                hand.bad_rows += stray.bad_rows
                hand.problems += stray.problems
                del self._strays[key]

    def _has_room(self, hand: OpenHand, line: int, text: str) -> bool:
        if hand.size >= MOST_HAND_ROWS and not hand.is_overlong:
            hand.is_overlong = True
            cause = f"{_name(hand)} is over the limit of {MOST_HAND_ROWS} rows in a hand"
            remedy = "Give each hand its own id and end. Rows past the limit are not set aside."
            self._blame(hand, refusal(cause, remedy), line, text)
        return not hand.is_overlong

    def _check_room(self, line: int, text: str) -> None:
        if len(self.by_key) + len(self._strays) >= MOST_OPEN_HANDS:
            error = refusal(
                f"over the limit of {MOST_OPEN_HANDS:,} hands open at once",
                "Close each hand with an end or void row, and sort the file by time.",
            )
            raise Refused(*self._sheet.problems(error, line, text))

    def _blame(self, hand: OpenHand, error: Refused, line: int, text: str) -> None:
        hand.problems += self._sheet.problems(error, line, text)


def _name(hand: OpenHand) -> str:
    return f"hand {excerpt(hand.label)} at {excerpt(hand.key[0])}"
