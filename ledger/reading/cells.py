"""The form in which every kind of file hands over its rows: cells of text."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Generic, TypeVar

from domain.ids import MOST_ID_CHARACTERS
from domain.money import dollars
from domain.problems import Refused, refusal
from domain.steps import parameter, words
from ledger.reading.limits import MOST_CELL_CHARACTERS

RawRow = tuple[int, list[str], str]  # line number, cells, the line's text
RawRows = Iterator[RawRow]
Value = TypeVar("Value")

NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_BINARY_NOISE = 1e-7
_MOST_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 80


class Number(str):
    """A cell that was typed as a number. It says nothing of the file's decimal mark."""

    __slots__ = ()


class Unended(list[str]):
    """The cells of a last line that has no line break, and so may have been cut."""


class Broken(list[str]):
    """A line that does not divide into cells. Its cells are good only for finding its hand."""

    def __init__(self, cells: list[str], error: Refused) -> None:
        super().__init__(cells)
        self.error = error


class Doubted(Broken):
    """A row whose cells are sound, but which perhaps should not be booked, such as a void one."""


class LeftOut(list[str]):
    """A row that the house file or an option says to skip."""


class Memo(Generic[Value]):
    """Remembers what each spelling reads as."""

    def __init__(self, read: Callable[[str], Value]) -> None:
        self._read = read
        self.known: dict[str, Value] = {}  # a plain dict, which is far quicker than a subclass

    def read(self, text: str) -> Value:
        try:
            return self.known[text]
        except KeyError:
            pass
        value = self._read(text)
        if len(self.known) >= _MOST_REMEMBERED:
            self.known.clear()
        if len(text) <= _LONGEST_REMEMBERED:
            self.known[text] = value
        return value


def printable(text: str) -> str:
    """Text that any encoder or database takes."""
    return NOT_TEXT.sub("\ufffd", text)


def excerpt(text: str, most: int = 60) -> str:
    return printable(text if len(text) <= most else f"{text[:most]}…")


def oversized_cell() -> Refused:
    return refusal(
        f"a cell is over the limit of {MOST_CELL_CHARACTERS:,} characters", "Shorten the cell."
    )


def read_note(text: str) -> str:
    if NOT_TEXT.search(text):
        raise refusal(
            f"'{excerpt(text)}' holds a NUL or bytes that are not text in the file's encoding",
            words(
                "Retype it, save the file as UTF-8, or name its encoding with ",
                parameter("encoding"),
                ".",
            ),
        )
    return text.strip()


def clean_cells(values: Mapping[str, Any]) -> dict[str, str]:
    """Values that were read, as the clean form writes them. The only numbers are cents."""
    return {
        column: str(dollars(value)) if isinstance(value, int) else value or ""
        for column, value in values.items()
    }


def number_text(digits: str, is_amount: bool) -> Number:
    """A typed number's digits, spelt so that they cannot be mistaken: never `1.000`."""
    whole, _, fraction = digits.partition(".")
    if fraction and not fraction.strip("0"):
        return Number(whole)
    return Number(f"{digits}0" if is_amount and len(fraction) == 3 else digits)


def cell_text(value: object, is_amount: bool) -> str:
    """A typed value from a workbook, JSON or Python, as the text that it stands for."""
    if isinstance(value, Number):
        return number_text(value, is_amount)
    if isinstance(value, str):
        return str.__str__(value)  # the text itself, even of an enum member
    if value is None:
        return ""
    if isinstance(value, float):
        # A float holds 15 digits, and fewer after a subtraction such as =1004.6-1000.
        if is_amount and abs(value - round(value, 2)) < _BINARY_NOISE:
            value = round(value, 2) + 0  # adding 0 drops the sign of -0.0
        return number_text(f"{value:.15g}", is_amount)
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        exact = Decimal(value)
        is_modest = exact.is_finite() and abs(exact.adjusted()) <= MOST_ID_CHARACTERS
        return number_text(format(exact, "f" if is_modest else ".4E"), is_amount)
    if isinstance(value, datetime | date | time):
        return value.isoformat()
    kind = "true or false" if isinstance(value, bool) else f"a {type(value).__name__}"
    raise refusal(f"a cell holds {kind}", "Give text, a number or a time.")
