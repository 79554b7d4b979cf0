"""What the writing calls give back."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[int, int], None]  # called with the work done, and the total


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of a set-up, correction, resolution or close."""

    summary: str
    entry: str | None = None
    events: int = 0  # 0 if it had been done already
    restated: int = 0  # later jackpot awards that it changed
    warnings: tuple[str, ...] = ()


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
