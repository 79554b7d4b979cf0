"""Each of a day's variances, with its likely causes in order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from domain.house.staff import STAFF, staff_before
from domain.money import dollars
from domain.rules.counts import Check
from domain.steps import Blank, NextStep, signed, step, words
from projections.books import Books
from projections.facts.counts.checks import day_checks
from projections.investigation.counts import count_leads
from projections.investigation.funds import fund_leads
from projections.investigation.hands import hand_leads
from projections.investigation.lead import Odds
from projections.investigation.ranking import Fit, Strength, ranked
from projections.investigation.scene import Scene, Spot, amount
from projections.investigation.slips import slip_leads
from projections.investigation.unexplained import whom_to_ask
from projections.report import Column, Report, money, tabulate

_FINDERS = (slip_leads, count_leads, hand_leads, fund_leads)
_MOST_CAUSES, _MOST_OF_ONE_KIND = 5, 3
_COLUMNS = (
    Column("table"),
    Column("shift"),
    Column("check"),
    money("variance", totalled=False),
    Column("rank", "count"),
    Column("cause"),
    Column("evidence"),
    Column("entry", minor=True),
    Column("detail", below=True),
    Column("next"),
)


class _Cause(NamedTuple):
    cause: str
    evidence: str | None
    entry: str | None
    detail: str
    next: str


def investigation_report(books: Books, day: str, table: str | None = None) -> Report:
    table = None if table is None else books.house.place_name(table)
    scene = Scene(books, day)
    leads = chain.from_iterable(find(scene) for find in _FINDERS) if scene.out else ()
    fits = ranked(scene, leads)
    checks = [check for check in scene.checks if table in (None, check.table)]
    rows, unexplained = [], 0
    for check in (check for check in checks if check.variance):
        causes = _causes(scene, Spot(day, check.table, check.shift, check.name), fits)
        unexplained += causes[0].cause == "unexplained"
        rows += [
            (check.table, check.shift, check.name, check.variance, rank, *cause)
            for rank, cause in enumerate(causes, 1)
        ]
    notes = [_summary(checks, unexplained), *_since_changed(scene, checks, table)]
    title = f"Investigation, {day}{' (closed)' * (day < scene.first_open_day)}"
    return tabulate(title, _COLUMNS, rows, notes)


def _causes(scene: Scene, spot: Spot, fits: Sequence[Fit]) -> list[_Cause]:
    best: dict[object, Fit] = {}
    for fit in fits:
        if spot in fit.spots and spot in fit.lead.effects:
            best.setdefault((fit.lead.cause, fit.lead.entry or fit.lead.story), fit)
    seen: Counter[str] = Counter()
    listed: list[Fit] = []
    for fit in best.values():
        if listed and fit.lead.odds <= Odds.ANY_AMOUNT < listed[0].lead.odds:
            continue  # this lead would fit any amount, and a better one fits
        seen[fit.lead.cause] += 1
        if seen[fit.lead.cause] <= _MOST_OF_ONE_KIND:
            listed.append(fit)
    likely = [fit for fit in listed[:_MOST_CAUSES] if fit.evidence > Strength.WEAK]
    causes = [_told(scene, spot, fit, list(best.values())) for fit in likely]
    if likely and likely[0].evidence == Strength.STRONG:
        return causes
    look = words(_where_to_look(scene, spot))
    causes.append(_Cause("unexplained", None, None, whom_to_ask(scene, spot), look))
    return causes + [_told(scene, spot, fit, ()) for fit in listed[len(likely) : _MOST_CAUSES]]


def _where_to_look(scene: Scene, spot: Spot) -> NextStep:
    if scene.is_table(spot.table):
        return step("entries", day=spot.day, table=spot.table)
    if spot.check in ("jackpot", "reserve"):
        return step("report jackpots", day=spot.day, table=spot.table)
    return step("report cage", day=spot.day, per=spot.shift and "shift")


def _told(scene: Scene, spot: Spot, fit: Fit, others: Sequence[Fit]) -> _Cause:
    lead = fit.lead
    clues = [
        f"{scene.named(other)} is {amount(cents)} {'over' if cents > 0 else 'short'}"
        for other, cents in scene.out.items()
        if other in fit.spots and other != spot
    ]
    if lead.paper:
        clues.append(lead.paper)
    rivals = sum(other.order <= fit.order for other in others if other is not fit)
    is_probable = fit.evidence == Strength.STRONG and not rivals
    sentences = [f"{'Probably' if is_probable else 'Perhaps'} {lead.story}"]
    if fit.partner:
        sentences.append(f"That fits together with a second mistake: {fit.partner.story}")
    if clues:
        sentences.append(f"Evidence: {'; '.join(clues)}")
    if fit.doubt:
        sentences.append(f"{'Weak:' if fit.evidence == Strength.WEAK else 'But'} {fit.doubt}")
    if rivals:
        sentences.append(f"{rivals} other{' fits' if rivals == 1 else 's fit'} at least as well")
    remedy, first_step = _mending(scene, fit)
    if staff_before(scene.books.history(STAFF), scene.books.position + 1):
        first_step = signed(first_step)
    sentences.append(remedy)
    detail = "".join(f"{sentence}. " for sentence in sentences if sentence).rstrip()
    return _Cause(lead.cause, fit.evidence.name.lower(), lead.entry, detail, words(first_step))


def _mending(scene: Scene, fit: Fit) -> tuple[str, NextStep]:
    """What to do, and the first step of it."""
    lead = fit.lead
    if lead.entry is None:
        return f"Find the paper, and {lead.remedy}", lead.first_step or step(
            "import", Blank("FILE")
        )
    if fit.evidence == Strength.WEAK:  # a reversal on weak evidence could cover up a theft
        return "Change nothing unless the paper says so", step("show", lead.entry)
    signoff = {"reason": lead.cause.replace("-", " "), "approved_by": Blank("NAME")}
    counted_on = next((spot.day for spot in scene.counted if spot.entry == lead.entry), None)
    if counted_on and counted_on < scene.first_open_day:
        remedy = f"A closed count cannot change: to mend it, reopen the day, {lead.remedy}"
        return remedy, step("reopen-day", counted_on, **signoff)
    return f"If the paper agrees, {lead.remedy}", step("reverse", entry=lead.entry, **signoff)


def _summary(checks: Sequence[Check], unexplained: int) -> str:
    out = sum(bool(check.variance) for check in checks)
    summary = "No count is out." if checks else "No play and no counts."
    if out:
        summary = (
            f"{out} variance{'s' * (out > 1)}: {out - unexplained} with a likely cause,"
            f" {unexplained} unexplained."
        )
    if waiting := sum(check.counted is None for check in checks):
        summary += f" Not counted, and so not looked into: {waiting} place{'s' * (waiting > 1)}."
    return summary


def _since_changed(scene: Scene, checks: Sequence[Check], table: str | None) -> Iterator[str]:
    """Notes on where `reconcile` differs, since it keeps to what was known at the close."""
    now = {(check.table, check.shift, check.name): check.variance for check in checks}
    for check in day_checks(scene.books, scene.day):
        variance = now.get((check.table, check.shift, check.name)) or 0
        if table in (None, check.table) and check.variance not in (None, variance):
            named = scene.named(Spot(scene.day, check.table, check.shift, check.name))
            yield (
                f"The reconciliation has {named} out by {dollars(check.variance or 0):,}. With the"
                f" entries and counts that came after a close, it is {dollars(variance):,}."
            )
