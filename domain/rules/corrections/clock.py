"""When this machine's clock may be trusted, and how two people vouch for it when it may not."""

from datetime import datetime, timedelta
from typing import NamedTuple

from domain import events as ev
from domain.booking import Decision, Draft, Subject
from domain.calendar import utc_text
from domain.problems import Problem, refusal
from domain.rules.corrections.reversing import TWO_PEOPLE
from domain.steps import step, words

CLOCK = "clock"  # the entry, and its kind
_USUAL_DRIFT = timedelta(minutes=10)
_MOST_BEHIND = timedelta(days=1)  # more than any wrong time zone
_MOST_AHEAD = timedelta(days=60)


class Times(NamedTuple):
    reading: datetime  # what this machine's clock says
    last_written: datetime  # the log's last recording time

    @property
    def is_in_doubt(self) -> bool:
        return not -_USUAL_DRIFT <= self.reading - self.last_written <= _MOST_AHEAD

    @property
    def in_words(self) -> str:
        now, then = (f"{moment:%Y-%m-%d %H:%M} UTC" for moment in self)
        return f"this machine's clock says {now}, and the ledger was last written to at {then}"


def why_not_write(times: Times) -> Problem | None:
    if -_MOST_BEHIND <= times.reading - times.last_written <= _MOST_AHEAD:
        return None
    remedy = "Put the clock right. If it is right already, say so with: "
    return Problem(times.in_words, words(remedy, step("accept-clock", **TWO_PEOPLE)))


def decide_clock(
    times: Times, today: str, first_hand_day: str | None, first_future_day: str | None
) -> Decision:
    """`today` is by the clock's reading. `first_future_day` is the next that has a booking."""
    if not times.is_in_doubt:
        return Decision("The clock agrees with the ledger. Nothing has changed.")
    if times.reading < times.last_written and first_hand_day and today < first_hand_day:
        cause = f"the clock says {today}, before the ledger's first hand on {first_hand_day}"
        raise refusal(cause, "Put the clock right.")
    warnings = []
    if first_future_day:
        told = "some entries, rule changes or closes are dated after today, and keep those dates."
        warnings.append(words(told, " See: ", step("report exceptions", first=first_future_day)))
    accepted = ev.ClockAccepted(previous=utc_text(times.last_written))
    summary = f"Recording times now go on from {times.reading:%Y-%m-%d %H:%M} UTC."
    return Decision(summary, CLOCK, [Draft(Subject(CLOCK, CLOCK, today), [accepted])], warnings)
