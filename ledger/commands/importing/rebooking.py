"""Bringing reversed entries back. A request carries them in place of their files."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from msgspec import convert, to_builtins

from domain import events as ev
from domain.booking import Draft, Subject
from domain.entries.entries import CageCount, Entry
from domain.problems import ProblemList
from domain.signoff import Signoff
from ledger.commands.importing.intake import Intake
from ledger.commands.writing.writer import Writer

_ENTRY_TYPES = {kind.__name__: kind for kind in (*get_args(Entry), CageCount)}
_BANK_EVENTS = {ev.BANK_LINE: ev.BankLineRead, ev.BANK_STATEMENT: ev.BankStatementRead}


def carried(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    return [{"type": type(entry).__name__, "entry": to_builtins(entry)} for entry in entries]


def rebook(
    writer: Writer,
    signoff: Signoff,
    entries: Sequence[Mapping[str, Any]],
    first_edition: bool = True,
) -> tuple[str, None]:
    """Only release 2's requests lack `first_edition`. They signed for that release's rulings."""
    intake = Intake(writer, rebook=True, signoff=signoff, first_edition=first_edition)
    problems = ProblemList()
    for each in entries:
        for _, why in intake.take([convert(each["entry"], _ENTRY_TYPES[each["type"]])]):
            problems.extend(why)
    problems.refuse_if_any()
    lines = [f"Brought back {entry}." for entry in intake.brought_back]
    return "\n".join(lines) or "Nothing is left to bring back.", None


def carried_lines(drafts: Sequence[Draft]) -> list[dict[str, Any]]:
    return [
        {"subject": subject[:3], "event": to_builtins(event), "source": dict(source)}
        for subject, [event], _, source in drafts
    ]


def rebook_lines(
    writer: Writer, signoff: Signoff, lines: Sequence[Mapping[str, Any]]
) -> tuple[str, None]:
    """Bring back reversed lines of a bank statement."""
    journal, told = writer.journal, []
    for line in lines:
        entry, kind, day = line["subject"]
        if journal.look_up([entry])[entry].status == "reversed":
            subject = Subject(entry, kind, max(day, journal.first_open_day))
            event = convert(line["event"], _BANK_EVENTS[kind])
            journal.book(Draft(subject, [event], details=line["source"]), signoff)
            told.append(f"Brought back {entry}.")
    return "\n".join(told) or "Nothing is left to bring back.", None
