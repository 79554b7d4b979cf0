"""Each scheme, at three strengths. A planter writes one case in, and names its subject."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from random import Random
from typing import NamedTuple

from ledger.simulation.schemes.honest import CASHIERS
from ledger.simulation.schemes.papers import Papers, drop_of

STRENGTHS = ("faint", "plain", "blatant")
COLLUSION = (0.05, 0.2, 0.5)  # the simulator itself plants a favoured player, at these rates


class Plot(NamedTuple):
    papers: Papers
    rng: Random
    player: str  # a name that nobody else has
    table: int  # the place of a counted table that no other scheme uses

    def some_day(self) -> str:
        return self.rng.choice(self.papers.days[:-1])

    def about(self, dollars: float) -> int:
        return round(dollars * self.rng.uniform(0.75, 1.25) / 100) * 100


def _just_under(plot: Plot, days: int) -> str:
    for day in plot.rng.sample(plot.papers.days, days):
        moment, dollars = plot.papers.at(day, 14), plot.rng.randrange(7500, 10000, 100)
        plot.papers.slip(moment, "cash-out", plot.player, dollars, "cash")
    return plot.player


def _split(plot: Plot, minutes: int) -> str:
    cut = plot.papers.at(plot.some_day(), 24)
    for side in (-1, 1):
        moment = cut + side * timedelta(minutes=plot.rng.randint(1, minutes))
        plot.papers.slip(moment, "cash-out", plot.player, plot.about(7000), "cash")
    return plot.player


def _launder(plot: Plot, dollars: int) -> str:
    day, brought = plot.some_day(), plot.about(dollars)
    plot.papers.slip(plot.papers.at(day, 10), "buy-in", plot.player, brought, "cash")
    left = brought * plot.rng.randint(93, 100) // 100
    plot.papers.slip(plot.papers.at(day, 12), "cash-out", plot.player, left, "check")
    return plot.player


def _walk_from_table(plot: Plot, dollars: int) -> str:
    moment, bought = plot.papers.at(plot.some_day(), 13), plot.about(dollars)
    plot.papers.buy_at(moment, plot.rng.choice(plot.papers.logged), plot.player, bought, bought)
    return plot.player


def _walk_from_cage(plot: Plot, dollars: int) -> str:
    moment = plot.papers.at(plot.some_day(), 13)
    plot.papers.slip(moment, "buy-in", plot.player, plot.about(dollars), "cash")
    return plot.player


def _roll(plot: Plot, age: int) -> str:
    papers, player, dollars = plot.papers, plot.player, plot.about(5000)
    moment = papers.at(plot.some_day(), 14)
    papers.slip(moment - timedelta(days=age), "opening-marker", player, dollars)
    papers.slip(moment, "marker-payment", player, dollars, plot.rng.choice(("chips", "cash")))
    papers.slip(moment + timedelta(hours=plot.rng.randint(1, 24)), "marker", player, dollars)
    return player


def _lend_again(plot: Plot, dollars: int) -> str:
    first, second = sorted(plot.rng.sample(plot.papers.days, 2))
    plot.papers.slip(plot.papers.at(first, 4), "returned-check", plot.player, 2000)
    plot.papers.slip(plot.papers.at(second, 14), "marker", plot.player, plot.about(dollars))
    return plot.player


def _dealer_skims(plot: Plot, percent: int) -> str:
    counts = plot.papers.dealers_by_count()
    dealer = plot.rng.choice(sorted(name for name in counts if len(counts[name]) >= 10))
    for count in counts[dealer]:
        if plot.rng.randrange(100) < percent:
            plot.papers.take_from_tray(count, plot.rng.choice((5, 10, 20)))
    return dealer


def _cashier_skims(plot: Plot, percent: int) -> str:
    papers, cashier = plot.papers, plot.rng.choice(CASHIERS)
    for count in papers.cage_counts:
        if count["counted_by"] == cashier and plot.rng.randrange(100) < percent:
            papers.change_cage(papers.shift_of(count).starts, "cash", -plot.rng.choice((5, 10, 20)))
    return cashier


def _promoter(least: int, most: int) -> Callable[[Plot, int], str]:
    def promote(plot: Plot, times: int) -> str:
        for _ in range(times):
            moment = plot.papers.at(plot.some_day(), plot.rng.uniform(0, 23))
            dollars = plot.rng.randint(least, most)
            plot.papers.slip(moment, "promotion", plot.player, dollars, "cash")
        return plot.player

    return promote


def _false_fill(plot: Plot, percent: int) -> str:
    table, day = plot.papers.counted[plot.table], plot.some_day()
    drop = sum(drop_of(row) for row in plot.papers.counts_of(table.name) if row["day"] == day)
    plot.papers.fill(plot.papers.at(day, 15), table, drop * percent // 100)
    return table.name


def _mistype_drop(plot: Plot, times: int) -> str:
    """The cage's own count is keyed from the same sheet, so it agrees."""
    table = plot.papers.counted[plot.table]
    count = plot.rng.choice(plot.papers.counts_of(table.name))
    plot.papers.change_drop(count, drop_of(count) * (times - 1))
    return table.name


def _skim_drop(plot: Plot, percent: int) -> str:
    table = plot.papers.counted[plot.table]
    for count in plot.papers.counts_of(table.name):
        plot.papers.change_drop(count, -drop_of(count) * percent // 100)
    return table.name


def _count_alone(plot: Plot, counts: int) -> str:
    for count in plot.rng.sample(plot.papers.counts, counts):
        count["counted_by"] = count["verified_by"] = plot.player
    return plot.player


class Scheme(NamedTuple):
    pattern: str  # that ought to catch it
    what: str  # with a place for the figures
    figures: tuple[int, int, int]  # one for each strength
    plant: Callable[[Plot, int], str]
    cases: int = 3  # in one month

    @property
    def told(self) -> str:
        return self.what.format(" / ".join(f"{figure:,}" for figure in self.figures))


_SUMS = (5_000, 10_000, 30_000)
SCHEMES = (
    Scheme("structuring", "7,500 to 9,900 out on {} days", (3, 7, 12), _just_under),
    Scheme("structuring", "split within {} minutes of the day's end", (240, 60, 10), _split),
    Scheme("minimal-play", "about {} in, and out by check", _SUMS, _launder),
    Scheme("chip-walking", "about {} bought at a logged table", _SUMS, _walk_from_table),
    Scheme("chip-walking", "about {} bought at the cage", _SUMS, _walk_from_cage, 1),
    Scheme("rolled-marker", "{} days old, paid in chips or cash", (45, 100, 200), _roll),
    Scheme("credit-after-loss", "about {} after a returned check", (500, 5000, 20000), _lend_again),
    Scheme("short-streak", "a dealer, on {}% of shifts", (40, 80, 100), _dealer_skims, 1),
    Scheme("short-streak", "a cashier, on {}% of shifts", (40, 80, 100), _cashier_skims, 1),
    Scheme("repeat-winner", "{} promotions of 550 to 599", (3, 8, 12), _promoter(550, 599), 1),
    Scheme("repeat-winner", "{} promotions of 50 to 300", (15, 30, 60), _promoter(50, 300), 1),
    Scheme("odd-count", "a false fill of {}% of a day's drop", (25, 50, 100), _false_fill),
    Scheme("odd-count", "one shift's drop keyed {} times over", (3, 10, 100), _mistype_drop),
    Scheme("odd-count", "{}% of every drop skimmed", (5, 10, 20), _skim_drop),
    Scheme("same-signer", "{} counts made alone", (1, 3, 10), _count_alone, 1),
)


def plant_schemes(papers: Papers, rng: Random, strength: str) -> Iterator[tuple[Scheme, str]]:
    """Gives each case's scheme and subject. The room needs nine counted tables and a logged one."""
    tables = iter(range(len(papers.counted)))
    for number, scheme in enumerate(SCHEMES):
        for case in range(scheme.cases):
            table = next(tables) if scheme.pattern == "odd-count" else 0
            plot = Plot(papers, rng, f"X{number}-{case}", table)
            yield scheme, scheme.plant(plot, scheme.figures[STRENGTHS.index(strength)])
