"""Loads the three worklists for the rules in domain/rules/worklists.py."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from domain.calendar import Period
from domain.house.casino import Controls
from domain.problems import refusal
from domain.rules import worklists as rules
from domain.rules.jackpots.awards import PlayerAward
from domain.rules.worklists import CASH, PAYOUTS, W2G, CashWorklist, Form, LookAlikes
from domain.steps import step, words
from projections.books import Books
from projections.facts.jackpots.awards import player_awards
from projections.models.days import first_open_day
from projections.models.house import controls_by_position
from projections.models.jackpots import entries_with_awards
from projections.models.patrons import filings_about, filings_in
from projections.models.queries.cages import cash_totals
from projections.models.queries.recent import later_days_posting_to

ListedAwards = Iterator[tuple[PlayerAward, Form]]


def cash_worklist(books: Books, period: Period) -> CashWorklist:
    filings = filings_in(books.db, CASH, period)
    return rules.cash_worklist(cash_totals(books.db, period), filings, partial(controls_on, books))


def controls_on(books: Books, day: str) -> Controls:
    return books.house.casino_on(day).controls


def large_payouts(
    books: Books, period: Period, posted_in: Sequence[Period] = (), *, as_now: bool = False
) -> ListedAwards:
    def is_due(award: PlayerAward) -> bool:
        return award.most >= controls_on(books, award.posting_day).jackpot_record

    least = min(each.controls.jackpot_record for each in books.house.casinos_in(period))
    return _listed(books, period, posted_in, PAYOUTS, least, is_due, as_now)


def w2g_wins(
    books: Books, period: Period, posted_in: Sequence[Period] = (), *, as_now: bool = False
) -> ListedAwards:
    versions = controls_by_position(books.db)

    def is_due(award: PlayerAward) -> bool:
        """Whether a win needs a form under any setting since it was booked.

        So raising a threshold never takes a win off the list.
        """
        win = award.most, award.wager, int(award.paid_at[:4])
        first = max(position for position in versions if position < award.position)
        since = (versions[position] for position in versions if position >= first)
        return any(rules.needs_w2g(*win, one) for one in (controls_on(books, award.day), *since))

    minimums = (cents for each in versions.values() for cents in each.w2g_minimums.values())
    return _listed(books, period, posted_in, W2G, min(minimums, default=0), is_due, as_now)


def _listed(
    books: Books,
    period: Period,
    posted_in: Sequence[Period],
    worklist: str,
    least: int,
    is_due: Callable[[PlayerAward], bool],
    as_now: bool,
) -> ListedAwards:
    """A win that was filed stays listed however it has shrunk, since its form must be amended.

    With `posted_in`, only wins that were posted in those parts of the period are looked at. With
    `as_now`, a win is judged by what it has since come to, so that every period's `status` agrees.
    """
    parts = posted_in or [period]
    entries = {entry for part in parts for entry in entries_with_awards(books.db, part, least)}
    filings = filings_about(books.db, worklist, entries)
    filed = {(filing.about, filing.player) for filing in filings.values()}
    for award in player_awards(books, entries, period, least, filed):
        name = rules.form_id(worklist, award.day, award.player, award.entry)
        judged = award._replace(cents=award.now, was=0) if as_now else award
        if name in filings or (judged.most and is_due(judged)):
            about = award.player, award.entry, award.now, filings.get(name)
            yield award, Form(name, worklist, award.day, award.table, *about)


def unfiled_forms(
    books: Books, period: Period, parts: Sequence[Period] = ()
) -> list[Form | LookAlikes]:
    """Currency reports, W-2Gs and payout records; and ids that would need a report as one person.

    Cash that needs only the log is left out, unless it was filed and has changed. With `parts`,
    only the forms of those parts of the period are looked for.
    """
    parts = parts or [period]
    forms: list[Form] = []
    look_alikes: list[LookAlikes] = []
    for cash in (cash_worklist(books, part) for part in parts):
        look_alikes += cash.look_alikes
        forms += (
            form
            for total, form in cash.listed
            if form.filing or total.needs(controls_on(books, form.day)) == rules.CURRENCY_REPORT
        )
    # A late hand is posted after its own day.
    ended = (part for part in parts if part.last < first_open_day(books.db))
    later = {day for part in ended for day in later_days_posting_to(books.db, part)}
    posted_in = [*parts, *(Period(day, day) for day in later)]
    for wins in (w2g_wins, large_payouts):
        forms += (
            form
            for award, form in wins(books, Period(period.first), posted_in, as_now=True)
            if period.holds(award.day) or period.holds(award.posting_day)
        )
    unfiled: list[Form | LookAlikes] = [form for form in forms if not form.is_filed]
    return sorted([*unfiled, *look_alikes], key=lambda each: (each.day, each.item))


def form_named(books: Books, name: str) -> Form:
    """Find a form by the id that `status` shows, or by the `item` that release 2 took."""
    name = name.strip().upper()
    if day := rules.day_of_form(name):
        forms = [form for _, form in cash_worklist(books, Period.of(day)).listed]
        for wins in (w2g_wins, large_payouts):  # a late hand is posted after its day
            forms += (form for _, form in wins(books, Period(Period.of(day).first)))
        if found := next((form for form in forms if name in (form.id, form.item)), None):
            return found
    raise refusal(
        f"no worklist has an item {name}",
        words("A form's id changes with its amount. Copy the id from: ", step("status")),
    )
