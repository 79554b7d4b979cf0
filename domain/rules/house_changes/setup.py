"""What the rules of `setup` are given, and what they give back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from domain.booking import Draft
from domain.calendar import BEGINNING, Calendar
from domain.house.house import House
from domain.house.staff import Staff
from domain.settings import Settings
from domain.steps import parameter, words

GIVE_A_LATER_DAY = words("Give ", parameter("applies_from"), " a later day.")


class TablePlay(NamedTuple):
    """What has been booked at a table, as far as it stands in the way of a change."""

    latest_hand_at: datetime | None = None
    first_hand_day: str | None = None  # among the days that the change would cover
    first_payout_day: str | None = None  # likewise, of a jackpot paid outside a hand


class Release2Request(NamedTuple):
    """A request from release 2 was signed over that release's bytes, and must book the same."""

    is_strict: bool  # what its house file says of a setting that has since been removed
    stored_settings: Settings  # the latest in the log, as they were stored


@dataclass(frozen=True, kw_only=True)
class Setup:
    """One run of `setup`: what is asked for, and the facts that it is judged by."""

    house: House  # as the house file describes it
    staff: Staff = field(default_factory=dict)  # likewise
    applies_from: datetime | None = None  # None where no day or time was given
    until: str | None = None  # the last day of a change to a table's log
    release_2_request: Release2Request | None = None

    known: House | None = None  # None for a new ledger
    staff_in_force: Staff = field(default_factory=dict)
    now: datetime
    first_open_day: str = BEGINNING
    first_day_never_closed: str = BEGINNING  # later than the first open day after a reopening
    review_day: str | None = None  # the day that a loosening holds open; None before any close
    has_entries: bool = False
    last_day_counted_by_shift: str | None = None  # among the open days
    # By cage: the first day with a count of the cage, or with a slip that names it.
    cages_first_used: Mapping[str, str | None] = field(default_factory=dict)
    play: Mapping[str, TablePlay] = field(default_factory=dict)  # by the table's name
    last_day_played: Mapping[str, str] = field(default_factory=dict)  # likewise, if it has played
    # (day, entry) of the open days' counts and adjustments of a table's own jackpot
    own_jackpot_entries: Mapping[str, Sequence[tuple[str, str]]] = field(default_factory=dict)

    @property
    def calendar(self) -> Calendar:
        return self.house.casino.calendar

    @property
    def moment(self) -> datetime:
        """When new rules start."""
        return self.applies_from or self.now.replace(microsecond=0)

    @property
    def day(self) -> str:
        return self.calendar.gaming_day(self.moment)

    @property
    def open_today(self) -> str:
        """Today, or the first open day if today is closed."""
        return max(self.calendar.gaming_day(self.now), self.first_open_day)


class Change(NamedTuple):
    summary: str
    draft: Draft | None = None  # None where there is only something to tell
    loosens: Sequence[str] = ()  # each control that it loosens, in words
    relogged_table: str | None = None  # whose counted days gain or lose their takings
    corrected_table: str | None = None  # whose takings and awards follow from a new opening
    joining_table: str | None = None  # whose balance and booked hands go to a fund


def still_planned(what: str, when: str) -> Change:
    """Without this notice, a mistyped year would hide behind "Nothing has changed"."""
    told = f"Not in force until {when}: {what}. For sooner, give "
    return Change(words(told, parameter("applies_from"), "."))
