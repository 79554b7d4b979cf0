"""Setting the house up, booking play and counts, and rebuilding the read models."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path

from ledger.api.session import FilePath, Session
from ledger.booking.signoff import sign_off, storable
from ledger.results import ImportResult, Outcome


class Bookkeeping(Session):
    def setup(
        self,
        house_file: FilePath,
        *,
        applies_from: str | datetime | None = None,
        reason: str | None = None,
        approved_by: str | None = None,
    ) -> Outcome:
        """Create the ledger, or record how the house file differs from it."""
        from domain.odds import paytable_warning
        from ledger.booking.journal import Journal
        from ledger.booking.setting_up import HouseSetup
        from ledger.house_file import load_house_file

        file = load_house_file(Path(house_file))
        calendar = file.house.casino.calendar
        moment = None if applies_from is None else calendar.parse_time(applies_from)
        signoff = sign_off(self._by, reason, approved_by)
        with self._db.writing(creating=True) as head:
            journal = Journal(self._db, head, self._by)
            summary = HouseSetup(journal, file, moment, signoff).record()
            journal.finish()
        # Outside the lock, because unusual rules take seconds to work out.
        tables = file.house.tables.values() if journal.events_added else ()
        warnings = (paytable_warning(it.name, it.game, it.first_rules) for it in tables)
        return Outcome(summary, events=journal.events_added, warnings=tuple(filter(None, warnings)))

    def import_files(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        dry_run: bool = False,
        rejects: FilePath | None = None,
        rebook: bool = False,
        reason: str | None = None,
        approved_by: str | None = None,
        decimal_mark: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> ImportResult:
        """Book play logs and count sheets, all or nothing.

        Given `rejects`, the entries that cannot be booked go to that file and the rest are booked.
        """
        from ledger.booking.importing import Importer, check_rejects_path
        from ledger.booking.intake import Intake
        from ledger.reading import ReadOptions, Rejects

        files = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
        options = ReadOptions(decimal_mark, date_order, encoding, sheet)
        signoff = sign_off(self._by, reason, approved_by)
        set_aside = None
        if rejects is not None:
            check_rejects_path(Path(rejects), files)
            set_aside = Rejects(Path(rejects))
        # The rejects file is in place before the commit, so that no row is ever in neither.
        with self._writer(keep=not dry_run) as writer, set_aside or nullcontext():
            intake = Intake(writer, rebook=rebook, signoff=signoff)
            importer = Importer(intake, set_aside)
            importer.take_files(files, writer.books, options, self._progress)
        result = intake.result()
        return replace(
            result,
            rejected=set_aside.count if set_aside else 0,
            rejects_files=[str(path) for path in set_aside.paths] if set_aside else [],
            notices=importer.notices + result.notices,
            dry_run=dry_run,
        )

    def book(self, rows: Iterable[Mapping[str, object]], *, source: str = "api") -> ImportResult:
        """Book whole hands and slips, or counts, from dicts keyed like a file's columns."""
        from domain.entries import Source
        from ledger.booking.importing import Importer
        from ledger.booking.intake import Intake
        from ledger.reading import Notices, ReadOptions, read_records

        origin, notices = Source(storable(source, "source"), None), Notices()
        with self._writer() as writer:
            intake = Intake(writer)
            entries = read_records(rows, writer.house, origin, ReadOptions(), notices)
            Importer(intake).take_entries(entries)
        result = intake.result()
        result.notices += notices
        return result

    def rebuild(self) -> int:
        """Throw the read models away and replay the log. Returns the number of events."""
        from ledger.replay import rebuild

        return rebuild(self._db, self._progress)
