"""Whether a month's hold is far from its base."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from domain.calendar import Period, add_days
from domain.house.casino import Controls
from domain.ids import id_key

_HUNDREDTHS_OF_A_POINT = 100_00  # in a hold of 100%


class Took(NamedTuple):
    """Revenue, and the drop that it came from, in cents."""

    revenue: int
    drop: int

    @property
    def hold(self) -> Fraction | None:
        return Fraction(self.revenue, self.drop) if self.drop else None


class HoldAlert(NamedTuple):
    name: str  # of a table, or a game
    hold: Fraction | None = None
    base: Fraction | None = None
    is_out: bool | None = None  # None if the hold or the base is unknown


def base_periods(month: Period) -> tuple[Period, Period]:
    """Where a base is looked for: the previous calendar year, and then this year so far."""
    year = int(month.first[:4])
    first = f"{year - 1:04}-01-01"
    # The second period is used only when the previous year is empty, so it may include that year.
    return Period(first, f"{year - 1:04}-12-31"), Period(first, add_days(month.first, -1))


def base_hold(controls: Controls, name: str, game: str, past: Sequence[Took]) -> Fraction | None:
    """The house file's base for a table or its game, or else the first of `past` with a drop."""
    bases = {id_key(key): base for key, base in controls.base_hold.items()}
    if (given := bases.get(id_key(name), bases.get(game))) is not None:
        return Fraction(given, _HUNDREDTHS_OF_A_POINT)
    return next((took.hold for took in past if took.drop), None)


def hold_alert(controls: Controls, name: str, month: Took, base: Fraction) -> HoldAlert:
    if month.hold is None:
        return HoldAlert(name, base=base)
    is_out = abs(month.hold - base) * _HUNDREDTHS_OF_A_POINT > controls.hold_alert_points
    return HoldAlert(name, month.hold, base, is_out)
