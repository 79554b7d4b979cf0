"""Counts, and the signing off of a gaming day."""

from domain.accounting.accounts import (
    CAGE,
    PATRONS,
    Places,
    Transfer,
    Transfers,
    places,
    player_account,
    split_account,
)
from domain.events.base import Event, MovesNothing
from domain.ids import ANONYMOUS
from domain.money import Cents


class Counted(MovesNothing):
    """Places were physically counted, in the heading's shift. Each field is a cell of the sheet."""


class TableLeftShut(Counted, topic="TableLeftShut/1"):
    """The count sheet says that the table was not opened."""

    opened: int  # always 0


class SheetSigned(MovesNothing, topic="SheetSigned/1"):
    """Who signed a slip or a count on paper. The names are not in the entry's fingerprint."""

    signed_by: str | None = None
    counted_by: str | None = None
    verified_by: str | None = None


class TakingsPosted(Event, topic="TakingsPosted/1"):
    """The play that a count shows at a table with no hand log.

    Each amount is the change since the last such event for the same shift or day.
    """

    drop: Cents = 0  # beyond the logged buy-ins
    win: Cents = 0
    fees: Cents = 0
    jackpot: Cents = 0

    def postings(self, at: Places) -> Transfers:
        unrated = player_account(ANONYMOUS)
        transfers = (
            Transfer("counted-drop", PATRONS, at.drop_box, self.drop),
            Transfer("counted-drop", at.tray, unrated, self.drop),
            Transfer("counted-win", unrated, at.tray, self.win),
            Transfer("counted-fees", unrated, at.fee_box, self.fees),
            Transfer("counted-jackpot", unrated, at.jackpot, self.jackpot),
        )
        return [transfer for transfer in transfers if transfer.cents]


class TableCounted(Counted, topic="TableCounted/1"):
    """A cell that is absent was not counted."""

    opener: Cents | None = None
    closer: Cents | None = None
    drop: Cents | None = None
    fees: Cents | None = None
    jackpot: Cents | None = None


class CountChecked(MovesNothing, topic="CountChecked/1"):
    """One line of the reconciliation, as signed off."""

    needs_approval = True

    table: str
    check: str
    expected: Cents
    counted: Cents | None = None


class ShiftChecked(CountChecked, topic="ShiftChecked/1"):
    """One line of a shift's reconciliation, as signed off."""

    shift: str
    ends: str  # in UTC


class OverShortPosted(Event, topic="OverShortPosted/1"):
    """A place was brought to its count. The amount is counted less book."""

    needs_approval = True

    account: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("over-short", _over_short_of(self.account), self.account, self.amount)]


class BoxEmptied(Event, topic="BoxEmptied/1"):
    """A drop or fee box went to the cage."""

    account: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("box-emptied", self.account, CAGE, self.amount)]


class LegAbsorbed(Event, topic="LegAbsorbed/1"):
    """Part of a late entry goes to over/short, because a closed count has already settled it.

    A fill of 100.00 turns up after its day closed 100.00 over. The tray was set to its count at the
    close, so it must not rise again. This event moves the 100.00 on to over/short, where it cancels
    the overage. A *leg* is one account's side of a transfer.
    """

    account: str
    amount: Cents
    counted_on: str

    def postings(self, at: Places) -> Transfers:
        return [Transfer("absorbed", self.account, _over_short_of(self.account), self.amount)]


class LegAbsorbedInShift(LegAbsorbed, topic="LegAbsorbedInShift/1"):
    """A LegAbsorbed for a shift's count. `ends` says which shift."""

    ends: str  # in UTC


class DayTotalled(MovesNothing, topic="DayTotalled/1"):
    """What had been posted on a day, so that a signed close covers more than the counts.

    A fill at a table with no hand log changes its win, and leaves every check as it was.
    """

    needs_approval = True

    revenue: Cents  # by the books
    digest: str  # of what each flow added to each account


class StatusAnswered(MovesNothing, topic="StatusAnswered/1"):
    """Every row of `status` for the days that close here had been answered.

    Closes by earlier releases lack this event, so `status` still searches their days.
    """

    needs_approval = True
    # The first and last day of each run of earlier closed days in which rows still stood.
    carried: tuple[tuple[str, str], ...] = ()


class ClosedAutomatically(MovesNothing, topic="ClosedAutomatically/1"):
    """The night's job closed the day, since nothing in it needed a person. Nobody approved."""

    needs_approval = True

    instructed_by: str | None = None  # whose standing instruction the job followed


class DayClosed(MovesNothing, topic="DayClosed/1"):
    """The heading's day, and every day before it, was signed off."""

    needs_approval = True

    variance_threshold: Cents
    open_findings: int
    accepted_variances: bool


def _over_short_of(account: str) -> str:
    _, table = split_account(account)
    return places(table).over_short
