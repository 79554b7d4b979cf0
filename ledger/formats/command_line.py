"""Next steps as commands, quoted so that the user's shell hands each word back unchanged."""

import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import replace

from domain.steps import NextStep, Parameter, Words, parts_of
from projections.report import Report, Value

PROGRAM = "pitledger"
# PowerShell takes this to mean "read the rest as cmd does". cmd passes it on, and we drop it.
STOP_PARSING = "--%"

_BARE_ON_WINDOWS = r"[\w./:=+\\-]+"
_CURLY_QUOTES = "[\u201c-\u201e]"  # PowerShell reads these as straight ones
_POWERSHELL_WOULD_CHANGE = r'[$`"\u201c-\u201e]|\\\Z|\A\Z'

# The options that are not named as their Python parameters are.
_FLAGS = {
    "applies_from": "from",
    "decided_too": "all",
    "first": "from",
    "form": "format",
    "is_new": "new",
    "last": "to",
    "only_open": "open",
    "target": "db",
}


def as_typed(text: str) -> str:
    """The text with its steps worded as commands, and its parameters as options."""
    is_worded_otherwise = isinstance(text, Words) and text.voice is not _typed
    return Words(parts_of(text), _typed) if is_worded_otherwise else text


def typed_report(report: Report) -> Report:
    """The report with all its steps worded as commands."""
    texts = [column.name for column in report.columns if column.kind == "text"]
    return replace(
        report,
        rows=[_typed_cells(row, texts) for row in report],
        notes=[as_typed(note) for note in report.notes],
    )


def with_commands(report: Report) -> Report:
    """A report's `next` field is a command for every reader, so that a script can run it."""
    if all(column.name != "next" for column in report.columns):
        return report
    return replace(report, rows=[_typed_cells(row, ["next"]) for row in report])


def _typed_cells(row: Mapping[str, Value], names: list[str]) -> Mapping[str, Value]:
    typed = {name: as_typed(cell) for name in names if isinstance(cell := row[name], Words)}
    return {**row, **typed} if typed else row


def _typed(part: NextStep | Parameter) -> str:
    if isinstance(part, Parameter):
        return " ".join(_option(part.name, part.value))
    options = [word for option in part.options.items() for word in _option(*option)]
    arguments = [str(argument) for argument in part.arguments]
    if any(argument.startswith("-") for argument in arguments):  # it would be read as an option
        return shell_line(PROGRAM, *part.command.split(), *options, "--", *arguments)
    return shell_line(PROGRAM, *part.command.split(), *arguments, *options)


def _option(name: str, value: object) -> list[str]:
    flag = f"--{_FLAGS.get(name, name.replace('_', '-'))}"
    return [flag] if value is None or value is True else [flag, str(value)]


def shell_line(program: str, *words: object, platform: str = sys.platform) -> str:
    """For a POSIX shell, or on Windows one line that both cmd and PowerShell read alike."""
    texts = [str(word) for word in words]
    if platform != "win32":
        return shlex.join([program, *texts])
    quoted = " ".join(map(_quoted_for_windows, texts))
    has_variable = quoted.count("%") > 1
    if has_variable:  # each sign goes outside the quotes, so that no pair of them encloses a name
        quoted = re.sub(r"(\\*)%", r'\1\1"%"', quoted)
    needs_stop = has_variable or any(re.search(_POWERSHELL_WOULD_CHANGE, text) for text in texts)
    line = " ".join([program, *[STOP_PARSING] * needs_stop, quoted]).rstrip()
    # No quoting serves both shells here, and a command that fails beats one that runs a pipe.
    return re.sub(_CURLY_QUOTES, "?", line) if "|" in line or "&" in line else line


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(_BARE_ON_WINDOWS, word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
