"""The files of a simulation: the play log, counts, bank statement and list of what was planted."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from domain.accounting.holdings import HOLDINGS
from domain.entries.entries import COUNT_CELLS
from domain.money import dollars
from domain.problems import Problem, Refused
from domain.rules.counts import Check
from domain.steps import parameter, words
from ledger.files.writing import read_start, whole_file
from ledger.simulation.bank import STATEMENT_COLUMNS
from ledger.simulation.people import supervisor_at
from ledger.simulation.plan import Plan
from ledger.simulation.play_log import PlayLog
from ledger.simulation.round import Planted

_CLERK = "simulator"  # a cage sheet with this signature may be replaced by the next run
_PLANTED_COLUMNS = (
    "day",
    "table",
    "hand",
    "kind",
    "player",
    "expected",
    "actual",
    "check",
    "counted",
    "variance",
    "status",
)


class _SimulatedSheet:
    """A CSV file that may not have been asked for. Whole numbers in its rows are cents."""

    def __init__(self, stream: BinaryIO | None, columns: Sequence[str]) -> None:
        self._stream = stream
        self._columns = columns
        self.add({column: column for column in columns})

    def add(self, row: Mapping[str, str | int | None]) -> None:
        if self._stream:
            cells = (
                dollars(column) if isinstance(column, int) else column
                for column in map(row.get, self._columns)
            )
            line = io.StringIO()
            csv.writer(line, lineterminator="\n").writerow(cells)
            self._stream.write(line.getvalue().encode())


class Paths(NamedTuple):
    """The files beside the play log. Each may be left out."""

    counts: Path | None
    planted: Path | None
    statement: Path | None
    cage_counts: Path | None = None


class Sheets:
    def __init__(
        self, plan: Plan, log: PlayLog, paths: Paths, streams: Sequence[BinaryIO | None]
    ) -> None:
        counts, planted, statement, cage = streams
        self.paths = paths
        self.log = log
        self.mistakes = self.variances = 0
        self._house = plan.house
        shift = ["shift"] * plan.has_shifts
        signers = ["counted_by", "verified_by"] * plan.has_signers
        reserve = ["reserve"] * bool(plan.funds)
        self._counts = _SimulatedSheet(
            counts, ("day", "table", *shift, *COUNT_CELLS, *reserve, *signers)
        )
        where = ["day", *["cage"] * _names_cages(plan), *shift]
        self._cage_counts = _SimulatedSheet(cage, (*where, *HOLDINGS, *signers[1:], "counted_by"))
        self._planted = _SimulatedSheet(planted, (*_PLANTED_COLUMNS, *shift))
        self._statement = _SimulatedSheet(statement, STATEMENT_COLUMNS)
        self._day = ""

    def begin_day(self, day: str) -> None:
        self._day = day
        self.log.begin_day(day)

    def mistake(self, table: str, hand: int, planted: Planted) -> None:
        self.mistakes += 1
        self._planted.add(
            {"day": self._day, "table": table, "hand": str(hand), **planted._asdict()}
        )

    def bank_statement(self, rows: Iterable[Mapping[str, str | int | None]]) -> None:
        for row in rows:
            self._statement.add(row)

    def count(self, checks: Sequence[Check]) -> None:
        place = checks[0].table
        where = {"day": self._day, "table": place, "cage": place, "shift": checks[0].shift}
        cells = {check.cell: check.counted for check in checks}
        sheet = self._cage_counts if self._house.is_cage(place) else self._counts
        verifier = supervisor_at(self._house.shift(self._day, checks[0].shift).ends.timestamp())
        sheet.add({**where, **cells, "counted_by": _CLERK, "verified_by": verifier})
        for check in checks:
            if check.variance:
                self.variances += 1
                named = {"kind": "variance", "check": check.name, "status": check.status}
                self._planted.add({**where, **named, **check._asdict(), "variance": check.variance})


@contextmanager
def open_sheets(plan: Plan, output: Path, paths: Paths) -> Iterator[Sheets]:
    """No file is put in place until the whole simulation has run."""
    if paths.counts and plan.cages:
        paths = paths._replace(cage_counts=_cage_path(paths.counts))
    resolved = [path.resolve() for path in (output, *paths) if path]
    for path in resolved:
        if resolved.count(path) > 1:
            cause = "this name is given for two of the files"
            raise Refused(Problem(cause, "Give each file its own name.", path.name))
    with ExitStack() as files:
        streams = [files.enter_context(whole_file(path)) if path else None for path in paths]
        # Opened last, so that a full disk is reported against the largest file.
        stream = files.enter_context(whole_file(output))
        columns = ["tender", "account", "tournament"] * bool(plan.cages)
        columns += ["cage", "to"] * _names_cages(plan) + ["signed_by"] * plan.has_signers
        zone = plan.house.casino.calendar.zone
        log = PlayLog(stream, zone, plan.last_serials, last_columns=columns)
        yield Sheets(plan, log, paths, streams)


def _names_cages(plan: Plan) -> bool:
    return any(not cage.is_main for cage in plan.house.cages.values())


def _cage_path(counts: Path) -> Path:
    """The user did not choose this name, so the file must not replace a real count."""
    path = counts.with_stem(f"{counts.stem}-cage")
    if path.exists() and f",{_CLERK}\n".encode() not in read_start(path, 1000):
        cause = "the cage's simulated count would replace this file"
        remedy = words("Move it, or give ", parameter("counts"), " another name.")
        raise Refused(Problem(cause, remedy, path.name))
    return path
