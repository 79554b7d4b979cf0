"""Which figures differ between two views of the books, and which bookings made them differ."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from domain import events as ev
from domain.accounting import flows as fl
from domain.accounting.accounts import player_account, split_account
from domain.accounting.holdings import HOLDINGS
from domain.booking import UNPOSTING, Booking, History, unposted
from domain.calendar import BEGINNING, Period
from domain.entries.entries import COUNT_CELLS
from domain.ids import id_key
from domain.money import dollars
from domain.rules.review.exceptions import (
    HOUSE_KINDS,
    departures,
    figures_moved,
    setting_differences,
)
from domain.steps import step, words
from projections.books import Books
from projections.models.findings import findings_of
from projections.models.patrons import MERGE
from projections.models.queries import review
from projections.models.queries.counts import counts_of_day
from projections.models.totals import up_to
from projections.report import Column, Report, Value
from projections.reports.accounts import balances
from projections.reports.accounts.jackpots import jackpot_balances
from projections.reports.review.findings import ListedFinding, findings_report

MOST_NAMED = 20  # bookings, for each figure
MOST_DESCRIBED = 40  # bookings, under the table
_HAND, _FINDING, _COUNT = "hand", "finding", "count"  # as flows and places, though no money moves
_CELLS = (*COUNT_CELLS, *HOLDINGS)
_Rows = Mapping[str, Mapping[str, Value]]


class _Source(NamedTuple):
    """What feeds a figure."""

    place: str
    flows: Sequence[str] = ()  # none means all
    is_standing: bool = False  # whether days before the period count too


def _of_players(*columns: str) -> _Source:
    return _Source(
        "player", [name for name, flow in fl.FLOWS.items() if flow.player_column in columns]
    )


def _of(*figures: fl.Figure) -> dict[str, _Source]:
    return {figure.name: _Source(figure.place, fl.flows_of(figure)) for figure in figures}


@fl.FLOWS.derived
def _sources() -> Mapping[str, Mapping[str, _Source]]:
    play = ("wagered", "fees", "won")
    return {
        "players": {
            "hands": _Source("player", [_HAND]),
            **{column: _of_players(column) for column in play},
            "net": _of_players(*play),
            **{column: _of_players(column) for column in fl.PLAYER_SIGNS},
            "balance": _Source("player", is_standing=True),
        },
        "tables": {
            "hands": _Source("pot", [_HAND]),
            **_of(fl.FEES, fl.WIN, fl.DROP, fl.FILLS, fl.CREDITS),
            **_of(fl.TRAY_ADJUSTMENTS, fl.OVER_SHORT, fl.MARKERS),
            "tray": _Source("tray", is_standing=True),
        },
        "jackpots": {
            "opening": _Source("jackpot", ["opening"], is_standing=True),
            **_of(fl.CONTRIBUTED, fl.JACKPOT_PAID, fl.HOUSE_WON),
            **_of(fl.JACKPOT_ADJUSTMENTS, fl.JACKPOT_OVER_SHORT),
            **_of(fl.TO_RESERVE, fl.RESEEDED, fl.JOINED),
            "balance": _Source("jackpot", is_standing=True),
            "opening_reserve": _Source("reserve", ["opening"], is_standing=True),
            **_of(fl.RESERVE_ADJUSTMENTS, fl.RESERVE_OVER_SHORT),
            "reserve": _Source("reserve", is_standing=True),
        },
        "counts": dict.fromkeys(_CELLS, _Source(_COUNT)),
        "findings": dict.fromkeys(("status", "expected", "actual"), _Source(_FINDING, (), True)),
    }


_COLUMNS = (
    *map(Column, ("report", "subject", "figure", "before", "after", "change")),
    Column("positions"),
    Column("entries", minor=True),
    Column("bookings", "count", minor=True),
)


class FiguresAtMoment(NamedTuple):
    """A period's reports at one moment, each by subject."""

    position: int
    reports: Mapping[str, _Rows]
    player_balances: _Rows  # for those too who were not active in the period
    person: Callable[[str], str]  # who an id was, at that moment


@dataclass(slots=True)
class _ChangedFigure:
    report: str
    subject: str
    figure: str
    before: Value
    after: Value
    bookings: int = 0
    named: dict[int, str] = field(default_factory=dict)  # the first ones' entries, by position


class TouchedRows(NamedTuple):
    """Counts and findings pile up, so only those that a stretch of the log reached are read."""

    counted_days: Sequence[str]
    entries_with_findings: Sequence[str]

    @classmethod
    def since(cls, position: int, books: Books, period: Period) -> "TouchedRows":
        days = review.days_counted_between(books.db, position, books.position)
        entries = review.entries_with_findings_between(books.db, position, books.position)
        return cls([day for day in days if period.holds(day)], entries)


def figures_at(books: Books, period: Period, touched: TouchedRows) -> FiguresAtMoment:
    def by(column: str, report: Report) -> _Rows:
        return {str(row[column]): row for row in report}

    found = [
        ListedFinding(finding, dealer=None)
        for entry in touched.entries_with_findings
        for finding in findings_of(books.db, entry)
        if period.holds(finding.day) or period.holds(finding.posting_day)
    ]
    reports = {
        "players": by("player", balances.players(books, period)),
        "tables": by("table", balances.tables(books, period)),
        "jackpots": by("table", jackpot_balances(books, period)),
        "counts": _counts(books, touched.counted_days),
        "findings": by("id", findings_report(found, period)),
    }
    everyone = reports["players"]
    if period != up_to(period.last):
        everyone = by("player", balances.players(books, up_to(period.last)))
    return FiguresAtMoment(books.position, reports, everyone, books.person)


def _counts(books: Books, days: Sequence[str]) -> _Rows:
    counts: dict[str, dict[str, Value]] = {}
    for row in (row for day in days for row in counts_of_day(books.db, day)):
        cells = counts.setdefault(_count(row.table_name, row.day, row.shift), dict.fromkeys(_CELLS))
        cells[row.cell] = dollars(row.cents)
    return counts


def _count(table: str | None, day: str, shift: str | None) -> str:
    return " ".join(filter(None, (table, day, shift)))


def changes_report(
    before: FiguresAtMoment,
    after: FiguresAtMoment,
    between: Iterable[Booking],
    beside: Sequence[Booking],
    history: History,
    period: Period,
) -> Report:
    """`between` holds the bookings made after the first moment, up to the second.

    `beside` are those of them that move none of the period's figures, but that an auditor must see:
    changes to the house, and entries dated in the period that were posted after it.
    """
    changes = list(_changes(before, after))
    described = _attribute(changes, between, period, (before, after)) if changes else []
    late = [booking for booking in beside if booking.heading.kind not in HOUSE_KINDS]
    settings = [booking for booking in beside if booking.heading.kind in HOUSE_KINDS]
    others = [*_posted_later(late), *_setting_changes(settings, history)]
    named = {position for change in others for position in change.named}
    described += (_describe(booking) for booking in beside if booking.position in named)
    described = list(dict.fromkeys(described))
    notes = described[:MOST_DESCRIBED]
    if len(described) > MOST_DESCRIBED:
        every_booking = step("events", after=before.position)
        notes.append(words("And more. To list every booking: ", every_booking))
    if any(change.report == "later" for change in others):
        notes.append(
            "The rows called later are entries dated in this period that came after it had closed."
            " What was signed has not changed: their amounts are in a later day's figures."
        )
    title = f"Changes, {period}, from position {before.position} to {after.position}"
    return Report(title, _COLUMNS, [_row(change) for change in (*changes, *others)], notes)


def _posted_later(bookings: Sequence[Booking]) -> Iterator[_ChangedFigure]:
    """By table and gaming day: how many entries came, and what they did to each figure."""
    groups = defaultdict(list)
    for booking in bookings:
        groups[_count(booking.heading.table, booking.heading.day, None)].append(booking)
    for subject, group in sorted(groups.items()):
        moved_back = unposted(group)  # by a reopening, which puts them in the period's own figures
        standing = [b for b in group if b.position not in moved_back and b.act != UNPOSTING]
        if entries := [each for each in standing if each.act not in ("takings", "hand-gap")]:
            yield _credited(_ChangedFigure("later", subject, "entries", 0, len(entries)), entries)
        for figure, cents in figures_moved(group).items():
            causes = [each for each in group if figures_moved([each])[figure]]
            if cents:
                change = _ChangedFigure("later", subject, figure, dollars(0), dollars(cents))
                yield _credited(change, causes)


def _setting_changes(bookings: Sequence[Booking], history: History) -> Iterator[_ChangedFigure]:
    """Whatever the period, since a setting decides what is flagged and what is taxed."""
    for booking in bookings:
        if booking.version == 1 and booking.heading.day == BEGINNING:  # the ledger's first setup
            continue
        if ev.ControlLoosened in booking.types:  # it repeats the change that came just before it
            continue
        subject = booking.heading.table or booking.heading.kind
        so_far = [past for past in history(booking.entry) if past.position <= booking.position]
        told: list[tuple[str, str | None, str]] = [each[:3] for each in setting_differences(so_far)]
        for what in told or [(each.kind, None, each.detail) for each in departures(so_far)]:
            yield _credited(_ChangedFigure("settings", subject, *what), [booking])


def _credited(change: _ChangedFigure, bookings: Sequence[Booking]) -> _ChangedFigure:
    named = {booking.position: booking.entry for booking in bookings[:MOST_NAMED]}
    return replace(change, bookings=len(bookings), named=named)


def _changes(before: FiguresAtMoment, after: FiguresAtMoment) -> Iterator[_ChangedFigure]:
    for report, sources in _sources().items():
        for subject in sorted({*before.reports[report], *after.reports[report]}, key=id_key):
            for figure in sources:
                old, new = (
                    _figure(figures, report, subject, figure) for figures in (before, after)
                )
                if old != new:
                    yield _ChangedFigure(report, subject, figure, old, new)


def _figure(figures: FiguresAtMoment, report: str, subject: str, figure: str) -> Value:
    is_player_balance = (report, figure) == ("players", "balance")
    rows = figures.player_balances if is_player_balance else figures.reports[report]
    if subject in rows:
        return rows[subject][figure]
    if report in ("counts", "findings"):
        return None
    return 0 if figure == "hands" else dollars(0)


def _attribute(
    changes: Sequence[_ChangedFigure],
    between: Iterable[Booking],
    period: Period,
    moments: Sequence[FiguresAtMoment],
) -> list[str]:
    """Credit each change with the bookings that moved its figure, and describe the first ones."""
    by_account = defaultdict(list)
    for change in changes:
        source = _sources()[change.report][change.figure]
        by_account[f"{source.place}:{change.subject}"].append((change, source))
    described: list[str] = []
    for booking in between:
        day = booking.heading.posting_day
        movements = _movements(booking)
        if is_merge := booking.heading.kind == MERGE:
            movements = {player_account(booking.heading.label or ""): {}}
        moved = {
            id(change): change  # once, though two merged ids moved it
            for account, flows in movements.items()
            for shown in _shown_as(account, moments)
            for change, source in by_account.get(shown, ())
            if is_merge or _moves(source, flows, day, period)
        }
        for change in moved.values():
            change.bookings += 1
            if len(change.named) < MOST_NAMED:
                change.named[booking.position] = booking.entry
        if moved and len(described) <= MOST_DESCRIBED:
            described.append(_describe(booking))
    return described


def _shown_as(account: str, moments: Sequence[FiguresAtMoment]) -> set[str]:
    """A merged id's figures are its person's."""
    place, player = split_account(account)
    if place != "player":
        return {account}
    return {player_account(moment.person(player)) for moment in moments}


def _moves(source: _Source, flows: Mapping[str, int], day: str, period: Period) -> bool:
    is_earlier = day < period.first
    if source.place == _FINDING:  # it stays with its own day, whenever it is changed
        return True
    if day > period.last or (is_earlier and not source.is_standing):
        return False
    counted = source.flows if source.flows and not is_earlier else flows.keys() - {_HAND}
    return sum(flows.get(flow, 0) for flow in counted) != 0


def _movements(booking: Booking) -> Mapping[str, Mapping[str, int]]:
    """What each flow of a booking added to each account."""
    moved: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for move in booking.transfers:
        moved[move.source][move.flow] -= move.cents
        moved[move.target][move.flow] += move.cents
    heading = booking.heading
    if heading.kind == "count" and not booking.is_late:
        moved[f"{_COUNT}:{_count(heading.table, heading.day, heading.label)}"][_COUNT] = 1
    for event in booking.events:
        if type(event) is ev.HandRuled or type(event) is ev.HandReversed:
            for account in (f"pot:{heading.table}", *map(player_account, _seats(event))):
                moved[account][_HAND] = 1
        elif isinstance(event, ev.FindingRaised | ev.FindingResolved | ev.FindingWithdrawn):
            moved[f"{_FINDING}:{event.id}"][_FINDING] = 1
    return moved


def _seats(event: ev.HandRuled | ev.HandReversed) -> Sequence[str]:
    if isinstance(event, ev.HandReversed):
        return event.players
    return [verdict.player for verdict in event.verdicts]


def _describe(booking: Booking) -> str:
    heading = booking.heading
    act = "reversed" if isinstance(heading, ev.EntryReversed) else "booked"
    if isinstance(heading, ev.EntryAmended):
        act = f"amended ({heading.purpose})"
    reason = f": {heading.reason}" if heading.reason else ""
    late = f", and posted on {heading.posting_day}" if booking.is_late else ""
    if starts := sorted(
        {each.day for each in booking.events if isinstance(each, ev.SettingDated)} - {BEGINNING}
    ):
        act, late = "changed", f", starting on {' and '.join(starts)}"
    return f"{booking.position}: {booking.entry} {act} by {heading.by}{late}{reason}"


def _row(change: _ChangedFigure) -> dict[str, Value]:
    before, after = change.before, change.after
    difference: Value = None
    if isinstance(before, int | Decimal) and isinstance(after, int | Decimal):
        difference = after - before
    more = ["..."] if change.bookings > len(change.named) else []
    return {
        "report": change.report,
        "subject": change.subject,
        "figure": change.figure,
        "before": before,
        "after": after,
        "change": difference,
        "positions": " ".join([*map(str, change.named), *more]),
        "entries": " ".join([*dict.fromkeys(change.named.values()), *more]),
        "bookings": change.bookings,
    }
