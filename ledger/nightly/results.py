"""What a night's run gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from domain.problems import Problem
from ledger.results import ImportResult
from projections.report import Value


@dataclass(frozen=True, slots=True)
class NightFile:
    """A file in the inbox that was new, or had changed."""

    name: str
    # "waiting" means that all is booked but a last row that may be cut off.
    status: Literal["imported", "refused", "growing", "waiting"]
    booked: ImportResult | None = None
    problems: tuple[Problem, ...] = ()  # why it was refused, or why its last row waits
    unlisted: int = 0  # how many more problems it has


@dataclass(frozen=True, slots=True)
class NightDay:
    """A finished gaming day that was open when the run began."""

    day: str
    closed: bool  # during this run
    needs_person: bool
    variances: int
    not_counted: int
    open_findings: int
    summary: str
    request: str | None = None  # the id under which its close waits for approval


@dataclass(slots=True)
class Night:
    """All that one run did, as far as it got."""

    exit_code: int = 0  # 1 if a person is needed; 3 or 4 if an error of that code stopped it
    files: list[NightFile] = field(default_factory=list)
    known_files: int = 0  # skipped, because an earlier run imported them
    verified: int = 0  # events checked
    position: int | None = None  # to which the log is verified
    root: str | None = None  # there, in hex
    days: list[NightDay] = field(default_factory=list)
    reported: list[str] = field(default_factory=list)  # the days whose reports were written
    checkpoint: str | None = None
    problems: list[Problem] = field(default_factory=list)  # other than a file's
    notices: list[str] = field(default_factory=list)
    status: list[Mapping[str, Value]] = field(default_factory=list)  # its rows, as the run ends
    months: list[str] = field(default_factory=list)  # those whose packs were written
    verdict: str = ""  # one sentence on whether a person is needed, which agrees with `exit_code`
