"""Ruling on stored hands and closes again, to show where today's code would book them otherwise."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from domain import events as ev
from domain.accounting.accounts import net_by_account
from domain.booking import Booking
from domain.entries.rows import rows_of
from domain.events import transfers_of
from domain.games import GAMES
from domain.house.house import House
from domain.money import dollars
from domain.problems import Refused, refusal
from domain.rules.counts import Check
from domain.rules.house_changes.release_2 import is_by_release_3
from domain.rules.intake.hands import play_at_table, settle_hand
from domain.rules.jackpots.fund_steps import known_before
from projections.books import Books
from projections.facts.counts.checks import checks_of
from projections.facts.counts.day_book import DayBook
from projections.models.findings import count_open_findings
from projections.report import Column, Report, Value
from projections.store.database import Database

MOST_LISTED = 10_000
_COLUMNS = (Column("position", "count"), *map(Column, ("entry", "what", "booked", "today")))
_Difference = tuple[str, Value, Value]  # what, as booked, and as ruled today


class Reruling:
    def __init__(self) -> None:
        self.hands = 0
        self._rows: list[dict[str, Value]] = []
        self._unlisted = 0
        self._by_earlier_rules = 0
        self._may_be_first_edition = True

    def take(self, booking: Booking, house: House) -> None:
        """`house` is as the ledger knew it when this was booked."""
        heading = booking.heading
        self._may_be_first_edition &= not is_by_release_3(booking)
        if heading.kind != "hand" or not isinstance(heading, ev.EntryBooked):
            return
        self.hands += 1
        differences = list(_differences(booking, heading, house))
        # A hand may have been brought back by a request that had waited since release 2.
        if differences and (self._may_be_first_edition or heading.rebooked):
            as_then = list(_differences(booking, heading, house, first_edition=True))
            if len(as_then) < len(differences):
                differences = as_then
                self._by_earlier_rules += 1
        self._list(booking, differences)

    def take_close(self, booking: Booking, db: Database, house: House) -> None:
        """Hold what was signed to the books as they then stood, which `db` has just reached."""
        day = booking.heading.day
        self._may_be_first_edition &= not is_by_release_3(booking)
        checks = checks_of(DayBook(Books(db, house, booking.last_position, lambda _: ()), day))
        today = _figures(checks) | {"open findings": count_open_findings(db, day)}
        signed = _figures(
            Check(
                event.table,
                event.check,
                event.expected,
                event.counted,
                getattr(event, "shift", None),
            )
            for event in booking.events
            if isinstance(event, ev.CountChecked)
        )
        closed = (event for event in booking.events if isinstance(event, ev.DayClosed))
        signed["open findings"] = sum(event.open_findings for event in closed)
        figures = ((what, signed.get(what), today.get(what)) for what in signed | today)
        self._list(booking, (figure for figure in figures if figure[1] != figure[2]))

    def _list(self, booking: Booking, differences: Iterable[_Difference]) -> None:
        for what, booked, today in differences:
            if len(self._rows) < MOST_LISTED:
                where: dict[str, Value] = {"position": booking.position, "entry": booking.entry}
                self._rows.append(where | {"what": what, "booked": booked, "today": today})
            else:
                self._unlisted += 1

    @property
    def notices(self) -> tuple[str, ...]:
        told = (
            f"{self._by_earlier_rules:,} of the hands were held to the rules of the release that"
            " booked them. Today's rules would find otherwise"
        )
        return (told,) if self._by_earlier_rules else ()

    @property
    def report(self) -> Report:
        notes = [f"And {self._unlisted:,} more."] if self._unlisted else []
        return Report("What would be booked otherwise today", _COLUMNS, self._rows, notes)


def _figures(checks: Iterable[Check]) -> dict[str, Value]:
    return {
        f"{' '.join(filter(None, (check.table, check.shift, check.name)))}, {side}": dollars(cents)
        for check in checks
        for side, cents in (("expected", check.expected), ("counted", check.counted))
        if cents is not None
    }


def _differences(
    booking: Booking, heading: ev.EntryBooked, house: House, *, first_edition: bool = False
) -> Iterator[_Difference]:
    try:
        today = _rule_again(booking, heading, house, first_edition=first_edition)
    except Refused as error:
        yield "the hand", "accepted", f"refused: {error.problems[0].cause}"
        return
    # These follow from the day being closed, not from the ruling.
    booked = [
        event for event in booking.events if not isinstance(event, ev.LegAbsorbed | ev.BoxEmptied)
    ]
    old_net, new_net = (
        net_by_account(transfers_of(events, heading.table)) for events in (booked, today)
    )
    for account in {**old_net, **new_net}:
        old, new = old_net.get(account, 0), new_net.get(account, 0)
        if old != new:
            yield account, dollars(old), dollars(new)
    old_findings, new_findings = _findings(booked), _findings(today)
    yield from ((summary, "raised", None) for summary in (old_findings - new_findings).elements())
    yield from ((summary, None, "raised") for summary in (new_findings - old_findings).elements())


def _rule_again(
    booking: Booking, heading: ev.EntryBooked, house: House, *, first_edition: bool
) -> list[ev.Event]:
    table, rows = house.table(heading.table or ""), rows_of(booking.events, heading.dealer)
    if table.game not in GAMES or not rows:
        raise refusal(f"it is not a hand of {' or '.join(GAMES)}", "Upgrade pitledger.")
    try:
        paid = play_at_table(rows, table, first_edition=first_edition)
    except (LookupError, TypeError, ValueError):  # stored cards and rules are not validated again
        raise refusal("its cards, times or rules cannot be read", "Run verify.") from None
    terms, before = house.fund_terms(table.name, heading.day), known_before(booking)
    return [*paid.events, *settle_hand(booking.entry, table.name, paid, terms, before)]


def _findings(events: Sequence[ev.Event]) -> Counter[str]:
    """Each by its kind, player and amounts. Its text is only wording."""
    return Counter(_summary(event) for event in events if type(event) is ev.FindingRaised)


def _summary(finding: ev.FindingRaised) -> str:
    summary = f"{finding.kind} of {finding.player}" if finding.player else finding.kind
    if isinstance(finding.expected, int) and isinstance(finding.actual, int):
        summary += f" ({dollars(finding.actual)} for {dollars(finding.expected)})"
    return summary
