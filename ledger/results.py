"""What the writing calls give back."""

from dataclasses import dataclass, field
from decimal import Decimal

from domain.problems import Refused
from projections.report import Report


@dataclass(frozen=True, slots=True)
class ClosedDay:
    day: str
    over_short: Decimal  # what its close posted; negative if the counts were short
    accepted: tuple[str, ...]  # the ids of the rows that `accept_variances` answered


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of a set-up, correction, resolution or close."""

    summary: str
    entry: str | None = None
    events: int = 0  # 0 if it had been done already
    restated: int = 0  # later jackpot awards that it changed
    warnings: tuple[str, ...] = ()
    request: str | None = None  # its id, if nothing was booked and it waits for approval
    effects: tuple[str, ...] = ()  # of a request or an approval: what it books, in words
    asked: str | None = None  # of an approval: who asked for what, and why
    closed: tuple[ClosedDay, ...] = ()  # of a close: each day that was signed
    over_short: Decimal | None = None  # of a close: what it posted for all of those days
    each: "tuple[Outcome, ...]" = ()  # where several requests were decided together


@dataclass(frozen=True, slots=True)
class Consequences:
    """What one correction books."""

    request: str | None  # its id, where it is a request that is being approved
    summary: str  # worded as if it had been booked
    remarks: tuple[str, ...]  # on the counts, findings and settings that it touches
    balances: Report  # each account that it changes, before and after
    figures: str  # a digest of what it books


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a call would do, as `Ledger.preview` found by trying it."""

    outcome: Outcome
    parts: tuple[Consequences, ...]  # none if there is nothing left to book

    @property
    def figures(self) -> tuple[str, ...]:
        """What to give `Ledger.confirm`."""
        return tuple(part.figures for part in self.parts)


@dataclass(frozen=True, slots=True)
class StatementResult:
    """What came of importing a bank statement. The amounts are of the whole file."""

    lines: int  # booked
    duplicates: int  # lines skipped
    events: int
    first_day: str
    last_day: str
    money_in: Decimal
    money_out: Decimal
    opening: Decimal | None  # None if the statement gives no balance
    closing: Decimal | None
    notices: tuple[str, ...] = ()
    dry_run: bool = False
    request: str | None = None  # if reversed lines wait for an approver, and nothing was booked


@dataclass(frozen=True, slots=True)
class ActionTotal:
    action: str  # or a count sheet's column
    rows: int
    amount: Decimal


@dataclass(frozen=True, slots=True)
class FilePreview:
    """How a file was understood. Its duplicates are included."""

    file: str
    kind: str
    columns: dict[str, str]  # its headings, and what each was read as
    ignored_columns: list[str]
    first_rows: list[dict[str, str]]
    days: list[str]  # gaming days
    totals: list[ActionTotal]
    total: Decimal


@dataclass(frozen=True, slots=True)
class Preview:
    files: list[FilePreview]
    new_players: list[str]


class RefusedDryRun(Refused):
    """A file with errors is the one that a clerk most needs to see as it was read."""

    preview: Preview


@dataclass(slots=True)
class ImportResult:
    hands: int = 0  # booked, voids too
    events: int = 0
    duplicates: int = 0  # entries skipped
    findings: int = 0  # new ones
    slips: int = 0  # rows outside hands
    counts: int = 0
    late: int = 0  # entries for closed days
    restated: int = 0  # later jackpot awards that changed
    rejected: int = 0  # entries set aside
    rejects_files: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    dry_run: bool = False
    late_variances: int = 0  # in counts that came after their day had closed
    request: str | None = None  # the id under which a rebooking waits for approval
    preview: Preview | None = field(default=None, compare=False)  # of a dry run
