"""The rows of the revenue report: what they are per, and which rows of two periods go together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from domain.calendar import BEGINNING, FOREVER, Period, add_days, days_between
from domain.problems import Refused, refusal, suggestion
from domain.rules.revenue.gross_revenue import Earnings, added
from domain.steps import parameter, words
from projections.facts.revenue.earnings import PeriodEarnings, TableEarnings

PER = ("table", "game", "shift", "day", "month")
# Asked for alone, a day or a shift is shown table by table.
_ALONE = {"day": ["day", "table"], "shift": ["table", "shift"]}
RowKey = tuple[str | None, ...]  # a row's value for each of the names that the rows are per


def names_in(per: str | Sequence[str]) -> list[str]:
    """From `game,shift`, or from a list of such texts."""
    texts = [per] if isinstance(per, str) else per
    names = list(dict.fromkeys(" ".join(texts).replace(",", " ").lower().split())) or ["table"]
    for name in names:
        if name not in PER:
            cause = f"revenue is not kept per '{name}'{suggestion(name, PER)}"
            raise refusal(cause, f"Use any of {', '.join(PER)}, with commas between them.")
    return names


def keys_for(names: list[str]) -> list[str]:
    return names if names[1:] else _ALONE.get(names[0], names)


def period_to_compare(text: str, period: Period) -> Period:
    """A year, a month or a day."""
    if period.first == BEGINNING or period.last == FOREVER:
        remedy = words("Say which days to compare, such as: ", parameter("month", "2026-12"))
        raise refusal("a comparison needs a period with a first and a last day", remedy)
    text = text.strip()
    try:
        if re.fullmatch("[0-9]{4}", text):
            return Period.of(first=f"{text}-01-01", last=f"{text}-12-31")
        return Period.of(month=text) if len(text) == len("2026-11") else Period.of(day=text)
    except Refused:
        forms = "Give a month, a day or a year: 2026-11, 2026-11-30 or 2026."
        raise refusal(f"'{text}' is not a period to compare with", forms) from None


def earnings_per(
    earned: PeriodEarnings, keys: Sequence[str], shown: Period
) -> Mapping[RowKey, Earnings]:
    """A compared period's first day goes with the first day of `shown`, and so on."""
    groups: dict[RowKey, list[Earnings]] = defaultdict(list)
    for part in earned.parts:
        key = tuple(_value(part, name, earned.period, shown) for name in keys)
        groups[key].append(part.earnings)
    return {key: added(parts) for key, parts in groups.items()}


def _value(part: TableEarnings, name: str, own: Period, shown: Period) -> str | None:
    if name == "day":
        day = add_days(part.day, days_between(own.first, shown.first))
        return day if shown.holds(day) else None
    if name == "month":
        year, index = divmod(_months(part.day) + _months(shown.first) - _months(own.first), 12)
        month = f"{year:04}-{index + 1:02}"
        return month if month <= shown.last[:7] else None
    if name == "shift":
        return part.shift.name if part.shift else None
    return part.table.name if name == "table" else part.table.game


def _months(day: str) -> int:
    parsed = date.fromisoformat(day)
    return parsed.year * 12 + parsed.month - 1


def in_order(
    rows: Iterable[RowKey], keys: Sequence[str], periods: Sequence[PeriodEarnings]
) -> list[RowKey]:
    """Tables as in the house file, shifts as they run, and a row with no shift or day last."""
    house = periods[0].books.house
    ranks = {("table", table.name): float(n) for n, table in enumerate(house.tables.values())}
    for earned in periods:
        for part in earned.parts:
            if part.shift and part.shift.name and ("shift", part.shift.name) not in ranks:
                into_day = part.shift.starts - house.whole_day(part.day).starts
                ranks["shift", part.shift.name] = into_day.total_seconds()

    def rank(row: RowKey) -> list[tuple[bool, float, str]]:
        return [
            (value is None, ranks.get((name, value or ""), 0), value or "")
            for name, value in zip(keys, row, strict=True)
        ]

    return sorted(rows, key=rank)
