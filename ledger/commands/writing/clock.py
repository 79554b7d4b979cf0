"""The time that one write is stamped with. Its rules are in domain/rules/corrections/clock.py."""

from collections.abc import Callable
from datetime import UTC, datetime

from domain.calendar import utc_text
from domain.problems import Damaged, Problem, Unavailable
from domain.rules.corrections.clock import Times, why_not_write
from domain.steps import step, words


def read_clock() -> datetime:
    return datetime.now(UTC)


class Clock:
    """Recording times never run backwards, unless two people have accepted the clock."""

    def __init__(self, last_recorded_at: str) -> None:
        reading = last_written = read_clock()
        if last_recorded_at:
            try:
                last_written = datetime.fromisoformat(last_recorded_at).astimezone(UTC)
            except ValueError:
                cause = "the log's last recording time is not a time"
                raise Damaged(Problem(cause, words("Run: ", step("verify")))) from None
        self.times = Times(reading, last_written)
        self._is_checked = False
        self._set(max(reading, last_written))

    def check(self, notify: Callable[[str], None] | None) -> None:
        """Call this before anything is stamped."""
        if self._is_checked:
            return
        if problem := why_not_write(self.times):
            # Not Refused, for which a feed or the night job would set good entries aside.
            raise Unavailable(problem)
        self._is_checked = True
        if notify and self.times.is_in_doubt:
            notify(f"{self.times.in_words}; check the clock")

    def accept(self) -> None:
        self._is_checked = True
        self._set(self.times.reading)

    def set_aside(self) -> None:
        """Stay at the log's time, for a request that the clock be accepted."""
        self._is_checked = True
        self._set(self.times.last_written)

    def _set(self, now: datetime) -> None:
        self.now, self.recorded_at = now, utc_text(now)
