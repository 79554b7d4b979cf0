"""What to do next, as data, so that each front end can word it in its own way.

The command line shows a step as a command to type, and a web page as a button. A Python program
sees the method to call:

    words("Reverse that first: ", step("reverse", entry="fill/7", reason=Blank("REASON")))
    words("Add ", parameter("reason"), ".")
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from msgspec import Struct

_METHODS = {"import": "import_files"}  # where a Ledger's method is not named as its command is


class Blank(Struct, frozen=True):
    """A value that the person must fill in."""

    name: str

    def __str__(self) -> str:
        return self.name

    __repr__ = __str__


class Parameter(Struct, frozen=True):
    """One input of a command, by its name in Python, and perhaps the value to give it."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value!r}"


class NextStep(Struct, frozen=True):
    """A command, such as `close-day` or `report markers`, with its inputs."""

    command: str
    arguments: tuple[object, ...]
    options: Mapping[str, object]  # by their names in Python

    def given(self, **options: object) -> "NextStep":
        """The same step with further options."""
        return step(self.command, *self.arguments, **{**self.options, **options})

    def __str__(self) -> str:
        method, *subjects = self.command.split()
        inputs = [repr(argument) for argument in (*subjects, *self.arguments)]
        inputs += (str(Parameter(*option)) for option in self.options.items())
        return f"{_METHODS.get(method, method.replace('-', '_'))}({', '.join(inputs)})"


Part = str | NextStep | Parameter
Voice = Callable[[NextStep | Parameter], str]  # how a front end words one


class Words(str):
    """Text that remembers the steps and parameters in it.

    Join such text with `words`, `joined` or `+`. An f-string would keep only the Python wording.
    """

    parts: tuple[Part, ...]
    voice: Voice

    def __new__(cls, parts: Iterable[Part], voice: Voice = str) -> Self:
        flat = tuple([each for part in parts for each in parts_of(part)])
        text = "".join([part if isinstance(part, str) else voice(part) for part in flat])
        made = super().__new__(cls, text)
        made.parts, made.voice = flat, voice
        return made

    def __add__(self, other: Part) -> "Words":
        return Words((self, other), self.voice)

    def __radd__(self, other: Part) -> "Words":
        return Words((other, self), self.voice)

    def __reduce__(self) -> tuple[Any, ...]:
        """A problem found by a worker process is pickled on its way back."""
        return Words, (self.parts,)


def step(command: str, /, *arguments: object, **options: object) -> NextStep:
    """Options that are None or False are left out."""
    given = {name: v for name, v in options.items() if v is not None and v is not False}
    return NextStep(command, arguments, given)


def parameter(name: str, value: object = None) -> Parameter:
    return Parameter(name, value)


def words(*parts: Part) -> Words:
    return Words(parts)


def joined(separator: str, parts: Iterable[Part]) -> Words:
    return Words([each for part in parts for each in (separator, part)][1:])


def changed(text: str, change: Callable[[str], str]) -> str:
    """The text with a change made to all of its wording, still remembering its steps."""
    if not isinstance(text, Words):
        return change(text)
    parts = (change(part) if isinstance(part, str) else part for part in text.parts)
    return Words(parts, lambda part: change(text.voice(part)))


def with_keys(text: str) -> str:
    """Advice for a house with staff keys, where a step takes a key in place of a second name."""
    parts = parts_of(text)
    return words(*(signed(part) if isinstance(part, NextStep) else part for part in parts))


def signed(todo: NextStep) -> NextStep:
    if "approved_by" not in todo.options:
        return todo
    return todo.given(approved_by=None, sign_with=Blank("KEY"))


def parts_of(text: Part) -> tuple[Part, ...]:
    return text.parts if isinstance(text, Words) else (text,)


def steps_in(text: str) -> list[NextStep]:
    return [part for part in parts_of(text) if isinstance(part, NextStep)]
