"""Reading one section of the house file, noting every fault rather than stopping at the first."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from domain.money import parse_cents
from domain.problems import Refused, suggestion


class Fault(NamedTuple):
    path: tuple[str, ...]  # the section's names, then the key
    cause: str
    remedy: str


class Section:
    """A faulty value is noted and read as its default, so that reading can go on."""

    def __init__(
        self, values: Mapping[str, Any], path: tuple[str, ...], faults: list[Fault]
    ) -> None:
        self.values = values
        self.path = path
        self.faults = faults
        self._known: list[str] = []

    def fault(self, key: str, cause: str, remedy: str) -> None:
        path = (*self.path, key)
        if all(fault.path != path for fault in self.faults):
            self.faults.append(Fault(path, f"{'.'.join(path)} {cause}", remedy))

    def require(self, key: str, example: str) -> None:
        if key not in self.values:
            self.fault(key, "is missing", f"Add a line such as: {key} = {example}")

    def amount(self, key: str, default: int, *, positive: bool = False) -> int:
        value = self._get(key)
        if value is None:
            return default
        try:
            cents = parse_cents(value)
        except Refused as error:
            self.fault(key, f"is wrong: {error.problems[0].cause}", error.problems[0].remedy)
            return default
        if positive and not cents:
            self.fault(key, "is 0", "Give an amount above 0.")
        return cents

    def whole(self, key: str, default: int, allowed: range) -> int:
        value = self._get(key, default)
        if type(value) is int and value in allowed:
            return value
        self.fault(key, f"is {value}", f"Give a whole number from {allowed[0]} to {allowed[-1]}.")
        return default

    def text(self, key: str, default: str = "") -> str:
        value = self._get(key, default)
        if isinstance(value, str) and "\0" not in value:
            return value.strip()
        self.fault(key, "is not text", "Put the value in double quotes.")
        return default

    def choice(self, key: str, choices: Sequence[str], default: str = "") -> str:
        value = self.text(key, default)
        if key not in self.values or value.lower() in choices:
            return value.lower()
        self.fault(
            key, f"cannot be '{value}'{suggestion(value, choices)}", f"Use {' or '.join(choices)}."
        )
        return default

    def section(self, key: str) -> "Section":
        values = self._get(key, {})
        if not isinstance(values, Mapping):
            self.fault(key, "is not a section", f"Start it with [{'.'.join((*self.path, key))}].")
            values = {}
        return Section(values, (*self.path, key), self.faults)

    def refuse_unknown_keys(self) -> None:
        for key in self.values:
            if key not in self._known:
                self.fault(
                    key,
                    f"is an unknown key{suggestion(key, self._known)}",
                    f"Remove it, or use one of: {', '.join(self._known)}.",
                )

    def _get(self, key: str, default: Any = None) -> Any:
        self._known.append(key)
        return self.values.get(key, default)
