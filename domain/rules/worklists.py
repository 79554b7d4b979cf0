"""The worklists: which cash and which wins need a form, when it is due, and whether it is filed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from domain.calendar import add_days
from domain.events.action import Action
from domain.house.casino import Controls
from domain.ids import id_key, is_anonymous
from domain.money import dollars
from domain.rules.status.rows import row_id

CASH, W2G, PAYOUTS = "cash", "w2g", "jackpot-payouts"
LETTERS = {CASH: "C", W2G: "W", PAYOUTS: "J"}  # with which each worklist's ids start
CURRENCY_REPORT, LOG, AMENDMENT = "currency-report", "log", "amendment"
_FORMS = {CASH: "currency report", W2G: "W-2G", PAYOUTS: "payout record"}
_ITEM_ID = re.compile(r"[A-Z]?([0-9]{4})([0-9]{2})([0-9]{2})-[0-9A-Z]{8}")


class Filing(NamedTuple):
    """A form that was marked filed."""

    item: str  # the form that was filed
    player: str
    about: str  # for cash, `in` or `out`; for a win, its hand's entry
    cents: int  # what the form was made out for
    ref: str  # the number that it was filed under


class Form(NamedTuple):
    """Something for which a form or a record is kept outside the ledger."""

    item: str  # names the form in the log, whatever its amount
    worklist: str
    day: str  # the gaming day
    table: str | None
    player: str
    about: str  # for cash, `in` or `out`; for a win, its hand's entry
    cents: int  # as it stands now
    filing: Filing | None  # the latest

    @property
    def id(self) -> str:
        """The id that people see and type. It changes with the amount."""
        return row_id("W", self.day, self.item, self.cents)

    @property
    def is_filed(self) -> bool:
        """A form whose amount has changed since must be filed again."""
        return self.filing is not None and self.filing.cents == self.cents

    @property
    def notes(self) -> list[str]:
        if self.is_filed:
            return []
        if self.filing:
            return [f"filed at {dollars(self.filing.cents):,}, and has changed since"]
        return ["needs a name"] if is_anonymous(self.player) else []

    @property
    def description(self) -> str:
        amount = f"{dollars(self.cents):,}{f' {self.about}' if self.worklist == CASH else ''}"
        return f"{_FORMS[self.worklist]} for {self.player}, {amount} on {self.day}"


def form_id(worklist: str, day: str, player: str, *about: str) -> str:
    """Such as C20260301-3F2A9C1B. It holds no name, so any shell and any filing system takes it."""
    digest = sha256("\0".join((id_key(player), *about)).encode()).hexdigest()[:8].upper()
    return f"{id_prefix(worklist, day)}-{digest}"


def id_prefix(worklist: str, day: str) -> str:
    return LETTERS[worklist] + day.replace("-", "")


def day_of_form(name: str) -> str | None:
    """From its id, or from its item."""
    match = _ITEM_ID.fullmatch(name)
    return "-".join(match.groups()) if match else None


def filings_by_form(worklist: str, filings: Iterable[Filing]) -> dict[str, Filing]:
    """What was filed for a merged id counts for its person, unless they have a filing too."""
    by_form: dict[str, Filing] = {}
    for filing in filings:
        name = filing.item
        if not is_anonymous(filing.player):
            name = form_id(worklist, day_of_form(name) or "", filing.player, filing.about)
        if name not in by_form or by_form[name].item != name:
            by_form[name] = filing
    return by_form


def due_day(day: str, controls: Controls) -> str:
    """The last day for filing a form about a gaming day."""
    return add_days(day, controls.filing_days)


def needs_w2g(won: int, wager: int, year: int, controls: Controls) -> bool:
    """`year` is the calendar year of the payment, which may not be that of its gaming day."""
    return won >= max(controls.w2g_minimum_in(year), controls.w2g_multiple * wager)


def asks_more_w2gs(was: Controls, now: Controls) -> bool:
    """Whether some win needs a form under the new thresholds, and did not under the old."""
    years = {*was.w2g_minimums, *now.w2g_minimums}
    is_lower = any(now.w2g_minimum_in(year) < was.w2g_minimum_in(year) for year in years)
    return is_lower or now.w2g_multiple < was.w2g_multiple


def tax_to_withhold(won: int, wager: int, controls: Controls) -> int:
    """Tax is withheld on the whole win less the wager, rounded half up, once that is too large."""
    proceeds = won - wager
    if proceeds <= controls.withholding_minimum or won < controls.w2g_multiple * wager:
        return 0
    return (proceeds * controls.withholding_percent + 50_00) // 100_00


def check_direction(action: Action, tender: str | None) -> str | None:
    """Whether a slip took in a check, or paid one out. A check that is banked is neither."""
    if action.takes_in == "check":
        return "in"
    return action.goes if tender == "check" and tender in action.tenders else None


class CashTotal(NamedTuple):
    """One person's cash in, or cash out, at all the tables and cages in one gaming day."""

    day: str
    player: str  # each slip of an unrated player is a total of its own
    direction: str  # in or out
    cents: int
    slips: int = 0
    largest: int = 0
    entry: str = ""  # of one of its slips

    @property
    def form_id(self) -> str:
        slip = [self.entry] if is_anonymous(self.player) else []
        return form_id(CASH, self.day, self.player, self.direction, *slip)

    def needs(self, controls: Controls) -> str:
        """A total under both thresholds is listed only if it was filed before it fell."""
        if self.cents > controls.currency_report:
            return CURRENCY_REPORT
        return LOG if self.cents and self.cents >= controls.cash_log else AMENDMENT


class LookAlikes(NamedTuple):
    """Ids that may be one person, and whose cash together needs a currency report."""

    day: str
    direction: str
    players: tuple[str, ...]  # the shortest first
    cents: int

    @property
    def item(self) -> str:
        return form_id(CASH, self.day, "", self.direction, *self.players)

    @property
    def id(self) -> str:
        return row_id("W", self.day, self.item, self.cents)

    @property
    def detail(self) -> str:
        return (
            f"{' and '.join(self.players)} may be one person,"
            f" with {dollars(self.cents):,} {self.direction} together"
        )


class Unrated(NamedTuple):
    """All the cash of unrated players, in one direction on one day."""

    cents: int = 0
    slips: int = 0
    largest: int = 0


class CashWorklist(NamedTuple):
    listed: list[tuple[CashTotal, Form]]
    look_alikes: list[LookAlikes]
    unrated: dict[tuple[str, str], Unrated]  # by day and direction


def cash_worklist(
    totals: Iterable[CashTotal],
    filings: Mapping[str, Filing],
    controls_on: Callable[[str], Controls],
) -> CashWorklist:
    """`totals` come in order of day. They are read once, and only what is listed is kept."""
    filed_days = {day_of_form(name) for name in filings}
    listed: dict[str, CashTotal] = {}
    look_alikes: list[LookAlikes] = []
    unrated: dict[tuple[str, str], Unrated] = {}
    for day, group in groupby(totals, key=lambda total: total.day):
        of_day, controls = list(group), controls_on(day)
        look_alikes += _look_alikes(of_day, controls)
        for total in of_day:
            was_filed = day in filed_days and total.form_id in filings
            if was_filed or total.needs(controls) != AMENDMENT:
                listed[total.form_id] = total
            if is_anonymous(total.player):
                cents, slips, largest = unrated.get((day, total.direction), Unrated())
                grown = Unrated(cents + total.cents, slips + 1, max(largest, total.cents))
                unrated[day, total.direction] = grown
    for name, filing in filings.items():  # a form for slips that were reversed must be amended
        listed.setdefault(name, CashTotal(day_of_form(name) or "", filing.player, filing.about, 0))
    forms = [
        (
            one,
            Form(
                name, CASH, one.day, None, one.player, one.direction, one.cents, filings.get(name)
            ),
        )
        for name, one in listed.items()
    ]
    return CashWorklist(sorted(forms, key=lambda pair: _order(pair[0])), look_alikes, unrated)


def _order(total: CashTotal) -> tuple[str, ...]:
    return total.day, id_key(total.player), total.direction, total.entry


def _look_alikes(of_day: Sequence[CashTotal], controls: Controls) -> Iterator[LookAlikes]:
    alike = defaultdict(list)
    for total in of_day:
        if not is_anonymous(total.player):
            alike[total.day, total.direction, _likeness(total.player)].append(total)
    for (day, direction, _), group in sorted(alike.items()):
        cents = sum(total.cents for total in group)
        if len(group) > 1 and cents > controls.currency_report:
            players = sorted((total.player for total in group), key=lambda name: (len(name), name))
            yield LookAlikes(day, direction, tuple(players), cents)


@lru_cache(maxsize=65536)
def _likeness(player: str) -> str:
    """Without the leading zeros, accents, spaces and marks that get lost in typing."""
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", player.casefold()))
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", plain) or player
