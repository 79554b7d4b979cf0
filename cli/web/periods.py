"""The gaming days that a page covers, as its address gives them."""

from typing import NamedTuple

from flask import request

from cli.web.here import here
from ledger.frontend import BEGINNING, FOREVER, Period, add_days

PERIOD_NAMES = ("day", "month", "first", "last", "days")
ALL_DAYS = {"days": "all"}  # with no period at all, a page takes a short one that is quick to draw


class Span(NamedTuple):
    period: Period

    @classmethod
    def of(cls, **days: str) -> "Span":
        return cls(Period.of(**days))

    @classmethod
    def asked(cls, **usual: str) -> "Span":
        given = {
            name: text for name in PERIOD_NAMES if (text := request.args.get(name, "").strip())
        }
        if given.pop("days", None) and not given:
            return cls(Period())
        if not given and "first" in request.args:  # both dates were emptied
            return cls(Period())
        return cls.of(**(given or usual or {"month": latest_day()[:7]}))

    @property
    def day(self) -> str | None:
        return self.period.first if self.period.first == self.period.last else None

    @property
    def month(self) -> str | None:
        if self.period.first == BEGINNING:
            return None
        month = self.period.first[:7]
        return month if self.period == Period.of(month=month) else None

    @property
    def scope(self) -> dict[str, str]:
        """As the Ledger takes it."""
        if self.day or self.month:
            return {"day": self.day} if self.day else {"month": self.period.first[:7]}
        ends = {"first": self.period.first, "last": self.period.last}
        return {name: day for name, day in ends.items() if day not in (BEGINNING, FOREVER)}

    @property
    def address(self) -> dict[str, str]:
        return self.scope or ALL_DAYS

    def choices(self) -> list[tuple[str, dict[str, str | None], bool]]:
        """(name, changes to the address, whether it is this one) of the periods to step to."""
        first, last = self.period.first, self.period.last
        day = latest_day() if self.period.holds(latest_day()) or last == FOREVER else last
        named = {"Day": {"day": day}, "Month": {"month": day[:7]}, "All days": ALL_DAYS}
        if self.day or self.month:
            unit, size = ("day", len(day)) if self.day else ("month", len("2026-03"))
            named = {
                "← Earlier": {unit: add_days(first, -1)[:size]},
                **named,
                "Later →": {unit: add_days(last, 1)[:size]},
            }
        cleared = dict.fromkeys((*PERIOD_NAMES, "page"))
        return [(name, cleared | given, given == self.address) for name, given in named.items()]


def latest_day() -> str:
    return here().then.last_day or here().then.today


def working_day() -> str:
    """The day that is next to be closed."""
    then = here().then
    return then.open_days[0] if then.open_days else then.last_day or then.today
