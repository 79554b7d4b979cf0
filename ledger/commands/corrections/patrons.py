"""Making two ids one person, and marking a worklist's item filed."""

from domain import events as ev
from domain.commands import command_line
from domain.ids import DEALER, entry_id, id_key, is_anonymous, tidy
from domain.problems import refusal
from ledger.commands.writing.writer import Writer
from ledger.reading.values.ids import read_id
from ledger.signoff import Signoff, storable
from projections.facts.worklists import described, item_named
from projections.models.patrons import FILING, MERGE
from projections.models.register import Subject
from projections.models.totals import spellings


def merge_players(
    writer: Writer, signoff: Signoff, *, player: str, into: str, is_new: bool
) -> tuple[str, str]:
    """`is_new` says that the ledger has yet to meet `into`, as when a stranger gives their name."""
    alias = _spelling(writer, player, "Check pitledger balances players.")
    if is_new and not spellings(writer.db, [id_key(into)]):
        name = _rated(storable(read_id(storable(into, "INTO")), "INTO"))
        name = spellings(writer.db, [id_key(name)]).get(id_key(name), name)
    else:
        name = _spelling(writer, into, "Check its spelling, or add --new if it has never played.")
    entry = entry_id(MERGE, id_key(alias))
    was, person = writer.books.person(alias), writer.books.person(name)
    if alias == name:
        raise refusal(f"both ids are {alias}", "Name two different players.")
    if person == alias:
        undo = command_line("reverse", "--entry", entry_id(MERGE, id_key(name)))
        cause = f"{name} is already merged into {alias}, so this would make a loop"
        raise refusal(cause, f"They are one person already. To part them: {undo}")
    if was == person:
        return f"{alias} and {name} are already one person, {person}.", entry
    if was != alias:
        undo = command_line("reverse", "--entry", entry)
        raise refusal(f"{alias} is already merged into {was}", f"Merge {was}, or first run: {undo}")
    subject = Subject(entry, MERGE, _open_day(writer), label=alias)
    writer.journal.append(
        ev.EntryBooked, subject, [ev.PlayersMerged(player=alias, into=name)], signoff
    )
    return f"Merged {alias} into {person}, in past reports too, as {entry}.", entry


def mark_filed(writer: Writer, signoff: Signoff, *, item: str, ref: str) -> tuple[str, str]:
    found, ref = item_named(writer.books, item), storable(ref, "--ref")
    entry = entry_id(FILING, id_key(found.id))
    if found.filing and found.is_filed:
        if found.filing.ref == ref:
            return f"{found.id} is already marked filed.", entry
        writer.warnings.append(f"it had been marked filed under {found.filing.ref}")
    if is_anonymous(found.player):
        writer.warnings.append(f"{found.player} is unrated, so see that {ref} gives their name")
    filed = ev.ItemFiled(player=found.player, about=found.about, amount=found.cents, ref=ref)
    subject = Subject(entry, FILING, _open_day(writer), label=found.id)
    writer.journal.append(ev.EntryBooked, subject, [filed], signoff)
    return f"Marked the {described(found)} filed under {ref}.", entry


def _spelling(writer: Writer, name: str, remedy: str) -> str:
    key = id_key(_rated(tidy(name)))
    if spelling := spellings(writer.db, [key]).get(key):
        return spelling
    raise refusal(f"the ledger has no player {name}", remedy)


def _rated(name: str) -> str:
    if id_key(name) == DEALER or is_anonymous(id_key(name)):
        remedy = (
            "Give an unnamed patron a temporary id of their own in the play log, and merge that."
        )
        raise refusal(f"{name} is not one person, and cannot be merged", remedy)
    return name


def _open_day(writer: Writer) -> str:
    return max(writer.today, writer.journal.first_open_day)
