"""`reverse`: undo an entry."""

from domain.events.bank import BANK_STATEMENT
from domain.rules.corrections.reversing import decide_reversal, nothing_to_reverse
from domain.signoff import Signoff
from ledger.commands.writing.writer import Writer
from projections.facts.bank import lines_brought_by
from projections.facts.corrections import reversal_facts


def reverse(writer: Writer, name: str, signoff: Signoff) -> tuple[str, str | None]:
    journal = writer.journal
    facts = reversal_facts(writer.db, journal.log.history, name, journal.first_open_day)
    if facts is None:
        raise nothing_to_reverse(name)
    decision = decide_reversal(facts, signoff)
    if not decision.drafts:
        return writer.book(decision, signoff)

    subject, (mirror, *consequences) = facts.subject, decision.drafts
    writer.jackpots.booked(journal.book(mirror, signoff))
    if subject.kind == "hand":
        writer.gaps.touch(subject)
    if subject.kind == BANK_STATEMENT:
        lines = lines_brought_by(writer.db, journal.log.history, subject.entry)
        for line in lines:
            reverse(writer, line, signoff)
        its_lines = f"{len(lines):,} line{'s' * (len(lines) != 1)}"
        decision = decision._replace(summary=f"Reversed {subject.entry}, and its {its_lines}.")
    return writer.book(decision._replace(drafts=consequences), signoff)
