"""Marking a worklist's item filed."""

from domain import events as ev
from domain.ids import entry_id, id_key, is_anonymous
from domain.signoff import Signoff, storable
from domain.steps import parameter
from ledger.commands.writing.writer import Writer
from projections.facts.worklists import form_named
from projections.models.patrons import FILING
from projections.models.register import Subject


def mark_filed(writer: Writer, signoff: Signoff, *, item: str, ref: str) -> tuple[str, str]:
    found, ref = form_named(writer.books, item), storable(ref, parameter("ref"))
    entry = entry_id(FILING, id_key(found.item))
    if found.filing and found.is_filed:
        if found.filing.ref == ref:
            return f"{found.id} is already marked filed.", entry
        writer.warnings.append(f"it had been marked filed under {found.filing.ref}")
    if is_anonymous(found.player):
        writer.warnings.append(f"{found.player} is unrated, so see that {ref} gives their name")
    filed = ev.ItemFiled(player=found.player, about=found.about, amount=found.cents, ref=ref)
    subject = Subject(entry, FILING, writer.open_today, label=found.item)
    writer.journal.append(ev.EntryBooked, subject, [filed], signoff)
    return f"Marked the {found.description} filed under {ref}.", entry
