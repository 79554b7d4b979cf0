"""The geometry of each chart, which templates/charts.html draws as SVG."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from ledger.formats.page.scales import Scale, Tick, spread
from ledger.formats.page.wording import figure, percentage, short_day

if TYPE_CHECKING:
    from projections.report import Report, Value
    from projections.reports.audit_page.jackpots import JackpotHistory, Level
    from projections.reports.audit_page.revenue import LastMonth, RevenueLine

WIDTH, HEIGHT = 480, 200
LEFT, RIGHT, TOP, BOTTOM = 56, 462, 22, 174
_MOST_DAY_LABELS = 6
_WIDEST_BAR = 44
_DRAWN_BY = ("day", "month", "table", "game", "shift", "dealer")
_MOST_SPANS = 400
_MOST_LABELLED_BARS = 5  # more than this, and their amounts would run into each other


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    negative: bool
    title: str


class Mark(NamedTuple):
    x: float
    y: float
    title: str
    hollow: bool = False


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str = "middle"


@dataclass(frozen=True, slots=True)
class Chart:
    y_ticks: Sequence[Tick]
    x_ticks: Sequence[Tick]
    zero: float
    bars: Sequence[Bar] = ()
    line: Sequence[tuple[float, float]] = ()
    marks: Sequence[Mark] = ()
    labels: Sequence[Label] = ()


def bars(spans: Sequence[RevenueLine], measure: str) -> Chart:
    """One measure by day or by month. Every bar is labelled if they are few, else the longest."""
    values: list[Decimal] = [getattr(span, measure) for span in spans]
    return _bars([short_day(span.name) for span in spans], values, _span_ticks(spans))


def of_report(report: Report) -> list[tuple[str, str, Chart]]:
    """(measure, what it is by, chart) for the chief sums of any report that has days or places.

    A measure that is not known in every row is not drawn, since a short bar would be a false one.
    """
    for by in (name for name in _DRAWN_BY if any(each.name == name for each in report.columns)):
        rows: dict[str, list[Mapping[str, Value]]] = {}
        for row in report:
            rows.setdefault(str(row[by]), []).append(row)
        is_span = by in ("day", "month")
        if all(row[by] for row in report) and 1 < len(rows) <= (_MOST_SPANS if is_span else 12):
            break
    else:
        return []
    order = sorted(rows) if is_span else list(rows)
    names = list(map(short_day, order)) if is_span else [name[:9] for name in order]
    centres = _centres(len(order))
    ticks = [Tick(centres[at], names[at]) for at in spread(len(order), 5 if is_span else 12)]
    totals = [replace(report, rows=rows[name]).totals for name in order]
    measures = [
        column.name
        for column in sorted(report.columns, key=lambda column: column.minor)
        if column.kind == "money" and column.totalled
        if all(row[column.name] is not None for row in report)
        if any(each[column.name] for each in totals)
    ]
    return [
        (measure, by, _bars(names, [Decimal(each[measure]) for each in totals], ticks))
        for measure in measures[:2]
    ]


def _bars(names: Sequence[str], values: Sequence[Decimal], ticks: Sequence[Tick]) -> Chart:
    scale, centres = Scale.over(values, BOTTOM, TOP), _centres(len(names))
    width, zero = round(min((RIGHT - LEFT) / len(names) * 0.72, _WIDEST_BAR), 1), scale.at(0)
    drawn = [
        Bar(
            x=round(x - width / 2, 1),
            y=min(scale.at(value), zero),
            width=width,
            height=round(abs(scale.at(value) - zero), 1),
            negative=value < 0,
            title=f"{name}: {figure(value)}",
        )
        for name, value, x in zip(names, values, centres, strict=True)
    ]
    few = len(names) <= _MOST_LABELLED_BARS
    labelled = range(len(names)) if few else [values.index(max(values))]
    labels = [_label(centres[at], drawn[at].y, figure(values[at]), centred=few) for at in labelled]
    return Chart(scale.ticks(), ticks, zero, bars=drawn, labels=labels)


def bridge(compared: LastMonth) -> Chart:
    """Last month's gross revenue, a step for drop and a step for hold, and then this month's."""
    parts = ("before", "from_drop", "from_hold", "gross_revenue")
    before, drop, held, now = (Decimal(compared.by_game.totals[part]) for part in parts)
    steps = [
        (short_day(compared.earlier), Decimal(0), before),
        ("From drop", before, drop),
        ("From hold", before + drop, held),
        (short_day(compared.month), Decimal(0), now),
    ]
    scale = Scale.over((start + size for _, start, size in steps), BOTTOM, TOP)
    drawn, labels, ticks = [], [], []
    for (name, start, size), x in zip(steps, _centres(len(steps)), strict=True):
        top, bottom = sorted((scale.at(start), scale.at(start + size)))
        height, title = round(bottom - top, 1), f"{name}: {figure(size)}"
        drawn.append(Bar(round(x - _WIDEST_BAR / 2, 1), top, _WIDEST_BAR, height, size < 0, title))
        labels.append(_label(x, top, figure(size), centred=True))
        ticks.append(Tick(x, name))
    return Chart(scale.ticks(), ticks, scale.at(0), bars=drawn, labels=labels)


def hold(spans: Sequence[RevenueLine], so_far: Sequence[RevenueLine], measure: str) -> Chart:
    """Each day's or month's hold as a ring, and the hold of the period so far as a line."""
    each, running = ([getattr(span, measure) for span in part] for part in (spans, so_far))
    scale, centres = Scale.over([*each, *running], BOTTOM, TOP), _centres(len(spans))
    marks = [
        Mark(x, scale.at(value), f"{short_day(span.name)}: {percentage(value)}", True)
        for span, value, x in zip(spans, each, centres, strict=True)
        if value is not None
    ]
    line = [(x, scale.at(y)) for x, y in zip(centres, running, strict=True) if y is not None]
    return Chart(scale.ticks("%"), _span_ticks(spans), scale.at(0), line=line, marks=marks)


def jackpot(history: JackpotHistory) -> Chart:
    levels = history.levels
    scale = Scale.over((level.balance for level in levels), BOTTOM, TOP)

    def x(step: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * step / levels[-1].step, 1)

    marks = [
        Mark(x(hit.step), scale.at(hit.amount), f"Paid {figure(hit.amount)}", hit.to_house)
        for hit in history.marked
    ]
    labels = [_label(top.x, top.y - 4, figure(history.marked[0].amount)) for top in marks[:1]]
    ticks = [Tick(x(step), text) for step, text in _moments(levels)]
    line = [(x(level.step), scale.at(level.balance)) for level in levels]
    return Chart(scale.ticks(), ticks, scale.at(0), line=line, marks=marks, labels=labels)


def gauge(rows: Sequence[RevenueLine], measure: str) -> Scale:
    """The scale, in percent of a cell's width, of the bars down one column of a table."""
    values = [0.0, *(float(getattr(row, measure) or 0) for row in rows)]
    return Scale(min(values), max(*values, min(values) + 1), 1, 0, 100)


def _centres(count: int) -> list[float]:
    return [round(LEFT + (RIGHT - LEFT) * (place + 0.5) / count, 1) for place in range(count)]


def _span_ticks(spans: Sequence[RevenueLine]) -> list[Tick]:
    centres = _centres(len(spans))
    most = _MOST_DAY_LABELS if spans[0].name[7:] else _MOST_DAY_LABELS - 1  # a month's is longer
    return [Tick(centres[at], short_day(spans[at].name)) for at in spread(len(spans), most)]


def _label(x: float, y: float, text: str, *, centred: bool = False) -> Label:
    """Above a point, and pulled in from the chart's sides."""
    anchor = "start" if x < LEFT + 36 else "end" if x > RIGHT - 36 else "middle"
    return Label(x, round(y - 6, 1), text, "middle" if centred else anchor)


def _moments(levels: Sequence[Level]) -> list[tuple[int, str]]:
    """Labels at a few steps: clock times in one day, else days or months, each at its start."""
    first, last = levels[0], levels[-1]

    def text(level: Level) -> str:
        if first.day == last.day:
            return level.time[11:16] if level.time else "count"
        return short_day(level.day if first.day[:4] == last.day[:4] else level.day[:7])

    starts: dict[str, int] = {}
    for level in levels:
        starts.setdefault(text(level), level.step)
    labels: list[tuple[int, str]] = []
    for label, step in starts.items():
        if not labels or (step - labels[-1][0]) * (_MOST_DAY_LABELS - 1) >= last.step:
            labels.append((step, label))
    return labels
