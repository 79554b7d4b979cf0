"""`merge-players`: make two ids one person."""

from domain.ids import id_key, tidy
from domain.rules.corrections.merging import PlayerId, decide_merge
from domain.signoff import Signoff, storable
from ledger.commands.writing.writer import Writer
from ledger.reading.values.ids import read_id
from projections.models.totals import spellings


def merge_players(
    writer: Writer, signoff: Signoff, *, player: str, into: str, is_new: bool
) -> tuple[str, str | None]:
    target = _player_id(writer, into)
    if is_new and not target.is_known:  # spell it as an import would, so that later slips match
        target = _player_id(writer, storable(read_id(storable(into, "INTO")), "INTO"))
    decision = decide_merge(_player_id(writer, player), target, writer.open_today, is_new=is_new)
    return writer.book(decision, signoff)


def _player_id(writer: Writer, typed: str) -> PlayerId:
    spelling = spellings(writer.db, [id_key(typed)]).get(id_key(typed))
    name = spelling or tidy(typed)
    return PlayerId(name, spelling is not None, writer.books.person(name))
