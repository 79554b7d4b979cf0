"""The files of a simulation: the play log, the count sheet, and the list of what was planted."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from domain.accounting.holdings import HOLDINGS
from domain.entries.entries import COUNT_CELLS
from domain.money import dollars
from domain.problems import Problem, Refused
from domain.rules.counts import Check
from domain.steps import parameter, words
from ledger.files.writing import read_start, whole_file
from ledger.simulation.people import supervisor_at
from ledger.simulation.plan import Plan
from ledger.simulation.play_log import PlayLog
from ledger.simulation.round import Planted

_CLERK = "simulator"  # by which a cage sheet is known to be one that may be replaced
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


class _Sheet:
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


class Sheets:
    def __init__(
        self,
        plan: Plan,
        log: PlayLog,
        counts: BinaryIO | None,
        planted: BinaryIO | None,
        cage: BinaryIO | None,
        cage_path: Path | None,
    ) -> None:
        self.log = log
        self.mistakes = self.variances = 0
        self._house = plan.house
        shift = ["shift"] * plan.has_shifts
        signers = ["counted_by", "verified_by"] * plan.has_signers
        reserve = ["reserve"] * bool(plan.funds)
        self._counts = _Sheet(counts, ("day", "table", *shift, *COUNT_CELLS, *reserve, *signers))
        self.cage_path = cage_path
        self._cage_counts = _Sheet(cage, ("day", *shift, *HOLDINGS, *signers[1:], "counted_by"))
        self._planted = _Sheet(planted, (*_PLANTED_COLUMNS, *shift))
        self._day = ""

    def begin_day(self, day: str) -> None:
        self._day = day
        self.log.begin_day(day)

    def mistake(self, table: str, hand: int, planted: Planted) -> None:
        self.mistakes += 1
        self._planted.add(
            {"day": self._day, "table": table, "hand": str(hand), **planted._asdict()}
        )

    def count(self, checks: Sequence[Check]) -> None:
        where = {"day": self._day, "table": checks[0].table, "shift": checks[0].shift}
        cells = {check.cell: check.counted for check in checks}
        sheet = self._cage_counts if cells.keys() == HOLDINGS.keys() else self._counts
        verifier = supervisor_at(self._house.shift(self._day, checks[0].shift).ends.timestamp())
        sheet.add({**where, **cells, "counted_by": _CLERK, "verified_by": verifier})
        for check in checks:
            if check.variance:
                self.variances += 1
                named = {"kind": "variance", "check": check.name, "status": check.status}
                self._planted.add({**where, **named, **check._asdict(), "variance": check.variance})


@contextmanager
def open_sheets(
    plan: Plan, output: Path, counts: Path | None, planted: Path | None
) -> Iterator[Sheets]:
    """No file is put in place until the whole simulation has run."""
    cage = _cage_path(counts) if counts and plan.cage else None
    paths = [path.resolve() for path in (output, counts, planted, cage) if path]
    for path in paths:
        if paths.count(path) > 1:
            cause = "this name is given for two of the files"
            raise Refused(Problem(cause, "Give each file its own name.", path.name))
    with ExitStack() as files:
        others = [
            files.enter_context(whole_file(path)) if path else None
            for path in (counts, planted, cage)
        ]
        # Opened last, so that a full disk is reported against the largest file.
        stream = files.enter_context(whole_file(output))
        log = PlayLog(
            stream,
            plan.house.casino.calendar.zone,
            plan.last_serials,
            has_tenders=bool(plan.cage),
            has_signers=plan.has_signers,
        )
        counts_stream, planted_stream, cage_stream = others
        yield Sheets(plan, log, counts_stream, planted_stream, cage_stream, cage)


def _cage_path(counts: Path) -> Path:
    """Nobody named this file, so it must not take the place of a real one."""
    path = counts.with_stem(f"{counts.stem}-cage")
    if path.exists() and f",{_CLERK}\n".encode() not in read_start(path, 1000):
        cause = "the cage's simulated count would replace this file"
        remedy = words("Move it, or give ", parameter("counts"), " another name.")
        raise Refused(Problem(cause, remedy, path.name))
    return path
