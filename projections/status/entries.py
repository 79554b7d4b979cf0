"""Entries that broke a rule, are missing from their series, or have an unlikely date."""

from collections.abc import Iterator

from domain.calendar import FOREVER, Period, shift_day
from projections.facts.slip_gaps import slip_gaps
from projections.facts.stray_days import FAR_DAYS, standing_from_the_floor
from projections.models.days import days_with_entries
from projections.models.findings import IN_PERIOD, findings_where
from projections.models.register import ENTRIES, floor_kinds
from projections.status.item import Item, Survey, item_id


def open_findings(survey: Survey) -> Iterator[Item]:
    days = (survey.period.first, survey.period.last) * 2
    for finding in findings_where(survey.db, f"{IN_PERIOD} AND status = 'open'", *days):
        subject = ", ".join(filter(None, (f"hand {finding.hand}", finding.player)))
        detail = f"{subject}: {finding.detail}"
        resolve = "resolve", finding.id, "--reason", "REASON"
        yield Item(finding.id, finding.day, finding.table_name, finding.cost, detail, next=resolve)


def missing_slips(survey: Survey) -> Iterator[Item]:
    for gap in slip_gaps(survey.db, survey.period, FOREVER):
        name = item_id("G", gap.day, gap.pad, gap.first, gap.last)
        advice = "import it, or a void-slip row if it was spoiled"
        yield Item(name, gap.day, None, None, gap.detail, advice)


def stray_dates(survey: Survey) -> Iterator[Item]:
    """One row a day, however many entries it has."""
    db, (_, strays) = survey.db, survey.runs
    to_come = days_with_entries(db, Period(shift_day(survey.today, 1)))
    faults = dict.fromkeys(to_come, "dated on a day that has not begun")
    for day in (day for run in strays for day in days_with_entries(db, run)):
        faults[day] = f"more than {FAR_DAYS} days from the rest of the ledger"
    for day, fault in faults.items():
        entries = sorted(ENTRIES.select(db, standing_from_the_floor(), day, day, *floor_kinds()))
        if not entries:
            continue
        first, *others = entries
        posted = db.value("SELECT posting_day FROM bookings WHERE position = ?", first.position)
        if not survey.covers(day, posted):
            continue
        name = item_id("D", day, *(entry.entry for entry in entries))
        what = f"{len(entries):,} entries are" if others else f"{first.entry} is"
        detail = f"{what} {fault}"
        advice = "reverse what is wrongly dated, or accept this row"
        if others:
            yield Item(name, day, None, None, detail, advice, ("entries", "--day", day))
        else:
            reverse = "reverse", "--entry", first.entry, "--reason", "REASON"
            yield Item(name, day, first.table_name, first.cents, detail, advice, reverse)
