"""Axes: where a value falls on a chart, and which values get a label."""

from collections.abc import Iterable
from decimal import Decimal
from math import ceil, floor, log10
from typing import NamedTuple

from ledger.formats.page.wording import MINUS

_INTERVALS = 4  # about this many between an axis's labels


class Tick(NamedTuple):
    at: float
    label: str


class Scale(NamedTuple):
    """Maps low…high onto start…end. It always takes in zero, so that lengths can be compared."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[Decimal | None], start: float, end: float) -> "Scale":
        known = [0.0, *(float(value) for value in values if value is not None)]
        low, high = min(known), max(known)
        step = _round_step(max(high - low, 1) / _INTERVALS)
        low, high = floor(low / step) * step, ceil(high / step) * step
        return cls(low, max(high, low + step), step, start, end)

    def at(self, value: Decimal | float) -> float:
        share = (float(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, unit: str = "") -> list[Tick]:
        count = round((self.high - self.low) / self.step) + 1
        values = [self.low + self.step * index for index in range(count)]
        largest = max(-self.low, self.high)
        return [Tick(self.at(value), _brief(value, largest) + unit) for value in values]


def spread(count: int, most: int) -> range:
    """Evenly spaced places among `count`, to carry at most `most` labels."""
    return range(0, count, max(ceil(count / most), 1))


def _round_step(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(times * power for times in (1, 2, 2.5, 5, 10) if times * power >= least)


def _brief(value: float, largest: float) -> str:
    size, suffix = (1e6, "M") if largest >= 1e6 else (1e3, "k") if largest >= 1e4 else (1, "")
    return f"{value / size:,g}{suffix}".replace("-", MINUS) if value else "0"
