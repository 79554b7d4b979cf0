"""Why an entry that was read without fault cannot join these books."""

from collections.abc import Sequence

from domain import events as ev
from domain.booking import Booking
from domain.commands import command_line
from domain.counts import count_id, count_versions
from domain.entries.actions import ACTIONS
from domain.entries.entries import Count, Entry, Hand, Row, Slip
from domain.entries.identity import changed, first_difference
from domain.entries.rows import rows_of, tender_of
from domain.ids import id_key
from domain.problems import Problem, Refused, refusal
from ledger.commands.writing.writer import Writer
from projections.models.register import Subject


class Objections:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._journal = writer.journal

    def is_counted_otherwise(self, count: Count) -> bool:
        """Whether it was booked as a whole day's, before any shifts. A mixture is refused."""
        others = [None] if count.shift else self._writer.house.shift_times_on(count.day)
        ids = [count_id(count.table, count.day, shift) for shift in others]
        for entry, known in self._journal.look_up(ids).items() if ids else ():
            if known.status == "reversed":
                continue
            history = self._journal.log.history(entry)
            if (
                count.shift
                and count.cells.items() <= count_versions(history)[-1].items()
                and self._came_before_shifts(history[0])
            ):
                return True
            raise refusal(
                f"{count.table} is counted both whole and by shift on {count.day}",
                f"Keep to one way. If the other is booked and wrong:"
                f" {command_line('reverse', '--entry', entry)}",
            )
        return False

    def _came_before_shifts(self, booking: Booking) -> bool:
        adopted = "SELECT MIN(position) FROM dated_changes WHERE table_name IS NULL"
        return bool(booking.position < self._writer.db.value(adopted))

    def refuse_if_log_is_otherwise(self, entry: Hand | Slip) -> None:
        if isinstance(entry, Slip) and ACTIONS[entry.row.action].is_slip:
            return
        table = self._writer.house.table(entry.table)
        if isinstance(entry, Hand) and not table.is_logged_on(entry.day):
            raise refusal(
                f'table {table.name} has log = "none" on {entry.day}, so it takes no hands',
                'Correct the table, or set log = "hands" and run setup with --from that day.',
            )
        if isinstance(entry, Slip) and table.is_logged_on(entry.day):
            raise refusal("the row has no hand id", "Fill in the hand that it is part of.")
        if isinstance(entry, Slip) and not table.has_jackpot:
            raise refusal(f"table {table.name} has no jackpot", "Correct the table.")

    def refuse_if_retired(self, entry: Entry) -> None:
        table = self._writer.house.tables.get(id_key(entry.table))
        retired_on = table and table.retired_on
        if retired_on and entry.day > retired_on:
            raise refusal(
                f"table {entry.table} was retired on {retired_on}",
                "Correct the table, or reverse its retirement.",
            )

    def conflict(self, entry: Hand | Slip, rows: Sequence[Row], booked: Subject) -> Refused:
        history = self._journal.log.history(booked.entry)
        *_, booking = (past for past in history if isinstance(past.heading, ev.EntryBooked))
        heading = booking.heading
        assert isinstance(heading, ev.EntryBooked)
        line, difference = first_difference(rows_of(booking.events, heading.dealer), rows)
        if isinstance(entry, Slip) and entry.tender != tender_of(booking.events[0]):
            difference = changed("tender", tender_of(booking.events[0]), entry.tender)
        if entry.table != (booked.table or ""):
            difference = changed("table", booked.table, entry.table)
        clash = self.clash(booking, difference, line)
        if isinstance(entry, Slip) and (entry.day, entry.table) != (booked.day, booked.table or ""):
            scope = "table" if entry.day == booked.day else "day"
            where = f"at {booked.table}" if scope == "table" else f"on {booked.day}"
            setting = "table-day" if entry.ref_scope else scope
            cause = f"the ref {entry.row.ref} was used {where} too; {clash.problems[0].cause}"
            remedy = (
                f'If refs start again each {scope}, set refs_unique_by = "{setting}" under [casino]'
                f" and run setup. If it is the same slip, one of the two has the wrong {scope}."
            )
            return Refused(Problem(cause, remedy, line=line))
        return clash

    def clash(self, earlier: Booking, difference: str, line: int | None = None) -> Refused:
        heading, entry = earlier.heading, earlier.entry
        assert isinstance(heading, ev.EntryBooked)
        detail = f"{difference} at {heading.file}, line {heading.line}"
        if earlier.position > self._journal.log.head.position:
            cause = f"{entry} comes twice in this import, with other content: {detail}"
            way = "name each one's shift" if heading.kind == "count" else "give it an id of its own"
            return Refused(Problem(cause, f"Remove one, or {way}.", line=line))
        cause = f"{entry} is already booked with other content: {detail}"
        remedy = (
            "Correct this row or its id. Or, if the books are wrong, import it again after:"
            f" {command_line('reverse', '--entry', entry)}"
        )
        if heading.kind == "count" and heading.day < self._journal.first_open_day:
            remedy = f"{heading.day} is closed, so its count stands. Leave this row out."
        return Refused(Problem(cause, remedy, line=line))
