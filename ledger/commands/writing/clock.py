"""This machine's clock, held against the time at which the log was last written to."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from domain.calendar import utc_text
from domain.problems import Damaged, Problem, Unavailable

_MOST_BEHIND = timedelta(days=1)  # more than any wrong time zone
_USUAL_DRIFT = timedelta(minutes=10)
_USUAL_PAUSE = timedelta(days=60)
_ACCEPT = "pitledger accept-clock --reason WHY --approved-by NAME"


def read_clock() -> datetime:
    return datetime.now(UTC)


class Clock:
    """One write's time. It never runs back from the log's, unless two people have said it must."""

    def __init__(self, last_recorded_at: str) -> None:
        self.reading = read_clock()
        self.log_time = self.reading
        if last_recorded_at:
            try:
                self.log_time = datetime.fromisoformat(last_recorded_at).astimezone(UTC)
            except ValueError:
                cause = "the log's last recording time is not a time"
                raise Damaged(Problem(cause, "Run verify.")) from None
        self._is_checked = False
        self._set(max(self.reading, self.log_time))

    @property
    def is_in_doubt(self) -> bool:
        return not -_USUAL_DRIFT <= self.reading - self.log_time <= _USUAL_PAUSE

    def check(self, notify: Callable[[str], None] | None) -> None:
        """Before anything is stamped with it."""
        if self._is_checked:
            return
        ahead = self.reading - self.log_time
        if not -_MOST_BEHIND <= ahead <= _USUAL_PAUSE:
            remedy = f"Put the clock right. If it is right already, say so with: {_ACCEPT}"
            # Not Refused, for which a feed or the night job would set good entries aside.
            raise Unavailable(Problem(self.difference, remedy))
        self._is_checked = True
        if notify and self.is_in_doubt:
            notify(f"{self.difference}; check the clock")

    def accept(self) -> None:
        self._is_checked = True
        self._set(self.reading)

    def set_aside(self) -> None:
        """Stay at the log's time, for a request that the clock be accepted."""
        self._is_checked = True
        self._set(self.log_time)

    @property
    def difference(self) -> str:
        now, then = (f"{moment:%Y-%m-%d %H:%M} UTC" for moment in (self.reading, self.log_time))
        return f"this machine's clock says {now}, and the ledger was last written to at {then}"

    def _set(self, now: datetime) -> None:
        self.now, self.recorded_at = now, utc_text(now)
