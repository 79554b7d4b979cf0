"""An import: files or rows in, all or nothing, unless bad entries are to be set aside."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import inf
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from domain.entries.entries import Entry, Hand, Source, rows_in
from domain.house.house import House
from domain.problems import Problem, ProblemList, Refused, refusal
from domain.rules.intake.answers import require_second_person
from domain.rules.status.left_out import InputSeen
from domain.signoff import UNSIGNED, Signoff
from domain.steps import parameter, step, words
from ledger.commands.house.staffing import refuse_if_staffed, staff_now
from ledger.commands.importing.intake import BY_CONTENT, Intake, Origin
from ledger.commands.importing.left_out import note_taken_in
from ledger.commands.importing.preparing import Prepared, prepare, prepare_and_rule
from ledger.commands.importing.preview import FileTally, check_total, control_total
from ledger.commands.writing.writer import open_writer
from ledger.overwriting import refuse_to_put_rejects_over_input
from ledger.progress import Progress
from ledger.reading import (
    InputFile,
    Notices,
    Read,
    ReadOptions,
    RefusedFile,
    Rejected,
    Rejects,
    read_records,
)
from ledger.reading.bank.statement import is_statement
from ledger.reading.sources.content import STDIN, source_name
from ledger.results import FilePreview, ImportResult, Preview, RefusedDryRun
from ledger.session import Session, today_of
from ledger.workers import ahead
from projections.books import Books
from projections.models.register import last_day_at

_MOST_ENTRIES_A_CHUNK = 500
_MOST_ROWS_A_CHUNK = 10_000  # with smaller chunks, handing them over slows an import by a tenth
_BYTES_WORTH_A_WORKER = 500_000

_Chunk = list[Read | Prepared]


class _Read(NamedTuple):
    """What the reader hands over at a time: some entries, or the notes at the end of a file."""

    bytes_done: int
    bytes_in_all: int
    chunk: _Chunk
    notices: Sequence[str] = ()
    problems: Sequence[Problem] = ()  # why a file could be read no further
    unlisted: int = 0
    preview: FilePreview | None = None
    origin: Origin = BY_CONTENT
    refused_whole: Source | None = None  # the file that those problems keep from being read at all
    is_statement: bool = False  # whether that file is a bank statement
    read_whole: InputSeen | None = None  # the file, if every row of it has now been handed over


def import_files(
    session: Session,
    files: Sequence[Path],
    options: ReadOptions,
    signoff: Signoff,
    *,
    dry_run: bool,
    rejects: Path | None,
    rebook: bool,
    expect_total: str | int | Decimal | None = None,
) -> ImportResult:
    expected_cents = None if expect_total is None else control_total(expect_total, options)
    set_aside = None
    if rejects is not None:
        check_rejects_path(rejects, files)
        refuse_to_put_rejects_over_input(rejects, session)
        set_aside = Rejects(rejects)
    # The rejects file is written before the commit, so that a crash can lose no row.
    with open_writer(session, keep=not dry_run) as writer, set_aside or nullcontext():
        if rebook and not dry_run:
            refuse_if_staffed(staff_now(writer.journal.log))
        intake = Intake(writer, rebook=rebook, signoff=signoff, misread_rows=options.misread_rows)
        importer = Importer(intake, set_aside, surveys=dry_run or expected_cents is not None)
        preview = Preview(importer.previews, intake.roster.newcomers)  # filled as files are read
        try:
            importer.take_files(files, writer.books, options, session.progress)
            if expected_cents is not None:
                check_total(preview.files, expected_cents)
            if intake.brought_back and not dry_run:
                require_second_person(signoff)
        except Refused as error:
            if not (dry_run and preview.files):
                raise
            refused = RefusedDryRun(*error.problems, unlisted=error.unlisted)
            refused.preview = preview
            raise refused from None
        if not (set_aside and set_aside.count):
            note_taken_in(writer, importer.read_whole)
    result = intake.result()
    return replace(
        result,
        rejected=set_aside.count if set_aside else 0,
        rejects_files=[str(path) for path in set_aside.paths] if set_aside else [],
        notices=importer.notices + result.notices,
        dry_run=dry_run,
        preview=preview if dry_run else None,
    )


def import_unattended(
    session: Session, path: Path, *, dry_run: bool = False, last_row_waits: bool = False
) -> ImportResult:
    """One file, with nobody there to give options or to say that its last row is whole."""
    options = ReadOptions(last_row_waits=last_row_waits)
    return import_files(
        session, [path], options, UNSIGNED, dry_run=dry_run, rejects=None, rebook=False
    )


def book_rows(
    session: Session, rows: Iterable[Mapping[str, object]], source: str, options: ReadOptions
) -> ImportResult:
    notices = Notices()
    with open_writer(session) as writer:
        intake = Intake(writer, misread_rows=options.misread_rows)
        house = writer.house.as_on(writer.today)
        entries = read_records(rows, house, Source(source, None), options, notices)
        Importer(intake).take_entries(entries)
    result = intake.result()
    result.notices += notices
    return result


class Importer:
    """Sends entries to an Intake in chunks, and gathers whatever is wrong with them."""

    def __init__(
        self, intake: Intake, rejects: Rejects | None = None, *, surveys: bool = False
    ) -> None:
        self._surveys = surveys
        self.previews: list[FilePreview] = []
        self.read_whole: list[InputSeen] = []
        self._intake = intake
        self._rejects = rejects
        self.problems = ProblemList()
        self.notices: list[str] = []

    def take_files(
        self, paths: Sequence[Path | str], books: Books, options: ReadOptions, progress: Progress
    ) -> None:
        """Raises Refused with every problem of every file, once all have been read."""
        house = books.house.as_on(today_of(books))
        booked_to = {
            table.name: last_day_at(books.db, table.name, ["hand"]) or ""
            for table in house.tables.values()
        }
        reading = partial(_read, paths, house, options, booked_to, self._surveys)
        with ahead(reading, worthwhile=_are_worth_a_worker(paths)) as stretches:
            for read in stretches:
                self._take_chunk(read.chunk, read.origin)
                whole = read.refused_whole
                if whole and self._intake.skips_whole_file(
                    whole, read.problems[0], is_statement=read.is_statement
                ):
                    continue
                self.problems.extend(read.problems, read.unlisted)
                self.notices += read.notices
                self.previews += filter(None, [read.preview])
                self.read_whole += filter(None, [read.read_whole])
                if read.bytes_in_all:
                    progress(read.bytes_done, read.bytes_in_all)
        self.problems.refuse_if_any()

    def take_entries(self, entries: Iterable[Read]) -> None:
        for chunk in _chunks(entries):
            self._take_chunk(chunk)
        self.problems.refuse_if_any()

    def _take_chunk(self, chunk: _Chunk, origin: Origin = BY_CONTENT) -> None:
        failures = self._intake.take(chunk, origin)
        for entry, problems in sorted(failures, key=lambda failure: failure[1][0].line or 0):
            if self._rejects is None:
                # Every row above a wrong total is refused with that one problem.
                self.problems.extend(p for p in problems if p not in self.problems.listed[-1:])
            else:
                self._rejects.add(entry, problems)


def _are_worth_a_worker(paths: Sequence[Path | str]) -> bool:
    """Standard input, and links such as /dev/stdin, may mean something else in another process."""
    try:
        found = [Path(path).lstat() for path in paths]
    except (OSError, ValueError):  # reading will say what is wrong
        return False
    are_files = STDIN not in map(str, paths) and all(S_ISREG(file.st_mode) for file in found)
    return are_files and sum(file.st_size for file in found) > _BYTES_WORTH_A_WORKER


def _read(
    paths: Sequence[Path | str],
    house: House,
    options: ReadOptions,
    booked_to: Mapping[str, str],
    surveys: bool,
) -> Iterator[_Read]:
    with ExitStack() as cleanup:
        files = []
        for path in paths:
            try:
                files.append(cleanup.enter_context(InputFile(path, house, options)))
            except Refused as error:
                yield _refused(Path(path), error, house)
        files.sort(key=lambda file: file.first_time.timestamp() if file.first_time else inf)
        yield from _read_in_order(files, house, booked_to, surveys, options != ReadOptions())


def _refused(path: Path, error: Refused, house: House) -> _Read:
    source = error.source if isinstance(error, RefusedFile) else None
    read = _Read(0, 0, [], (), error.problems, error.unlisted, refused_whole=source)
    if not is_statement(path, house):
        return read
    remedy = words("Book it with: ", step("import-statement", str(path)))
    problem = Problem("this is a bank statement", remedy, source_name(path))
    return read._replace(problems=[problem], is_statement=True)


def _read_in_order(
    files: Sequence[InputFile],
    house: House,
    booked_to: Mapping[str, str],
    surveys: bool,
    has_options: bool,
) -> Iterator[_Read]:
    """Also rules on each hand after its table's last booked day. Earlier ones may be duplicates."""

    def ready(entry: Read | Prepared) -> Read | Prepared:
        if not isinstance(entry, Hand):
            return prepare(entry) if isinstance(entry, Entry) else entry
        return prepare_and_rule(entry, house) if entry.day > booked_to[entry.table] else entry

    done, total = 0, sum(file.size_bytes for file in files)
    for file in files:
        broke_off: Sequence[Problem] = ()
        days: set[str] = set()
        origin = Origin(not file.is_one_of_several_sheets, has_options)
        survey = FileTally(file.source.name, file.header) if surveys else None
        try:
            for chunk in _chunks(survey.watching(file.entries()) if survey else file.entries()):
                days.update(each.day for each in chunk if isinstance(each, Entry))
                yield _Read(done + file.bytes_read, total, list(map(ready, chunk)), origin=origin)
        except Refused as error:
            broke_off = error.problems
        done += file.size_bytes
        notices: list[str] = [words(f"{file.source.name}: ", notice) for notice in file.notices]
        seen = InputSeen(file.source.name, file.source.sha256 or "", min(days, default=None))
        is_whole = not (broke_off or file.is_one_of_several_sheets or file.has_row_waiting)
        preview = survey.preview() if survey else None
        yield _Read(
            done, total, [], notices, broke_off, 0, preview, read_whole=seen if is_whole else None
        )


def _chunks(entries: Iterable[Read]) -> Iterator[_Chunk]:
    chunk: _Chunk = []
    rows = 0
    try:
        for entry in entries:
            chunk.append(entry)
            rows += len(entry.rows if isinstance(entry, Rejected) else rows_in(entry))
            if len(chunk) >= _MOST_ENTRIES_A_CHUNK or rows >= _MOST_ROWS_A_CHUNK:
                yield chunk
                chunk, rows = [], 0
    except Refused:
        yield chunk  # so that the errors before the file broke off are listed too
        raise
    yield chunk


def check_rejects_path(rejects: Path, inputs: Sequence[Path | str]) -> None:
    if rejects.resolve() in (Path(path).resolve() for path in inputs):
        raise refusal(
            words(
                parameter("rejects"), f" would write over {rejects.name}, which is being imported"
            ),
            words("Give ", parameter("rejects"), " another name."),
        )
