"""Recording how a house file differs from what the ledger knows."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from msgspec import structs

from domain import events as ev
from domain.calendar import BEGINNING, FOREVER
from domain.games import GAMES
from domain.house.house import House, Table
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.problems import refusal
from domain.settings import Fault, Settings
from ledger.commands.house.house_file import HouseFile, parse_house_file
from ledger.commands.house.staffing import StoredStaff, appoint
from ledger.commands.writing.cage import cage_changes
from ledger.commands.writing.house_changes import Dated, log_changes, shift_changes
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.house import load_house
from projections.models.register import Subject, has_entries, latest_hand_at

_LONGEST_NOTICE = timedelta(days=300)  # a change dated further ahead has a mistyped year


def change_house(writer: Writer, signoff: Signoff, **arguments: Any) -> tuple[str, None]:
    # What the writer has made of the old house must not outlive it.
    writer.journal.watchers.clear()
    del writer.journal.house
    return record_house(writer.journal, signoff, **arguments), None


def record_house(
    journal: Journal,
    signoff: Signoff,
    *,
    file_name: str,
    text: str,
    staff: StoredStaff,
    applies_from: str | None,
    until: str | None,
) -> str:
    """It is given the file's text and its staff's keys, since an approver may not have them."""
    file, house = parse_house_file(file_name, text)
    moment = None if applies_from is None else house.casino.calendar.parse_time(applies_from)
    done = HouseSetup(journal, file, house, moment, signoff, until).record()
    return "\n".join(done + appoint(journal, signoff, staff)) or "Nothing has changed."


class HouseSetup:
    def __init__(
        self,
        journal: Journal,
        file: HouseFile,
        house: House,
        applies_from: datetime | None,
        signoff: Signoff,
        until: str | None = None,
    ) -> None:
        self._journal = journal
        self._file = file
        self._house = house
        self._signoff = signoff
        self._is_dated = applies_from is not None
        self._from = applies_from or journal.now.replace(microsecond=0)
        self._calendar = house.casino.calendar
        self._day = self._calendar.gaming_day(self._from)
        self._until = until
        self._relogged: list[tuple[str, str]] = []  # each table whose log changed, and from when
        self._faults: list[Fault] = []
        self._done: list[str] = []

    def record(self) -> list[str]:
        """Append what changed, and say what that was."""
        known = load_house(self._journal.db)
        if self._until and not (self._is_dated and self._day <= self._until):
            raise refusal(
                "--until needs a --from that is not after it",
                "Give both, such as: --from 2026-03-05 --until 2026-03-06",
            )
        self._casino(known)
        for change in shift_changes(
            self._journal, known, self._house, self._day if self._is_dated else None
        ):
            self._book_dated(Subject("casino", "casino", ""), change)
        if known and known.shift_changes and known.casino.shifts == self._house.casino.shifts:
            self._tell_if_waiting("the new shifts", known.shift_changes[-1].day)
        for change in cage_changes(self._journal, known, self._house):
            self._book_dated(Subject("casino", "casino", ""), change)
        for key, table in self._house.tables.items():
            if known and key in known.tables:
                self._change_table(known.tables[key], table)
            else:
                self._open_table(table)
        self._file.refuse(self._faults)
        if self._until and not self._relogged:
            raise refusal(
                "--until is for a table's log, and none changes",
                'Set log = "none" at the table, or leave --until out.',
            )
        if self._relogged:
            self._post_takings()
        return self._done

    def _post_takings(self) -> None:
        """Days that are counted already gain or lose their takings at once."""
        self._journal.flush()
        writer = Writer(self._journal)
        counted = "SELECT DISTINCT day FROM counts WHERE table_name = ? AND day >= ?"
        for table, first in self._relogged:
            for (day,) in writer.db.rows(counted, table, first):
                writer.takings.touch(day, [table])
        writer.settle()

    def _book_dated(self, subject: Subject, change: Dated | Fault) -> None:
        if isinstance(change, Fault):
            self._faults.append(change)
        else:
            self._book(subject._replace(day=change.day), change.event)
            self._done.append(change.summary)

    def _tell_if_waiting(self, what: str, day: str) -> None:
        """Else a mistyped year would hide behind "Nothing has changed"."""
        if not self._is_dated and day > self._day:
            self._done.append(f"Not in force until {day}: {what}. For sooner, give --from.")

    def _casino(self, known: House | None) -> None:
        casino = self._house.casino
        if known and known.casino == casino:
            return
        for key in ("timezone", "day_starts") if known and has_entries(self._journal.db) else ():
            was = known and getattr(known.casino, key)
            if was != getattr(casino, key):
                cause = f"casino.{key} cannot change once anything is booked"
                self._faults.append(Fault(("casino", key), cause, f'Put it back to "{was}".'))
        today = self._calendar.gaming_day(self._journal.now)
        subject = Subject("casino", "casino", self._open_day(today if known else BEGINNING))
        self._book(subject, ev.CasinoConfigured(settings=asdict(casino)))
        self._done.append(f"{'Changed the settings of' if known else 'Set up'} {casino.name}.")
        if known and known.casino.tax.brackets and known.casino.tax != casino.tax:
            first_open = self._journal.first_open_day
            months = "every month" if first_open == BEGINNING else f"{first_open[:7]} and later"
            self._done.append(
                f"The new tax brackets apply to {months}. To keep a month under the old ones,"
                " put them back until it is closed."
            )

    def _open_table(self, table: Table) -> None:
        opened = ev.TableOpened(
            game=table.game,
            has_fee_box=table.has_fee_box,
            has_jackpot=table.has_jackpot,
            opening_tray=table.opening_tray,
            opening_jackpot=table.opening_jackpot,
            rules=dict(table.first_rules),
        )
        log = "" if table.opens_logged else ", no hand log"
        if not table.opens_logged:
            opened = ev.UnloggedTableOpened(**structs.asdict(opened), is_banked=table.is_banked)
        self._book(_about(table, self._open_day(BEGINNING)), opened)
        self._done.append(f"Added table {table.name} ({table.game}{log}).")

    def _change_table(self, known: Table, table: Table) -> None:
        for key in ("game", "opening_tray", "opening_jackpot"):
            was = getattr(known, key)
            if was != getattr(table, key):
                self._faults.append(
                    Fault(
                        ("tables", table.name, key),
                        f"the {key} of table {known.name} can never change",
                        f"Put it back to {dollars(was) if isinstance(was, int) else was}."
                        " A new game needs a new table, and chips move by pitledger adjust.",
                    )
                )
                return
        fixed = {"jackpot": "has_jackpot", "fee_box": "has_fee_box", "banked": "is_banked"}
        for key in (
            key for key, name in fixed.items() if getattr(known, name) != getattr(table, name)
        ):
            was = "true" if getattr(known, fixed[key]) else "false"
            cause = f"{key} is {was} at table {known.name}, and can never change"
            self._faults.append(
                Fault(("tables", table.name, key), cause, "Put it back, or set a new table up.")
            )
        for change in log_changes(
            self._journal, known, table, self._day, self._until, is_dated=self._is_dated
        ):
            self._book_dated(_about(known, ""), change)
            self._relogged.append((known.name, self._day))
            if table.opens_logged:  # its rules must hold for the whole of its first logged day
                self._give_rules(known, table, self._calendar.start_of(self._day))
                return
        lasting = [change for change in known.log_changes if change.until == FOREVER]
        if lasting and lasting[-1].is_logged == table.opens_logged:
            self._tell_if_waiting(f"the new log at table {known.name}", lasting[-1].day)
        if table.first_rules:
            self._give_rules(known, table, self._from)

    def _give_rules(self, known: Table, table: Table, start: datetime) -> None:
        """A change overrides whatever was to apply from then on."""
        later = [change.applies_from for change in known.changes if change.applies_from > start]
        keys = _differences(table, [known.rules_at(moment) for moment in (start, *later)])
        if not keys:
            return
        what = f"{', '.join(keys)} at table {known.name}"
        due = known.changes[-1].applies_from if known.changes else start
        due_text = self._calendar.local_text(due)
        is_planned = start < due < start + _LONGEST_NOTICE
        if is_planned and not self._is_dated and not _differences(table, [known.latest_rules]):
            # Running setup again, perhaps to add a table, must not bring a planned change forward.
            self._done.append(
                f"Not in force until {due_text}: the new {what}. For sooner, give --from."
            )
        elif self._may_change(known, table.name, start):
            at, day = self._calendar.local_text(start), self._calendar.gaming_day(start)
            self._book(_about(known, day, at), ev.RulesChanged(rules=dict(table.first_rules)))
            self._done.append(f"Changed {what} from {at}.")
            if due > start:
                self._done.append(f"That replaces the change dated {due_text}.")
            if start >= self._journal.now + _LONGEST_NOTICE:
                self._done.append("That is far ahead. If the year is wrong, run setup again.")

    def _may_change(self, table: Table, section: str, start: datetime) -> bool:
        day = self._calendar.gaming_day(start)
        latest = latest_hand_at(self._journal.db, table.name)
        if day < self._journal.first_open_day:
            obstacle = f"{day} is closed"
        elif latest and latest >= start:
            obstacle = f"its latest hand began at {self._calendar.local_text(latest)}"
        else:
            return True
        since = self._calendar.local_text(start)
        cause = f"the rules of table {table.name} cannot change from {since}: {obstacle}"
        self._faults.append(Fault(("tables", section), cause, "Give --from a later time."))
        return False

    def _open_day(self, day: str) -> str:
        return max(day, self._journal.first_open_day)

    def _book(self, subject: Subject, event: ev.Event) -> None:
        self._journal.append(ev.EntryBooked, subject, [event], self._signoff, file=self._file.name)


def _about(table: Table, day: str, at: str | None = None) -> Subject:
    return Subject(entry_id("table", id_key(table.name)), "table", day, table.name, at=at)


def _differences(table: Table, earlier: list[Settings]) -> list[str]:
    model = GAMES[table.game].rules_model  # which fills in settings newer than the table
    olds: list[Settings] = [model.stored(old).model_dump() if old else {} for old in earlier]
    rules = table.first_rules
    return [key for key in rules if any(old.get(key, ...) != rules[key] for old in olds)]
