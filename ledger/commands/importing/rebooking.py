"""Bringing reversed entries back from a request, which carries them in place of their files."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from msgspec import convert, to_builtins

from domain.entries.entries import CageCount, Entry
from domain.problems import ProblemList
from domain.signoff import Signoff
from ledger.commands.importing.intake import Intake
from ledger.commands.writing.writer import Writer

_ENTRY_TYPES = {kind.__name__: kind for kind in (*get_args(Entry), CageCount)}


def carried(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    return [{"type": type(entry).__name__, "entry": to_builtins(entry)} for entry in entries]


def rebook(
    writer: Writer, signoff: Signoff, entries: Sequence[Mapping[str, Any]]
) -> tuple[str, None]:
    intake, problems = Intake(writer, rebook=True, signoff=signoff), ProblemList()
    for each in entries:
        for _, why in intake.take([convert(each["entry"], _ENTRY_TYPES[each["type"]])]):
            problems.extend(why)
    problems.refuse_if_any()
    lines = [f"Brought back {entry}." for entry in intake.brought_back]
    return "\n".join(lines) or "Nothing is left to bring back.", None
