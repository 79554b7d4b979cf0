"""The kinds of value that a house file holds. pydantic checks them, through these annotations.

This module imports pydantic only when a file is checked. Reports read stored settings through these
types, and loading pydantic would double their start-up time.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from domain.money import parse_cents
from domain.problems import Refused, suggestion

Settings = Mapping[str, Any]  # as stored: plain JSON values, amounts in cents
STORED = "stored"  # tells the validators that these values were checked when they were stored


class Fault(NamedTuple):
    path: tuple[str, ...]  # the section's names, then the key
    cause: str
    remedy: str


class Wrong(ValueError):
    """A bad setting. Its arguments are the complaint, such as "is 0", and the remedy."""


class Read:
    """An annotation: how a value that a person typed becomes the one that is stored."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read = read

    def __get_pydantic_core_schema__(self, *_: object) -> Any:
        from pydantic_core import core_schema

        return core_schema.with_info_plain_validator_function(
            lambda value, info: value if info.context == STORED else self._read(value)
        )


class Looser:
    """An annotation: which changes to a setting loosen a control, and so need a second person."""

    def __init__(self, is_looser: Callable[[Any, Any], bool]) -> None:
        self.is_looser = is_looser  # called with (old, new); None means "not set"


# A limit that is unset is no limit at all.
LOOSER_IF_HIGHER = Looser(lambda was, now: was is not None and (now is None or now > was))
LOOSER_UNLESS_LOWER = Looser(lambda was, now: None in (was, now) or now > was)
LOOSER_EITHER_WAY = Looser(lambda was, now: True)


def read_amount(value: Any) -> int:
    try:
        return parse_cents(value)
    except Refused as error:
        [problem] = error.problems
        raise Wrong(f"is wrong: {problem.cause}", problem.remedy) from None


def _read_positive_amount(value: Any) -> int:
    if cents := read_amount(value):
        return cents
    raise Wrong("is 0", "Give an amount above 0.")


def read_text(value: Any) -> str:
    if isinstance(value, str) and "\0" not in value:
        return value.strip()
    raise Wrong("is not text", "Put the value in double quotes.")


def _read_flag(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise Wrong(f"cannot be '{value}'", "Use true or false, with no quotes.")


def read_choice(value: Any, choices: Collection[str]) -> str:
    if (text := read_text(value)).lower() in choices:
        return text.lower()
    raise Wrong(f"cannot be '{text}'{suggestion(text, choices)}", f"Use {' or '.join(choices)}.")


def choice(*choices: str) -> Read:
    return Read(lambda value: read_choice(value, choices))


def whole(least: int, most: int) -> Read:
    def read(value: Any) -> int:
        if type(value) is int and least <= value <= most:
            return value
        raise Wrong(f"is {value}", f"Give a whole number from {least} to {most}.")

    return Read(read)


def _read_percentage(value: Any) -> int:
    with suppress(Refused):
        if (hundredths := parse_cents(value)) <= 100_00:
            return hundredths
    raise Wrong(f"cannot be '{value}'", "Give 0 to 100, with two decimals at most, such as 4.5.")


Percentage = Annotated[int, Read(_read_percentage)]  # in hundredths
Amount = Annotated[int, Read(read_amount)]  # in cents; or a percentage, in hundredths
PositiveAmount = Annotated[int, Read(_read_positive_amount)]
Limit = Annotated[Amount, LOOSER_IF_HIGHER]  # an amount beyond which something is flagged
Text = Annotated[str, Read(read_text)]
Flag = Annotated[bool, Read(_read_flag)]
