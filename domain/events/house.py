"""The casino's settings and its tables."""

from typing import Any

from domain.accounting.accounts import OPENING, Places, Transfer, Transfers
from domain.events.base import Event, MovesNothing
from domain.money import Cents


class CasinoConfigured(MovesNothing, topic="CasinoConfigured/1"):
    """All of the casino's settings, with the defaults filled in."""

    needs_approval = True

    settings: dict[str, Any]


class SettingDated(MovesNothing, topic="SettingDated/1"):
    """One setting has the value in this booking's CasinoConfigured, from a gaming day on."""

    needs_approval = True

    path: tuple[str, ...]  # its section and key
    day: str


class ControlLoosened(MovesNothing, topic="ControlLoosened/1"):
    """A setup loosened a control. The heading's day stays open until two people accept that."""

    needs_approval = True

    change: str  # in words


class TableOpened(Event, topic="TableOpened/1"):
    """A table came into the ledger."""

    needs_approval = True

    game: str
    has_fee_box: bool
    has_jackpot: bool
    opening_tray: Cents
    opening_jackpot: Cents
    rules: dict[str, Any]

    def postings(self, at: Places) -> Transfers:
        amounts = (at.tray, self.opening_tray), (at.jackpot, self.opening_jackpot)
        return [Transfer("opening", OPENING, account, cents) for account, cents in amounts if cents]


class UnloggedTableOpened(TableOpened, topic="UnloggedTableOpened/1"):
    """A table with no hand log came into the ledger."""

    is_banked: bool


class OpeningCorrected(Event, topic="OpeningCorrected/1"):
    """A table's opening was mistyped. Its tray and jackpot opened with this much more."""

    needs_approval = True

    tray: Cents
    jackpot: Cents

    def postings(self, at: Places) -> Transfers:
        amounts = (at.tray, self.tray), (at.jackpot, self.jackpot)
        return [Transfer("opening", OPENING, account, cents) for account, cents in amounts if cents]


class LoggingChanged(MovesNothing, topic="LoggingChanged/1"):
    """Whether a table has a hand log, from the heading's day on, or only `until` another."""

    needs_approval = True

    is_logged: bool
    until: str | None = None


class ShiftsChanged(MovesNothing, topic="ShiftsChanged/1"):
    """The time at which each shift starts, from the heading's day on."""

    needs_approval = True

    shifts: dict[str, str]


class RulesChanged(MovesNothing, topic="RulesChanged/1"):
    """All of a table's rules, for hands that begin at the heading's time or later."""

    needs_approval = True

    rules: dict[str, Any]


class TableRetired(MovesNothing, topic="TableRetired/1"):
    """A table takes no play after the heading's day."""

    needs_approval = True


class ClockAccepted(MovesNothing, topic="ClockAccepted/1"):
    """Two people confirmed the clock, though it is far ahead of or behind the last booking."""

    needs_approval = True
    previous: str  # the recording time of the booking before
